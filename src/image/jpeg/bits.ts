// The bits of a JPEG's scan, and the Huffman codes that they spell.

import { isRestart } from './segments.ts';

const LONGEST_CODE = 16;

export interface HuffmanTable {
  /** How many codes have each length, from 1 bit up. */
  readonly counts: Uint8Array;
  /** What the codes stand for, in their order. */
  readonly values: Uint8Array;
}

/** Adds a segment's tables, each under the byte that holds its class and its number. */
export function readTables(data: Uint8Array, tables: Map<number, HuffmanTable>): void {
  for (let at = 0; at < data.length; ) {
    const start = at + 1 + LONGEST_CODE;
    const counts = data.subarray(at + 1, start);
    const end = counts.reduce((sum, count) => sum + count, start);
    tables.set(data[at], { counts, values: data.subarray(start, end) });
    at = end;
  }
}

export class Bits {
  /** Set for good by a read past the data, or by bits that are no code. Reads then give zeros. */
  failed = false;
  readonly #bytes: Uint8Array;
  #at = 0;
  #byte = 0;
  #unread = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  /** Whether all was read without a fault. Some writers put a restart marker after the last block too. */
  get finished(): boolean {
    const rest = this.#bytes.subarray(this.#at);
    return !this.failed && rest.every((byte, i) => byte === 0xff || (i > 0 && isRestart(byte)));
  }

  read(count: number): number {
    let value = 0;
    for (let i = 0; i < count; i++) value = (value << 1) | this.#bit();
    return value;
  }

  decode(table: HuffmanTable | undefined): number {
    // The codes of one length are consecutive numbers, and follow on from the shorter ones.
    for (let length = 0, offset = 0, index = 0; table && length < LONGEST_CODE; length++) {
      const count = table.counts[length];
      offset = (offset << 1) | this.#bit();
      if (offset < count) return table.values[index + offset];
      offset -= count;
      index += count;
    }
    this.failed = true;
    return 0;
  }

  /** Passes the rest of the byte, and the restart marker that must follow. */
  restart(): void {
    const start = this.#at;
    while (this.#bytes[this.#at] === 0xff) this.#at++;
    if (this.#at === start || !isRestart(this.#bytes[this.#at++])) this.failed = true;
    this.#unread = 0;
  }

  #bit(): number {
    if (this.#unread === 0) {
      const bytes = this.#bytes;
      if (this.#at >= bytes.length) this.failed = true;
      if (this.failed) return 0;
      this.#byte = bytes[this.#at++];
      this.#unread = 8;
      // A zero follows each byte of 255, to tell it from a marker.
      if (this.#byte === 0xff && bytes[this.#at++] !== 0) this.failed = true;
    }
    return (this.#byte >> --this.#unread) & 1;
  }
}
