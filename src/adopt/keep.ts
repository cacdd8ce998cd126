// Puts edited texels into the forms that engines keep an image in.

import { Patcher } from '../api/patcher.ts';
import { toStorageLayout, toTextureLayout } from '../common/texels.ts';
import { pacer } from '../image/pace.ts';
import { PngWriter } from '../image/png/writer.ts';
import type { Edited } from './engine.ts';

/** A texel whose colour does not survive being multiplied by its alpha. */
const FAINT = [130, 101, 73, 1];

/** The texels as RGBA bytes. None for floats, which no browser image holds. */
export function imageDataOf({ width, height, data, format }: Edited): ImageData | undefined {
  if (format.float) return undefined;
  const rgba = toStorageLayout(data, format) as Uint8Array<ArrayBuffer>;
  if (format.channels < 4) for (let i = 3; i < rgba.length; i += 4) rgba[i] = 255;
  return new ImageData(new Uint8ClampedArray(rgba.buffer), width, height);
}

export const bitmapOf = (image: ImageData): Promise<ImageBitmap> =>
  createImageBitmap(image, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });

function isOpaque({ data }: ImageData): boolean {
  for (let i = 3; i < data.length; i += 4) if (data[i] < 255) return false;
  return true;
}

/**
 * Whether a bitmap of this image would reach the GPU unchanged. Firefox premultiplies every bitmap on
 * its way there, whatever its options, so one texel is sent through to find out.
 */
export async function survivesAsBitmap(device: GPUDevice, image: ImageData): Promise<boolean> {
  if (isOpaque(image)) return true;
  const bitmap = await bitmapOf(new ImageData(Uint8ClampedArray.from(FAINT), 1));
  // The app's patcher may be between encode() and submitted() by now.
  const patcher = new Patcher(device);
  try {
    const surface = patcher.createSurface({ width: 1, height: 1 });
    surface.apply(patcher.createSource(bitmap));
    return (await surface.read()).every((value, i) => value === FAINT[i]);
  } finally {
    patcher.destroy();
    bitmap.close();
  }
}

/** An img element that shows a PNG of the image. Firefox copies that to the GPU exactly. */
export async function elementOf(image: ImageData): Promise<HTMLImageElement> {
  const png = new PngWriter(image, { channels: 4, places: [0, 1, 2, 3], full: 255, bitDepth: 8 });
  await png.write(new Uint8Array(image.data.buffer), pacer(undefined));
  const element = new Image();
  element.src = URL.createObjectURL(await png.finish());
  await element.decode().finally(() => URL.revokeObjectURL(element.src));
  return element;
}

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** Overwrites the array that a texture was made from, unless the app has changed its size. */
export function overwrite(array: ArrayBufferView | null, { data, format }: Edited): void {
  const texels = toTextureLayout(data, format);
  if (array?.byteLength === texels.byteLength) bytesOf(array).set(bytesOf(texels));
}
