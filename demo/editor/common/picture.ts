import type { Texels } from 'texpatch';
import { CODINGS, type Depth } from './colour.ts';
import type { Size } from './geometry.ts';

/** RGBA texels on the host, in rows from the top. */
export interface Picture extends Size {
  readonly depth: Depth;
  readonly data: Texels;
  /** How many channels its file had, so that a grey or an opaque image exports as one. */
  readonly components?: number;
}

export const formatOf = (depth: Depth): 'rgba8unorm' | 'rgba32float' =>
  depth === '8-bit' ? 'rgba8unorm' : 'rgba32float';

export const arrayOf = (depth: Depth): Uint8ArrayConstructor | Float32ArrayConstructor =>
  depth === '8-bit' ? Uint8Array : Float32Array;

export const bytesOf = ({ width, height }: Size, depth: Depth): number =>
  width * height * 4 * arrayOf(depth).BYTES_PER_ELEMENT;

/** The same colours as texels of another depth. */
export function convert(picture: Picture, depth: Depth): Picture {
  if (picture.depth === depth) return picture;
  const [from, to] = [CODINGS[picture.depth], CODINGS[depth]];
  const data = new (arrayOf(depth))(picture.data.length);
  const rounding = depth === '8-bit' ? 0.5 : 0;
  picture.data.forEach((value, i) => {
    data[i] = i % 4 === 3 ? (value / from.full) * to.full + rounding : to.store(from.load(value));
  });
  return { ...picture, depth, data };
}

/** Every so many texels of a picture, so that neither side is longer than `side`. */
export function shrink(picture: Picture, side: number): Picture {
  const step = Math.ceil(Math.max(picture.width, picture.height) / side);
  const [width, height] = [Math.ceil(picture.width / step), Math.ceil(picture.height / step)];
  const data = new (arrayOf(picture.depth))(width * height * 4);
  for (let i = 0; i < width * height; i++) {
    const from = (Math.floor(i / width) * picture.width + (i % width)) * step * 4;
    data.set(picture.data.subarray(from, from + 4), i * 4);
  }
  return { ...picture, width, height, data };
}
