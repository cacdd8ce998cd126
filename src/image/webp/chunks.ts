// A WebP is a RIFF header and then chunks, each a type, a length, and data padded to an even length.

import { type Bytes, bytesOfTag, join, tagAt, viewOf } from '../file.ts';

export const FIRST_CHUNK = 12;

/** The flags in the first byte of an extended header, the chunk VP8X. */
export const FLAGS = { animation: 0x02, alpha: 0x10, iccProfile: 0x20 } as const;

/** The first chunk of a type, from its type to the end of its data. */
export function findChunk(bytes: Bytes, type: string): Bytes | undefined {
  const view = viewOf(bytes);
  for (let at = FIRST_CHUNK; at + 8 <= bytes.length; ) {
    const length = view.getUint32(at + 4, true);
    if (tagAt(bytes, at) === type) return bytes.subarray(at, at + 8 + length);
    at += 8 + length + (length % 2);
  }
  return undefined;
}

export function writeChunk(type: string, ...parts: Uint8Array[]): Bytes {
  const data = join(parts);
  const chunk = join([bytesOfTag(type), new Uint8Array(4), data, new Uint8Array(data.length % 2)]);
  viewOf(chunk).setUint32(4, data.length, true);
  return chunk;
}
