import { viewOf } from '../file.ts';

/** Entry `256 · n + b` is the remainder of the byte `b` followed by `n` zero bytes. */
const REMAINDERS = new Int32Array(1024).map((_, entry) => {
  let remainder = entry & 255;
  for (let bits = 8 + 8 * (entry >> 8); bits > 0; bits--) {
    remainder = (remainder >>> 1) ^ (remainder & 1 ? 0xedb88320 : 0);
  }
  return remainder;
});

/** The checksum of a chunk, four bytes at a time. */
export function crc32(bytes: Uint8Array): number {
  const view = viewOf(bytes);
  let crc = -1;
  let at = 0;
  for (const last = bytes.length - 4; at <= last; at += 4) {
    crc ^= view.getInt32(at, true);
    crc =
      REMAINDERS[768 + (crc & 255)] ^
      REMAINDERS[512 + ((crc >> 8) & 255)] ^
      REMAINDERS[256 + ((crc >> 16) & 255)] ^
      REMAINDERS[crc >>> 24];
  }
  for (; at < bytes.length; at++) crc = REMAINDERS[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}
