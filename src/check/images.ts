// What surfaces and sources are made from: a size, a format and texels.

import type { FormatInfo } from '../common/formats.ts';
import { MAX_PAGED_SIDE, MAX_TEXTURE_SIDE } from '../common/limits.ts';
import { isEmpty, type Size } from '../common/rect.ts';
import type { TexelData } from '../common/texels.ts';
import { checkLimit, type Fields, integer, keys, kindOf, refuse, text } from './values.ts';

export const NAMING_KEYS = keys('components', 'label');

export interface Naming {
  readonly components: number;
  readonly label: string;
}

export function checkNaming(
  options: Fields<'components' | 'label'>,
  usualComponents: number,
  usualLabel: string,
): Naming {
  const { components = usualComponents, label = usualLabel } = options;
  return { components: integer('components', components, 1, 4), label: text('label', label) };
}

function remedyPast(maxSide: number): string {
  if (maxSide === MAX_PAGED_SIDE) return 'Split the image among several surfaces.';
  const paged = `Use a PagedSurface, up to ${MAX_PAGED_SIDE}`;
  if (maxSide === MAX_TEXTURE_SIDE) return `${paged}.`;
  return `${paged}, or request the device with a higher maxTextureDimension2D, up to ${MAX_TEXTURE_SIDE}.`;
}

/** A source may be empty, as the glyph of a space is, so its `minSide` is 0. */
export function checkSize(
  { width, height }: Fields<'width' | 'height'>,
  maxSide: number,
  minSide = 1,
): Size {
  const size = {
    width: integer('width', width, minSide),
    height: integer('height', height, minSide),
  };
  const remedy = remedyPast(maxSide);
  checkLimit('width', size.width, maxSide, remedy);
  checkLimit('height', size.height, maxSide, remedy);
  return size;
}

/** An image's `data`, or the array that a read goes `into`, which cannot take the bits of half floats. */
export function checkData(
  name: 'data' | 'into',
  data: unknown,
  { width, height }: Size,
  format: FormatInfo,
): TexelData {
  const kinds = format.float ? ['Float32Array'] : ['Uint8Array', 'Uint8ClampedArray'];
  if (name === 'data' && format.name === 'rgba16float') kinds.push('Uint16Array');
  if (!kinds.includes(kindOf(data))) {
    const misnamed = name === 'data' && ArrayBuffer.isView(data);
    const remedy = misnamed ? 'Or name the format that the data is in.' : '';
    refuse(name, data, `a ${kinds.join(' or a ')} for ${format.name}`, remedy);
  }
  const length = width * height * format.channels;
  if ((data as TexelData).length !== length) {
    const shape = `${width} × ${height} texels × ${format.channels} channels`;
    refuse(name, data, `${length} values (${shape})`, 'Rows have no padding.');
  }
  return data as TexelData;
}

/** Whether it is plain data, which may have keys of the caller's own. */
export const hasData = (image: unknown): image is Fields<string> =>
  (image as Fields<'data'> | undefined)?.data !== undefined;

export function refuseImage(image: unknown): never {
  const expected =
    '{ width, height, data }, an ImageBitmap, a canvas, a video frame or a GPUTexture';
  return refuse('The image', image, expected, 'Decode a file with await loadImage(file).');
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
export function externalSize(image: unknown): Size | undefined {
  const kind = kindOf(image);
  const sides = EXTERNAL_SIZES[kind];
  if (!sides) return undefined;
  const [width, height] = sides.map((side) => (image as Record<string, number>)[side]);
  // Only a canvas can be empty and sound.
  if (!isEmpty({ width, height }) || kind.includes('Canvas')) return { width, height };
  const remedy = 'This one is empty, closed or not loaded yet.';
  return refuse('The image', image, 'one that has texels', remedy, 'bad-image');
}
