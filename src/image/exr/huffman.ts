// The Huffman coding of 16-bit words that PIZ and DWA share. A stream lists the length of each symbol's
// code, and the codes follow from those: the longest are the lowest numbers.

import type { Bytes } from '../file.ts';
import { BitReader } from './bits.ts';
import { badChunk, Cursor } from './cursor.ts';

const LAST_SYMBOL = 2 ** 16;
const MAX_LENGTH = 58;
/** A length past the longest stands for 2 to 5 unused symbols, and this one for 6 and a byte more. */
const LONG_GAP = 63;
/** Codes of up to so many bits are found by one look in a table. */
const TABLE_BITS = 14;

/** For each length of code, its symbols in order. */
function readSymbols(bits: BitReader, first: number, last: number): number[][] {
  const symbols = Array.from({ length: MAX_LENGTH + 1 }, (): number[] => []);
  for (let symbol = first; symbol <= last; ) {
    const length = bits.read(6);
    if (length === LONG_GAP) symbol += 6 + bits.read(8);
    else if (length > MAX_LENGTH) symbol += length - MAX_LENGTH + 1;
    else symbols[length].push(symbol++);
  }
  return symbols;
}

/** Gives a function that reads one symbol. */
function symbolReader(bits: BitReader, symbols: readonly number[][]): () => number {
  const firstCodes = new Float64Array(MAX_LENGTH + 1);
  // An entry is a symbol and then six bits of length, or zero for the start of a longer code.
  const table = new Int32Array(2 ** TABLE_BITS);
  for (let length = MAX_LENGTH, code = 0; length > 0; length--) {
    firstCodes[length] = code;
    if (code + symbols[length].length > 2 ** length) throw badChunk();
    const spare = TABLE_BITS - length;
    for (const symbol of symbols[length]) {
      if (spare >= 0) table.fill((symbol << 6) | length, code << spare, (code + 1) << spare);
      code++;
    }
    code = Math.floor(code / 2);
  }
  return () => {
    const entry = table[bits.peek(TABLE_BITS)];
    if (entry) {
      bits.at += entry & 63;
      return entry >> 6;
    }
    for (
      let length = TABLE_BITS + 1, code = bits.read(TABLE_BITS);
      length <= MAX_LENGTH;
      length++
    ) {
      code = 2 * code + bits.read(1);
      const index = code - firstCodes[length];
      if (index >= 0 && index < symbols[length].length) return symbols[length][index];
    }
    throw badChunk();
  };
}

export function decodeHuffman(packed: Bytes, count: number): Uint16Array<ArrayBuffer> {
  const words = new Uint16Array(count);
  if (count === 0) return words;
  const head = new Cursor(packed);
  const [first, last, , bitCount] = Array.from({ length: 5 }, () => head.int32());
  if (first < 0 || last > LAST_SYMBOL) throw badChunk();
  const body = head.take(head.left);
  const bits = new BitReader(body);
  const readSymbol = symbolReader(bits, readSymbols(bits, first, last));
  bits.at = 8 * Math.ceil(bits.at / 8);
  const end = bits.at + bitCount;
  if (end > 8 * body.length) throw badChunk();

  let to = 0;
  while (to < count && bits.at < end) {
    const symbol = readSymbol();
    // The last symbol is no word. It repeats the word before, as often as the next byte says.
    if (symbol !== last) words[to++] = symbol;
    else for (let left = bits.read(8); left > 0; left--, to++) words[to] = words[to - 1];
  }
  if (to !== count || bits.at !== end) throw badChunk();
  return words;
}
