// Before ZIP or RLE packs a chunk, its even bytes are put before its odd ones, and each byte is replaced
// by its difference from the one before, plus 128.

import type { Bytes } from '../file.ts';

/** Where the `i`th byte of the packed order is in the plain one. */
function plainPlace(i: number, length: number): number {
  const evens = (length + 1) >> 1;
  return i < evens ? 2 * i : 2 * (i - evens) + 1;
}

export function applyPredictor(plain: Bytes): Bytes {
  const differences = new Uint8Array(plain.length);
  for (let i = 0, before = 128; i < plain.length; i++) {
    const byte = plain[plainPlace(i, plain.length)];
    differences[i] = byte - before + 128;
    before = byte;
  }
  return differences;
}

export function undoPredictor(differences: Bytes): Bytes {
  const plain = new Uint8Array(differences.length);
  for (let i = 0, byte = 128; i < plain.length; i++) {
    byte = (byte + differences[i] - 128) & 255;
    plain[plainPlace(i, plain.length)] = byte;
  }
  return plain;
}
