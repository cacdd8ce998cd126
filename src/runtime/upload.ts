// Brings a source's texels to the GPU. They are taken at once, into room that no command uses yet.

import { kindOf } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import { FORMATS, type FormatInfo } from '../common/formats.ts';
import type { Size } from '../common/rect.ts';
import { type TexelData, toStorageLayout } from '../common/texels.ts';
import { SourceTexels } from '../edit/source-texels.ts';
import { writeTexels } from '../gpu/write.ts';
import type { Runtime } from './runtime.ts';

export function uploadData(
  runtime: Runtime,
  format: FormatInfo,
  size: Size,
  data: TexelData,
): SourceTexels {
  const region = runtime.atlas.allocate(format.storage, size);
  writeTexels(
    runtime.device,
    runtime.allocations.get(region.subresource.texture),
    region,
    data,
    (band) => toStorageLayout(band, format),
  );
  return new SourceTexels(runtime, format, region);
}

export function uploadTexture(
  runtime: Runtime,
  format: FormatInfo,
  texture: GPUTexture,
): SourceTexels {
  const to = runtime.atlas.allocate(format.storage, texture);
  const pending = runtime.runAlone([
    { kind: 'import', texture: runtime.allocations.import(texture), x: 0, y: 0, to },
  ]);
  const texels = new SourceTexels(runtime, format, to);
  runtime.log.dependOn(pending);
  texels.bases.push(...pending);
  return texels;
}

export function uploadImage(
  runtime: Runtime,
  size: Size,
  source: GPUCopyExternalImageSource,
): SourceTexels {
  const region = runtime.atlas.allocate('rgba8unorm', size);
  const to = {
    texture: runtime.allocations.get(region.subresource.texture),
    origin: [region.x, region.y],
    premultipliedAlpha: false,
  };
  try {
    runtime.device.queue.copyExternalImageToTexture({ source }, to, [size.width, size.height]);
  } catch (cause) {
    runtime.atlas.release(region);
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
  return new SourceTexels(runtime, FORMATS.rgba8unorm, region);
}
