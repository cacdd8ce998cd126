// B44 packs each 4 × 4 block of half floats in 14 bytes, or in 3 if it is flat. Other types stay as they are.

import { unsupported } from '../file.ts';
import { BitReader } from './bits.ts';
import { Cursor } from './cursor.ts';
import { createPlanes, type Decompress, HALF } from './layout.ts';

/** A shift this large marks a flat block. */
const FLAT = 13;

/**
 * A block is its first sample, a shift, and 15 differences of six bits: down the first column, and then
 * from each column to the next.
 */
function readBlock(chunk: Cursor, block: Uint16Array): void {
  const [high, low, third] = chunk.take(3);
  const shift = third >> 2;
  block.fill((high << 8) | low);
  if (shift >= FLAT) return;
  // The differences start in the last two bits of the third byte.
  chunk.at--;
  const bits = new BitReader(chunk.take(12));
  bits.at = 6;
  for (let i = 1; i < 16; i++) {
    const [x, y] = [i >> 2, i & 3];
    block[4 * y + x] = block[4 * y + x - (x > 0 ? 1 : 4)] + ((bits.read(6) - 32) << shift);
  }
}

/** Samples are stored as integers that sort as their values do. */
const halfOf = (ordered: number): number => (ordered & 0x8000 ? ordered & 0x7fff : ~ordered);

export const decompressB44: Decompress = (packed, shape) => {
  const { width, height, channels } = shape;
  const chunk = new Cursor(packed);
  const block = new Uint16Array(16);
  const planes = createPlanes(shape);
  for (const [index, plane] of planes.entries()) {
    if (channels[index].type !== HALF) {
      plane.set(chunk.take(plane.length));
      continue;
    }
    if (channels[index].perceptual) {
      throw unsupported('EXR', 'B44 compression of a perceptual channel', 'Save it with ZIP.');
    }
    const halves = new Uint16Array(plane.buffer);
    for (let top = 0; top < height; top += 4) {
      for (let left = 0; left < width; left += 4) {
        readBlock(chunk, block);
        for (let i = 0; i < 16; i++) {
          const [x, y] = [left + (i & 3), top + (i >> 2)];
          if (x < width && y < height) halves[y * width + x] = halfOf(block[i]);
        }
      }
    }
  }
  return planes;
};
