import type { Edited } from './host.ts';

/** RGBA bytes as a bitmap that keeps the colour under low alpha. */
export function bitmapOf({ width, height, data }: Edited): Promise<ImageBitmap> {
  const image = new ImageData(new Uint8ClampedArray(data.buffer), width, height);
  return createImageBitmap(image, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
}
