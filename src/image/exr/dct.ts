// The lossy part of DWA. As in a JPEG, a channel is blocks of 8 × 8 cosine coefficients, and red, green
// and blue are stored as brightness and two colour differences. Each coefficient is a half float.

import { toHalf } from '../../common/half.ts';
import type { Size } from '../../common/rect.ts';
import type { Pause } from '../pace.ts';
import { badChunk } from './cursor.ts';
import { HALF_VALUES } from './halves.ts';

/** The places of a block's coefficients in the order that they are stored: a zigzag from the top left. */
const ZIGZAG = /* @__PURE__ */ Array.from({ length: 64 }, (_, place) => place).sort((a, b) => {
  const [first, second] = [a, b].map((place) => (place >> 3) + (place & 7));
  return first - second || (first % 2 ? a - b : b - a);
});

/** The weight of each frequency at each of eight texels. */
const COSINES = /* @__PURE__ */ new Float64Array(64).map((_, i) => {
  const [texel, frequency] = [i >> 3, i & 7];
  return frequency ? Math.cos(((2 * texel + 1) * frequency * Math.PI) / 16) / 2 : Math.SQRT1_2 / 2;
});

/** Undoes the curve that values went through: a power up to 1, and a logarithm past it. */
const TO_LINEAR = /* @__PURE__ */ new Uint16Array(2 ** 16).map((_, bits) => {
  const [value, size] = [HALF_VALUES[bits], Math.abs(HALF_VALUES[bits])];
  if (!Number.isFinite(value)) return 0;
  return toHalf(Math.sign(value) * (size <= 1 ? size ** 2.2 : Math.exp(2.2 * (size - 1))));
});

/** In the stream of the other coefficients, this and a count skips zeros. With no count it ends a block. */
const ZEROS = 0xff00;

/** A chunk's coefficients. Each block's first is in `dc` and its others are in `ac`. */
export interface Coefficients {
  dc: Uint16Array;
  readonly ac: Uint16Array;
  acRead: number;
}

function readBlock(stream: Coefficients, first: number, block: Float32Array): void {
  block.fill(0);
  block[0] = HALF_VALUES[first];
  for (let i = 1; i < 64; ) {
    if (stream.acRead >= stream.ac.length) throw badChunk();
    const word = stream.ac[stream.acRead++];
    if (word < ZEROS) block[ZIGZAG[i++]] = HALF_VALUES[word];
    else i += word - ZEROS || 64;
  }
}

/** Transforms each row and stores it as a column, so that doing it twice transforms the block. */
function transformRows(from: Float32Array, to: Float32Array): void {
  for (let row = 0; row < 8; row++) {
    for (let x = 0; x < 8; x++) {
      let sum = 0;
      for (let i = 0; i < 8; i++) sum += from[8 * row + i] * COSINES[8 * x + i];
      to[8 * x + row] = sum;
    }
  }
}

/** With the weights of Rec. 709, in place. */
function toRgb([first, second, third]: readonly Float32Array[]): void {
  for (let i = 0; i < 64; i++) {
    const [luma, blue, red] = [first[i], second[i], third[i]];
    first[i] = luma + 1.5747 * red;
    second[i] = luma - 0.1873 * blue - 0.4682 * red;
    third[i] = luma + 1.8556 * blue;
  }
}

/** Takes one channel, or red, green and blue, from the stream, and gives a plane of half floats for each. */
export async function decodeDct(
  stream: Coefficients,
  { width, height }: Size,
  count: number,
  curved: boolean,
  pause: Pause,
): Promise<Uint16Array[]> {
  const blockCount = Math.ceil(width / 8) * Math.ceil(height / 8);
  const { dc } = stream;
  if (dc.length < count * blockCount) throw badChunk();
  stream.dc = dc.subarray(count * blockCount);

  const planes = Array.from({ length: count }, () => new Uint16Array(width * height));
  const blocks = planes.map(() => new Float32Array(64));
  const turned = new Float32Array(64);
  for (let top = 0, index = 0; top < height; top += 8) {
    for (let left = 0; left < width; left += 8, index++) {
      for (const [channel, block] of blocks.entries()) {
        readBlock(stream, dc[channel * blockCount + index], block);
        transformRows(block, turned);
        transformRows(turned, block);
      }
      if (count === 3) toRgb(blocks);
      for (const [channel, block] of blocks.entries()) {
        for (let i = 0; i < 64; i++) {
          const [x, y, half] = [left + (i & 7), top + (i >> 3), toHalf(block[i])];
          if (x < width && y < height)
            planes[channel][y * width + x] = curved ? TO_LINEAR[half] : half;
        }
      }
    }
    await pause();
  }
  return planes;
}
