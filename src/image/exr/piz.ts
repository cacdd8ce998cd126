// PIZ numbers the 16-bit words that a chunk uses, takes a Haar wavelet of those numbers in each channel,
// and packs the result with Huffman codes. A 32-bit sample is two words, each with its own wavelet.

import type { Size } from '../../common/rect.ts';
import type { Bytes } from '../file.ts';
import { badChunk, Cursor } from './cursor.ts';
import { decodeHuffman } from './huffman.ts';
import { type Decompress, sampleBytesOf, unpackedBytesOf } from './layout.ts';

const BITMAP_BYTES = 2 ** 16 / 8;

/** Turns a mean at `a` and a difference at `b` into the two numbers that they came from. */
type Unpair = (words: Uint16Array, a: number, b: number) => void;

/** For numbers of up to 14 bits, whose differences cannot overflow. */
const unpairSigned: Unpair = (words, a, b) => {
  const difference = (words[b] << 16) >> 16;
  words[a] += (difference + 1) >> 1;
  words[b] = words[a] - difference;
};

const unpairWrapping: Unpair = (words, a, b) => {
  const difference = words[b];
  words[b] = words[a] - (difference >> 1);
  words[a] = words[b] + difference - 0x8000;
};

/** Works from the coarsest squares to the finest. A texel's words are `stride` apart from the next's. */
function undoWavelet(
  words: Uint16Array,
  { width, height }: Size,
  stride: number,
  unpair: Unpair,
): void {
  const coarsest = (2 ** (31 - Math.clz32(Math.min(width, height)))) >> 1;
  for (let step = coarsest; step > 0; step >>= 1) {
    const [right, down] = [step * stride, step * stride * width];
    for (let y = 0; y + step <= height; y += 2 * step) {
      const hasBelow = y + 2 * step <= height;
      for (let x = 0; x + step <= width; x += 2 * step) {
        const hasRight = x + 2 * step <= width;
        const at = (y * width + x) * stride;
        if (hasBelow) unpair(words, at, at + down);
        if (hasBelow && hasRight) {
          unpair(words, at + right, at + down + right);
          unpair(words, at + down, at + down + right);
        }
        if (hasRight) unpair(words, at, at + right);
      }
    }
  }
}

/** The words in use, in order, from a bitmap whose empty ends are left out. Zero is always among them. */
function readUsedWords(chunk: Cursor): number[] {
  const [first, last] = [chunk.uint16(), chunk.uint16()];
  if (last >= BITMAP_BYTES) throw badChunk();
  const bitmap = chunk.take(Math.max(last - first + 1, 0));
  const used = [0];
  for (let bit = 0; bit < 8 * bitmap.length; bit++) {
    const word = 8 * first + bit;
    if (word > 0 && bitmap[bit >> 3] & (1 << (bit & 7))) used.push(word);
  }
  return used;
}

export const decompressPiz: Decompress = async (packed, shape, pause) => {
  const chunk = new Cursor(packed);
  const used = readUsedWords(chunk);
  const unpair = used.length <= 2 ** 14 ? unpairSigned : unpairWrapping;
  const words = decodeHuffman(chunk.take(chunk.int32()), unpackedBytesOf(shape) / 2);
  const planes: Bytes[] = [];
  let at = 0;
  for (const channel of shape.channels) {
    const stride = sampleBytesOf(channel) / 2;
    const plane = words.slice(at, at + shape.width * shape.height * stride);
    at += plane.length;
    for (let word = 0; word < stride; word++)
      undoWavelet(plane.subarray(word), shape, stride, unpair);
    for (let i = 0; i < plane.length; i++) plane[i] = used[plane[i]];
    planes.push(new Uint8Array(plane.buffer));
    await pause();
  }
  return planes;
};
