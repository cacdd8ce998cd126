// A PNG is a signature and then chunks, each a length, a type, data and a checksum.

import { type Bytes, damaged, tagAt, truncated, viewOf } from '../file.ts';
import { crc32 } from './checksums.ts';

export const SIGNATURE = Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10);
const FRAME_BYTES = 12;

export interface Chunk {
  readonly type: string;
  readonly data: Bytes;
  /** As it is in the file, from its length to its checksum. */
  readonly framed: Bytes;
}

export function join(parts: readonly Uint8Array[]): Bytes {
  const joined = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

export function writeChunk(type: string, parts: readonly Uint8Array[] = []): Bytes {
  const blank = new Uint8Array(4);
  const framed = join([blank, new TextEncoder().encode(type), ...parts, blank]);
  viewOf(framed).setUint32(0, framed.length - FRAME_BYTES);
  viewOf(framed).setUint32(framed.length - 4, crc32(framed.subarray(4, -4)));
  return framed;
}

export const isIntact = ({ framed }: Chunk): boolean =>
  crc32(framed.subarray(4, -4)) === viewOf(framed).getUint32(framed.length - 4);

/** The chunks before IEND. Whatever follows that is ignored. */
export function* readChunks(bytes: Bytes): Generator<Chunk> {
  if (bytes.length < SIGNATURE.length) throw truncated('PNG', bytes);
  if (SIGNATURE.some((byte, at) => bytes[at] !== byte)) {
    throw damaged('PNG', 'its line endings were changed, as in a transfer of text');
  }
  const view = viewOf(bytes);
  for (let at = SIGNATURE.length; at + FRAME_BYTES <= bytes.length; ) {
    const type = tagAt(bytes, at + 4);
    if (type === 'IEND') return;
    if (!/^[a-z]{4}$/i.test(type)) throw damaged('PNG', `no chunk starts at byte ${at}`);
    const framed = bytes.subarray(at, at + FRAME_BYTES + view.getUint32(at));
    at += framed.length;
    if (at < bytes.length) yield { type, data: framed.subarray(8, -4), framed };
  }
  throw truncated('PNG', bytes);
}
