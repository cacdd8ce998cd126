// Brings a source's texels to the GPU. They are taken at once, into room that no command uses yet.

import { kindOf } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import { FORMATS, type FormatInfo } from '../common/formats.ts';
import type { Size } from '../common/rect.ts';
import { type TexelData, toStorageLayout } from '../common/texels.ts';
import { writeTexels } from '../gpu/write.ts';
import type { Engine } from './engine.ts';
import { Picture } from './picture.ts';

export function uploadData(
  engine: Engine,
  format: FormatInfo,
  size: Size,
  data: TexelData,
): Picture {
  const region = engine.atlas.allocate(format.storage, size);
  writeTexels(engine.device, region.plane.texture, region, data, (band) =>
    toStorageLayout(band, format),
  );
  return new Picture(engine, format, region);
}

export function uploadTexture(engine: Engine, format: FormatInfo, texture: GPUTexture): Picture {
  const to = engine.atlas.allocate(format.storage, texture);
  const doubts = engine.runAlone({ kind: 'import', texture, format, x: 0, y: 0, to });
  const picture = new Picture(engine, format, to);
  engine.ledger.dependOn(doubts);
  for (const doubt of doubts) engine.grants.whenRefused(doubt, () => picture.undo());
  return picture;
}

export function uploadImage(
  engine: Engine,
  size: Size,
  source: GPUCopyExternalImageSource,
): Picture {
  const region = engine.atlas.allocate('rgba8unorm', size);
  const to = {
    texture: region.plane.texture,
    origin: [region.x, region.y],
    premultipliedAlpha: false,
  };
  try {
    engine.device.queue.copyExternalImageToTexture({ source }, to, [size.width, size.height]);
  } catch (cause) {
    engine.retire(region);
    const { name, message } = cause as Error;
    // The kind of image was checked, so a TypeError means that the browser does not take that kind.
    const remedy =
      name === 'TypeError'
        ? `This browser's WebGPU takes no ${kindOf(source)}. Pass await createImageBitmap(image).`
        : name === 'SecurityError'
          ? 'It must be from this origin, or fetched with CORS.'
          : 'It must be loaded, and not closed.';
    throw new PatchError('bad-image', `The image cannot be copied (${message}). ${remedy}`, {
      cause,
    });
  }
  return new Picture(engine, FORMATS.rgba8unorm, region);
}
