// The compressions that work on bytes: none, RLE, ZIP and PXR24.

import type { Bytes } from '../file.ts';
import { inflate } from '../zlib.ts';
import { badChunk, Cursor } from './cursor.ts';
import {
  type ChunkShape,
  createPlanes,
  type Decompress,
  FLOAT,
  sampleBytesOf,
  unpackedBytesOf,
} from './layout.ts';
import { undoPredictor } from './predictor.ts';

export async function inflateExactly(packed: Bytes, length: number): Promise<Bytes> {
  const bytes = length > 0 ? await inflate(packed, length) : new Uint8Array();
  if (bytes?.length !== length) throw badChunk();
  return bytes;
}

/** A negative count is that many bytes as they are. Any other repeats the next byte once more than it. */
export function expandRuns(packed: Bytes, length: number): Bytes {
  const bytes = new Uint8Array(length);
  let [from, to] = [0, 0];
  while (from < packed.length && to < length) {
    const count = (packed[from++] << 24) >> 24;
    if (count < 0) for (const end = to - count; to < end; ) bytes[to++] = packed[from++];
    else for (const end = to + count, byte = packed[from++]; to <= end; ) bytes[to++] = byte;
  }
  if (from !== packed.length || to !== length) throw badChunk();
  return bytes;
}

/** An uncompressed chunk has its first row of each channel, then its second row of each, and so on. */
export function splitRows(bytes: Bytes, shape: ChunkShape): Bytes[] {
  const rows = new Cursor(bytes);
  const planes = createPlanes(shape);
  for (let y = 0; y < shape.height; y++) {
    for (const plane of planes) {
      const rowBytes = plane.length / shape.height;
      plane.set(rows.take(rowBytes), y * rowBytes);
    }
  }
  return planes;
}

export const decompressRle: Decompress = (packed, shape) =>
  splitRows(undoPredictor(expandRuns(packed, unpackedBytesOf(shape))), shape);

export const decompressZip: Decompress = async (packed, shape) =>
  splitRows(undoPredictor(await inflateExactly(packed, unpackedBytesOf(shape))), shape);

/**
 * Each row of a channel is the differences between its samples: all their highest bytes, then all the
 * next. A float has lost its lowest byte.
 */
export const decompressPxr24: Decompress = async (packed, shape) => {
  const { width, height, channels } = shape;
  const kept = channels.map((channel) => (channel.type === FLOAT ? 3 : sampleBytesOf(channel)));
  const length = kept.reduce((sum, bytes) => sum + bytes * width * height, 0);
  const rows = new Cursor(await inflateExactly(packed, length));
  const planes = createPlanes(shape);
  for (let y = 0; y < height; y++) {
    for (const [index, plane] of planes.entries()) {
      const row = rows.take(kept[index] * width);
      const size = sampleBytesOf(channels[index]);
      for (let x = 0, sample = 0; x < width; x++) {
        let difference = 0;
        for (let at = x; at < row.length; at += width) difference = (difference << 8) | row[at];
        sample = (sample + (difference << (8 * (size - kept[index])))) | 0;
        for (let byte = 0; byte < size; byte++) {
          plane[(y * width + x) * size + byte] = sample >> (8 * byte);
        }
      }
    }
  }
  return planes;
};
