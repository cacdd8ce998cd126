// A source as the document holds it: a header and deflated texels, under the hash of both.

import type { TexelImage } from '../../api/options.ts';
import { checkLimit } from '../../check/values.ts';
import type { Format } from '../../common/formats.ts';
import { MAX_SHARED_SIDE } from '../../common/limits.ts';
import type { Size } from '../../common/rect.ts';
import { deflate, inflate } from '../deflate.ts';
import { HASH_BYTES, toHex } from '../format.ts';
import type { SourceCopy } from './runs.ts';

/** It is part of every hash, so it changes only with the header or the texels, not with the log. */
const VERSION = 1;
/** Four 16-bit numbers: the version, the channels, the width and the height. */
const HEADER_BYTES = 8;

/** The format that carries each number of channels. */
export const FORMAT_BY_CHANNELS: Readonly<Record<number, Format>> = {
  1: 'r8unorm',
  2: 'rg8unorm',
  4: 'rgba8unorm',
};

export function checkShareable<Source extends Size>(source: Source): Source {
  const side = Math.max(source.width, source.height);
  checkLimit('The longer side of a source for peers', side, MAX_SHARED_SIDE, 'Apply it in parts.');
  return source;
}

const hashOf = async (plain: Uint8Array<ArrayBuffer>): Promise<string> =>
  toHex((await crypto.subtle.digest('SHA-256', plain)).slice(0, HASH_BYTES));

export async function encodeSource(
  { width, height, data }: TexelImage,
  channels: number,
): Promise<[hash: string, encoded: Uint8Array<ArrayBuffer>]> {
  const header = Uint16Array.of(VERSION, channels, width, height);
  const plain = new Uint8Array(HEADER_BYTES + data.length);
  plain.set(new Uint8Array(header.buffer));
  plain.set(data, HEADER_BYTES);
  const deflated = await deflate([plain.subarray(HEADER_BYTES)]);
  return [await hashOf(plain), new Uint8Array(await new Blob([header, deflated]).arrayBuffer())];
}

const headerOf = ([first]: SourceCopy): Uint16Array =>
  new Uint16Array(Uint8Array.from({ length: HEADER_BYTES }, (_, i) => first[i]).buffer);

/** By its header, which is not checked. */
export function gpuBytesOf(copy: SourceCopy | undefined): number {
  const [, , width = 0, height = 0] = copy ? headerOf(copy) : [];
  return width * height * 4;
}

/** Rejects unless the bytes hold just the texels that the hash names. */
export async function decodeSource(hash: string, copy: SourceCopy): Promise<TexelImage> {
  const [version, channels, width, height] = headerOf(copy);
  const fits = [width, height].every((side) => side <= MAX_SHARED_SIDE);
  if (version !== VERSION || !FORMAT_BY_CHANNELS[channels] || !fits)
    throw new RangeError('bad header');

  const plain = new Uint8Array(HEADER_BYTES + width * height * channels);
  plain.set(copy[0].subarray(0, HEADER_BYTES));
  await inflate([copy[0].subarray(HEADER_BYTES), ...copy.slice(1)], plain.subarray(HEADER_BYTES));
  if ((await hashOf(plain)) !== hash) throw new RangeError('wrong hash');
  return {
    width,
    height,
    format: FORMAT_BY_CHANNELS[channels],
    data: plain.subarray(HEADER_BYTES),
  };
}
