// A PNG is a signature and then chunks, each a length, a type, data and a checksum.

import { checkLimit } from '../../check/values.ts';
import { MIB } from '../../common/numbers.ts';
import { type Bytes, damaged, join, tagAt, truncated, viewOf } from '../file.ts';
import type { Pause } from '../pace.ts';

export const SIGNATURE = Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10);
const FRAME_BYTES = 12;
/** Enough for the largest file in chunks of 8 KiB, as libpng writes them. */
const MAX_CHUNKS = 2 ** 18;

export interface Chunk {
  readonly type: string;
  readonly data: Bytes;
  /** As it is in the file, from its length to its checksum. */
  readonly framed: Bytes;
}

const CRC_TABLE = /* @__PURE__ */ new Int32Array(256).map((_, byte) => {
  let remainder = byte;
  for (let bit = 0; bit < 8; bit++)
    remainder = (remainder >>> 1) ^ (remainder & 1 ? 0xedb88320 : 0);
  return remainder;
});

/** `before` is the checksum of the bytes that precede these. */
function crc32(bytes: Uint8Array, before = 0): number {
  let crc = ~before;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

export function writeChunk(type: string, parts: readonly Uint8Array[] = []): Bytes {
  const blank = new Uint8Array(4);
  const framed = join([blank, new TextEncoder().encode(type), ...parts, blank]);
  viewOf(framed).setUint32(0, framed.length - FRAME_BYTES);
  viewOf(framed).setUint32(framed.length - 4, crc32(framed.subarray(4, -4)));
  return framed;
}

/** Checks a chunk's CRC. Some writers put a whole image in one chunk, so it pauses within one. */
export async function isIntact({ framed }: Chunk, pause: Pause): Promise<boolean> {
  const covered = framed.subarray(4, -4);
  let crc = 0;
  for (let at = 0; at < covered.length; at += MIB) {
    crc = crc32(covered.subarray(at, at + MIB), crc);
    await pause();
  }
  return crc === viewOf(framed).getUint32(framed.length - 4);
}

/** The chunks before IEND. Whatever follows that is ignored. */
export function* readChunks(bytes: Bytes): Generator<Chunk> {
  if (bytes.length < SIGNATURE.length) throw truncated('PNG', bytes);
  if (SIGNATURE.some((byte, at) => bytes[at] !== byte)) {
    throw damaged('PNG', 'its line endings were changed, as in a transfer of text');
  }
  const view = viewOf(bytes);
  for (let at = SIGNATURE.length, count = 1; at + FRAME_BYTES <= bytes.length; count++) {
    const type = tagAt(bytes, at + 4);
    if (type === 'IEND') return;
    if (!/^[a-z]{4}$/i.test(type)) throw damaged('PNG', `no chunk starts at byte ${at}`);
    checkLimit("The PNG file's number of chunks", count, MAX_CHUNKS, 'Save it again.');
    const framed = bytes.subarray(at, at + FRAME_BYTES + view.getUint32(at));
    at += framed.length;
    if (at < bytes.length) yield { type, data: framed.subarray(8, -4), framed };
  }
  throw truncated('PNG', bytes);
}
