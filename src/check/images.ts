// What surfaces and sources are made from: a size, a format and texels.

import { FORMATS, type FormatInfo } from '../common/formats.ts';
import type { Size } from '../common/rect.ts';
import type { TexelData } from '../common/texels.ts';
import { checkLimit, type Fields, integer, keys, kindOf, oneOf, refuse, text } from './values.ts';

export const NAMING_KEYS = keys('components', 'label');
export const IMAGE_KEYS = keys('width', 'height', 'data', 'format', ...NAMING_KEYS);

export interface Naming {
  readonly components: number;
  readonly label: string;
}

export interface CheckedImage extends Size {
  readonly format: FormatInfo;
  readonly data: TexelData | undefined;
}

export function checkNaming(
  options: Fields<'components' | 'label'>,
  usualComponents: number,
  usualLabel: string,
): Naming {
  const { components = usualComponents, label = usualLabel } = options;
  return { components: integer('components', components, 1, 4), label: text('label', label) };
}

export function checkSize({ width, height }: Fields<'width' | 'height'>, maxSide: number): Size {
  const size = { width: integer('width', width, 1), height: integer('height', height, 1) };
  const remedy =
    'Request the device with a higher maxTextureDimension2D, up to 16384, or use a PagedSurface, up to 65536.';
  checkLimit('width', size.width, maxSide, remedy);
  checkLimit('height', size.height, maxSide, remedy);
  return size;
}

export function checkData(data: unknown, { width, height }: Size, format: FormatInfo): TexelData {
  const kinds = format.float ? ['Float32Array'] : ['Uint8Array', 'Uint8ClampedArray'];
  if (format.name === 'rgba16float') kinds.push('Uint16Array');
  if (!kinds.includes(kindOf(data))) {
    const remedy = ArrayBuffer.isView(data) ? 'Or name the format that the data is in.' : '';
    refuse('data', data, `a ${kinds.join(' or a ')} for ${format.name}`, remedy);
  }
  const length = width * height * format.channels;
  if ((data as TexelData).length !== length) {
    const shape = `${width} × ${height} texels × ${format.channels} channels`;
    refuse('data', data, `${length} values (${shape})`, 'Rows have no padding.');
  }
  return data as TexelData;
}

export function checkImage(
  options: Fields<'width' | 'height' | 'format' | 'data'>,
  maxSide: number,
): CheckedImage {
  const { format: name = 'rgba8unorm', data } = options;
  const size = checkSize(options, maxSide);
  const format = oneOf('format', name, FORMATS);
  return { ...size, format, data: data === undefined ? undefined : checkData(data, size, format) };
}

/** The properties that hold the size of each kind of image that WebGPU can copy from. */
const EXTERNAL_SIZES: Readonly<Record<string, readonly [string, string]>> = {
  ImageBitmap: ['width', 'height'],
  HTMLCanvasElement: ['width', 'height'],
  OffscreenCanvas: ['width', 'height'],
  HTMLImageElement: ['naturalWidth', 'naturalHeight'],
  HTMLVideoElement: ['videoWidth', 'videoHeight'],
  VideoFrame: ['displayWidth', 'displayHeight'],
};

/** The size of a bitmap, canvas, image or video. Anything else has none. */
export function externalSize(image: unknown, maxSide: number): Size | undefined {
  const sides = EXTERNAL_SIZES[kindOf(image)];
  if (!sides) return undefined;
  const [width, height] = sides.map((side) => (image as Record<string, number>)[side]);
  if (width && height) return checkSize({ width, height }, maxSide);
  const remedy = 'This one is empty, closed or not loaded yet.';
  return refuse('The image', image, 'one that has texels', remedy, 'bad-image');
}
