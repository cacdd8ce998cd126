import type { Texels } from 'texpatch';
import type { FileTags } from 'texpatch/image';
import { CODINGS, type Depth } from './colour.ts';
import type { Size } from './geometry.ts';

/** RGBA texels on the host, in rows from the top. */
export interface HostImage extends Size {
  readonly depth: Depth;
  readonly data: Texels;
  /** How many channels its file had, so that a grey or an opaque image exports as one. */
  readonly components?: number;
  /** Its file's colour tags, for the export to keep. */
  readonly fileTags?: FileTags | undefined;
}

export const formatOf = (depth: Depth): 'rgba8unorm' | 'rgba32float' =>
  depth === '8-bit' ? 'rgba8unorm' : 'rgba32float';

export const arrayOf = (depth: Depth): Uint8ArrayConstructor | Float32ArrayConstructor =>
  depth === '8-bit' ? Uint8Array : Float32Array;

export const bytesOf = ({ width, height }: Size, depth: Depth): number =>
  width * height * 4 * arrayOf(depth).BYTES_PER_ELEMENT;

/** The same colours as texels of another depth. */
export function convert(image: HostImage, depth: Depth): HostImage {
  if (image.depth === depth) return image;
  const [from, to] = [CODINGS[image.depth], CODINGS[depth]];
  const data = new (arrayOf(depth))(image.data.length);
  const rounding = depth === '8-bit' ? 0.5 : 0;
  image.data.forEach((value, i) => {
    data[i] = i % 4 === 3 ? (value / from.full) * to.full + rounding : to.store(from.load(value));
  });
  return { ...image, depth, data };
}

/** Every so many texels of an image, so that neither side is longer than `side`. */
export function shrink(image: HostImage, side: number): HostImage {
  const step = Math.ceil(Math.max(image.width, image.height) / side);
  const [width, height] = [Math.ceil(image.width / step), Math.ceil(image.height / step)];
  const data = new (arrayOf(image.depth))(width * height * 4);
  for (let i = 0; i < width * height; i++) {
    const from = (Math.floor(i / width) * image.width + (i % width)) * step * 4;
    data.set(image.data.subarray(from, from + 4), i * 4);
  }
  return { ...image, width, height, data };
}
