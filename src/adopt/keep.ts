// Puts edited texels into the forms that engines keep an image in.

import { toStorageLayout, toTextureLayout } from '../common/texels.ts';
import type { Edited } from './host.ts';

/** A bitmap that keeps the colour under low alpha. None for floats, which no bitmap holds. */
export async function bitmapOf(edited: Edited): Promise<ImageBitmap | undefined> {
  const { width, height, data, format } = edited;
  if (format.float) return undefined;
  const rgba = toStorageLayout(data, format) as Uint8Array<ArrayBuffer>;
  if (format.channels < 4) for (let i = 3; i < rgba.length; i += 4) rgba[i] = 255;
  const image = new ImageData(new Uint8ClampedArray(rgba.buffer), width, height);
  return createImageBitmap(image, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
}

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** Overwrites the array that a texture was made from, unless the app has changed its size. */
export function overwrite(array: ArrayBufferView | null, { data, format }: Edited): void {
  const texels = toTextureLayout(data, format);
  if (array?.byteLength === texels.byteLength) bytesOf(array).set(bytesOf(texels));
}
