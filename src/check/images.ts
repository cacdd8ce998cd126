// What surfaces and sources are made from: a size, a format and texels.

import { FORMATS, type Format, type FormatInfo } from '../common/formats.ts';
import { isEmpty, type Size } from '../common/rect.ts';
import type { TexelData } from '../common/texels.ts';
import { checkSize } from './geometry.ts';
import { checkPairing } from './mixing.ts';
import { type Fields, integer, keys, kindOf, oneOf, refuse, text } from './values.ts';
import { checkReadable, isTexture } from './webgpu.ts';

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
    const remedy = name === 'data' ? 'Or name its format.' : '';
    refuse(name, data, `a ${kinds.join(' or a ')} for ${format.name}`, remedy);
  }
  const length = width * height * format.channels;
  if ((data as TexelData).length !== length) {
    const shape = `${width} × ${height} texels × ${format.channels} channels`;
    refuse(name, data, `${length} values (${shape})`, 'Rows have no padding.');
  }
  return data as TexelData;
}

/** The kinds of image that WebGPU can copy from. */
const EXTERNAL = /^(ImageBitmap|OffscreenCanvas|VideoFrame|HTML(Canvas|Image|Video)Element)$/;

/** The size of a bitmap, canvas, image or video. Anything else has none. */
function externalSize(image: unknown): Size | undefined {
  const kind = kindOf(image);
  if (!EXTERNAL.test(kind)) return undefined;
  // An element's own width and height are those at which it is shown.
  const sized = image as Record<string, number>;
  const width = sized.naturalWidth ?? sized.videoWidth ?? sized.displayWidth ?? sized.width;
  const height = sized.naturalHeight ?? sized.videoHeight ?? sized.displayHeight ?? sized.height;
  // Only a canvas can be empty and sound.
  if (!isEmpty({ width, height }) || kind.includes('Canvas')) return { width, height };
  const remedy = 'It must be loaded, and not closed.';
  return refuse('The image', image, 'one that has texels', remedy, 'bad-image');
}

/** An image, with its texels in at most one of three forms. */
export interface CheckedImage extends Size {
  readonly format: FormatInfo;
  readonly data: TexelData | undefined;
  readonly external: GPUCopyExternalImageSource | undefined;
  readonly texture: GPUTexture | undefined;
  /** The keys of a plain object, which may include the caller's own. */
  readonly plain: Fields<string>;
}

interface ImageRules {
  readonly maxSide: number;
  readonly minSide: number;
  /** The format that the caller asks for, and the one of plain data that names none. */
  readonly format?: unknown;
  readonly usual?: Format | undefined;
  /** Checks an argument that has no texels. */
  blank(image: unknown): Fields<string>;
}

export function checkImage(device: GPUDevice, image: unknown, rules: ImageRules): CheckedImage {
  const { maxSide, minSide, usual = 'rgba8unorm' } = rules;
  const texture = isTexture(image) ? image : undefined;
  const external = externalSize(image);
  const own = texture ? checkReadable(device, texture, maxSide) : external && FORMATS.rgba8unorm;
  const data = own ? undefined : (image as Fields<'data'> | undefined)?.data;
  const plain = own ? {} : data === undefined ? rules.blank(image) : (image as Fields<string>);
  const size = checkSize(texture ?? external ?? plain, maxSide, minSide);
  const { format: named = own?.name ?? usual } = plain;
  const { format: name = named } = rules;
  const format = oneOf('format', name, FORMATS);
  // Channels past those that are asked for are left out.
  if (own) checkPairing({ ...own, channels: Math.min(own.channels, format.channels) }, format);
  return {
    ...size,
    format,
    data: data === undefined ? data : checkData('data', data, size, format),
    external: external && (image as GPUCopyExternalImageSource),
    texture,
    plain,
  };
}
