/** Reads bits, the highest of each byte first. Past the end they are zeros, so callers check `at`. */
export class BitReader {
  at = 0;
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  /** Up to 17 bits. */
  peek(count: number): number {
    const [bytes, first] = [this.#bytes, this.at >>> 3];
    const window = (bytes[first] << 16) | (bytes[first + 1] << 8) | bytes[first + 2];
    return (window >> (24 - (this.at & 7) - count)) & ((1 << count) - 1);
  }

  read(count: number): number {
    const value = this.peek(count);
    this.at += count;
    return value;
  }
}
