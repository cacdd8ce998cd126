// Images on the host, and their texels.

import type { Format } from '../common/formats.ts';
import type { Rect } from '../common/rect.ts';
import type { Texels } from '../common/texels.ts';

/** Tightly packed rows in the format's own channel order, as `surface.read()` gives them. */
export interface Image {
  readonly width: number;
  readonly height: number;
  readonly format: Format;
  readonly data: Texels;
  /** With `data`, the fourth channel is a value like the others. */
  readonly alpha?: 'straight' | 'data' | undefined;
}

/** Red, green, blue and straight alpha: bytes, or floats. A format without alpha is opaque. */
export type Texel = readonly number[];

export const isFloat = (format: Format): boolean => format.endsWith('float');

/** The remainder with the sign of the divisor. */
export const modulo = (value: number, divisor: number): number =>
  ((value % divisor) + divisor) % divisor;

export const fullOf = (format: Format): number => (isFloat(format) ? 1 : 255);

/** The letters of a format's channels, in the order in which it stores them. */
export const channelsOf = (format: Format): string => format.slice(0, format.search(/\d/));

export const hasAlpha = ({ format, alpha }: Pick<Image, 'format' | 'alpha'>): boolean =>
  channelsOf(format).length === 4 && alpha !== 'data';

/** Copies `data`. Without it the image is zeros. */
export function createImage(options: {
  readonly width: number;
  readonly height: number;
  readonly format?: Format | undefined;
  readonly data?: ArrayLike<number> | undefined;
  readonly alpha?: Image['alpha'];
}): Image {
  const { width, height, format = 'rgba8unorm', alpha } = options;
  const length = width * height * channelsOf(format).length;
  const data = isFloat(format) ? new Float32Array(length) : new Uint8Array(length);
  data.set(options.data ?? []);
  if (format === 'rgba16float') data.set(data.map(nearestHalf));
  return { width, height, format, data, ...(alpha && { alpha }) };
}

/** The nearest half float, ties to even, within ±65504. */
function nearestHalf(value: number): number {
  const size = Math.min(Math.abs(value), 65504);
  const step = 2 ** (Math.max(Math.floor(Math.log2(size)), -14) - 10);
  const below = Math.floor(size / step);
  const rest = size / step - below;
  return (
    Math.sign(value) * step * (below + Number(rest > 0.5 || (rest === 0.5 && below % 2 === 1)))
  );
}

export function getTexel({ width, format, data }: Image, x: number, y: number): Texel {
  const channels = channelsOf(format);
  const texel = [0, 0, 0, fullOf(format)];
  for (let i = 0; i < channels.length; i++) {
    texel['rgba'.indexOf(channels[i])] = data[(y * width + x) * channels.length + i];
  }
  return texel;
}

/** Stores the channels that are named, rounded to what the format holds. */
export function setTexel(image: Image, x: number, y: number, texel: Texel, only = 'rgba'): void {
  const { width, format, data } = image;
  const channels = channelsOf(format);
  for (let i = 0; i < channels.length; i++) {
    if (!only.includes(channels[i])) continue;
    const value = texel['rgba'.indexOf(channels[i])];
    data[(y * width + x) * channels.length + i] =
      format === 'rgba16float' ? nearestHalf(Math.fround(value)) : value;
  }
}

/** An image whose texels are a function of their position. */
export function generate(
  like: Omit<Image, 'data'>,
  texelAt: (x: number, y: number) => Texel,
): Image {
  const image = createImage({ ...like, data: undefined });
  for (let y = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++) setTexel(image, x, y, texelAt(x, y));
  }
  return image;
}

/** The first texel whose centre lies at or past a coordinate. */
export const firstTexel = (coordinate: number): number => Math.ceil(coordinate - 0.5);

/** The part of a rectangle that lies on an image. Without one, all of the image. */
export function clip(image: Image, rect?: Rect): Rect {
  const { x = 0, y = 0, width = image.width, height = image.height } = rect ?? {};
  const left = Math.max(firstTexel(x), 0);
  const top = Math.max(firstTexel(y), 0);
  const right = Math.min(firstTexel(x) + width, image.width);
  const bottom = Math.min(firstTexel(y) + height, image.height);
  if (left >= right || top >= bottom) return { x: 0, y: 0, width: 0, height: 0 };
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export const contains = ({ x, y, width, height }: Rect, column: number, row: number): boolean =>
  column >= x && column < x + width && row >= y && row < y + height;

/** A copy of the part of a rectangle that lies on an image: the twin of `read({ rect })`. */
export function crop(image: Image, rect?: Rect): Image {
  const { x, y, width, height } = clip(image, rect);
  const part = createImage({ width, height, format: image.format, alpha: image.alpha });
  const channels = channelsOf(image.format).length;
  for (let row = 0; row < height; row++) {
    const start = ((y + row) * image.width + x) * channels;
    part.data.set(image.data.subarray(start, start + width * channels), row * width * channels);
  }
  return part;
}
