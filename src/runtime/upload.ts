// Brings a source's texels to the GPU. They are taken at once, into room that no command uses yet.

import type { CheckedImage } from '../check/images.ts';
import { kindOf } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import { FORMATS, type Format, type FormatInfo } from '../common/formats.ts';
import { MIB } from '../common/numbers.ts';
import { bands, isEmpty, type Rect, whole } from '../common/rect.ts';
import { type TexelData, toStorageLayout, toTextureLayout } from '../common/texels.ts';
import { SourceTexels } from '../edit/source-texels.ts';
import { regionOf, subresourceOf, type TextureHandle, textureHandle } from '../memory/handles.ts';
import type { Runtime } from './runtime.ts';
import { surfaceOfTexture } from './surfaces.ts';

/** Implementations stage each write in one buffer, so a large one goes in parts. */
const WRITE_BYTES = 64 * MIB;

export function upload(runtime: Runtime, image: CheckedImage): SourceTexels {
  const { format, texture, external, data } = image;
  if (texture) return uploadTexture(runtime, texture);
  if (isEmpty(image)) {
    // It has no memory, and no edit reads it.
    const nowhere = subresourceOf(textureHandle('empty', format.storage, image));
    return new SourceTexels(runtime, format, regionOf(nowhere, whole(image)), undefined, false);
  }
  const region = runtime.atlas.allocate(format.storage, image);
  const page = region.subresource.texture;
  try {
    if (external) copyExternal(runtime, external, whole(image), page, region);
    if (data) writeTexels(runtime, data, format, page, region);
  } catch (error) {
    runtime.atlas.release(region);
    throw error;
  }
  return new SourceTexels(runtime, format, region);
}

export function uploadTexture(runtime: Runtime, texture: GPUTexture): SourceTexels {
  // A surface's texture lacks the commands that are still recorded, and may show a preview.
  const surface = surfaceOfTexture(runtime, texture);
  if (surface) return SourceTexels.copy(surface, whole(surface));
  const format = FORMATS[texture.format as Format];
  const to = runtime.atlas.allocate(format.storage, texture);
  const pending = runtime.runAlone([
    { kind: 'import', texture: runtime.allocations.import(texture), x: 0, y: 0, to },
  ]);
  const texels = new SourceTexels(runtime, format, to);
  runtime.log.dependOn(pending);
  texels.bases.push(...pending);
  return texels;
}

/** Writes tightly packed rows to a rectangle of a texture, which has their format or its storage format. */
export function writeTexels(
  { device, allocations }: Runtime,
  data: TexelData,
  format: FormatInfo,
  handle: TextureHandle,
  rect: Rect,
): void {
  const convert = handle.format === format.name ? toTextureLayout : toStorageLayout;
  const rowLength = data.length / rect.height;
  for (const { x, y, width, height } of bands(rect, data.byteLength / rect.height, WRITE_BYTES)) {
    const start = (y - rect.y) * rowLength;
    const bytes = convert(data.subarray(start, start + height * rowLength), format);
    device.queue.writeTexture(
      { texture: allocations.get(handle), origin: [x, y] },
      bytes,
      { bytesPerRow: bytes.byteLength / height },
      [width, height],
    );
  }
}

/**
 * Whether it is an img element of a file that declares linear values, as normal maps do. WebGPU cannot
 * be told to copy those as they are, and would brighten them to sRGB. Firefox never says so.
 */
export function isLinearImg(image: unknown): boolean {
  if (kindOf(image) !== 'HTMLImageElement') return false;
  try {
    const frame = new VideoFrame(image as HTMLImageElement, { timestamp: 0 });
    const { transfer } = frame.colorSpace;
    frame.close();
    return (transfer as string) === 'linear';
  } catch {
    // Not every browser has frames, nor does every image fit in one. The copy reports real faults.
    return false;
  }
}

/** Copies a rectangle of a bitmap, canvas, image or video to a corner in a texture. */
export function copyExternal(
  { device, allocations }: Runtime,
  source: GPUCopyExternalImageSource,
  { x, y, width, height }: Rect,
  handle: TextureHandle,
  corner = { x: 0, y: 0 },
): void {
  // A paged surface copies many rectangles, and the first is enough to ask about.
  if (x === 0 && y === 0 && isLinearImg(source)) {
    throw new PatchError('bad-image', 'The image has a gamma. Pass await loadImage(file).');
  }
  // By default, the copy gives straight alpha.
  const to = { texture: allocations.get(handle), origin: corner };
  try {
    device.queue.copyExternalImageToTexture({ source, origin: { x, y } }, to, [width, height]);
  } catch (cause) {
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
}
