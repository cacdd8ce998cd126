// The file types that can be written, and the options that each takes.

import { checkLimit, type Fields, oneOf, refuse, within } from '../check/values.ts';
import type { FormatInfo } from '../common/formats.ts';
import type { Size } from '../common/rect.ts';
import { writeTags } from './png/tags.ts';
import { PngWriter } from './png/writer.ts';
import type { FileTags, ImageType } from './tags.ts';
import type { CreateWriter } from './writer.ts';

interface TypeInfo {
  /** The depths of its samples. The first is for 8-bit surfaces, and the last for floats. */
  readonly bitDepths: readonly number[];
  /** The default, for a type that has a quality. */
  readonly quality?: number;
  readonly maxSide?: number;
  readonly maxTexels?: number;
  writer(): Promise<CreateWriter>;
}

/** The JPEG and WebP encoders hold several copies of an image, in the 2 GiB that their WebAssembly has. */
const MAX_WASM_TEXELS = 8192 ** 2;

const createPngWriter: CreateWriter = async ({ size, packing, tags }) =>
  new PngWriter(size, packing, await writeTags(tags));

const TYPES: Readonly<Record<ImageType, TypeInfo>> = {
  png: { bitDepths: [8, 16], writer: async () => createPngWriter },
  jpeg: {
    bitDepths: [8],
    quality: 0.9,
    maxSide: 32767,
    maxTexels: MAX_WASM_TEXELS,
    writer: async () => (await import('./jpeg/writer.ts')).createJpegWriter,
  },
  webp: {
    bitDepths: [8],
    quality: 1,
    maxSide: 16383,
    maxTexels: MAX_WASM_TEXELS,
    writer: async () => (await import('./webp/writer.ts')).createWebpWriter,
  },
  tga: {
    bitDepths: [8],
    maxSide: 65535,
    writer: async () => (await import('./tga/writer.ts')).createTgaWriter,
  },
  hdr: { bitDepths: [32], writer: async () => (await import('./hdr/writer.ts')).createHdrWriter },
  exr: {
    bitDepths: [16, 32],
    writer: async () => (await import('./exr/writer.ts')).createExrWriter,
  },
};

export interface Encoding {
  readonly type: ImageType;
  readonly bitDepth: number;
  readonly quality: number;
  writer(): Promise<CreateWriter>;
}

export function checkEncoding(
  given: Fields<'type' | 'bitDepth' | 'quality'>,
  format: FormatInfo,
  { width, height }: Size,
  tags: FileTags,
): Encoding {
  const { type = 'png' } = given;
  const {
    bitDepths,
    quality: usualQuality,
    maxSide = Infinity,
    maxTexels = Infinity,
    writer,
  } = oneOf('type', type, TYPES);
  const remedy = `Pass a rect or a level, or choose another type than '${type}'.`;
  checkLimit("The image's longer side", Math.max(width, height), maxSide, remedy);
  checkLimit("The image's number of texels", width * height, maxTexels, remedy);

  const halves = type === 'exr' && (format.name === 'rgba16float' || tags.halfFloat);
  const { bitDepth = bitDepths.at(format.float && !halves ? -1 : 0) } = given;
  if (!bitDepths.includes(bitDepth as number)) {
    refuse('bitDepth', bitDepth, `the number ${bitDepths.join(' or ')}`);
  }
  if (usualQuality === undefined && given.quality !== undefined) {
    refuse('quality', given.quality, `none for the type '${type}'`, 'Only JPEG and WebP have one.');
  }
  const { quality = usualQuality ?? 1 } = given;
  return {
    type: type as ImageType,
    bitDepth: bitDepth as number,
    quality: within('quality', quality, 0, 1),
    writer,
  };
}
