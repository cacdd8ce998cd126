// The primitives of the log's format. All are little-endian.

const MAX_BITS = 256;

export class ByteWriter {
  #bytes = new Uint8Array(64);
  #length = 0;

  /** Seven bits a byte, lowest first; the top bit says that more follow. */
  count(value: number): void {
    let rest = value;
    for (; rest >= 128; rest = Math.floor(rest / 128))
      this.#room(1)[this.#length++] = 128 + (rest % 128);
    this.#room(1)[this.#length++] = rest;
  }

  /** A count of any length, from the places of its set bits in rising order. */
  bits(places: readonly number[]): void {
    const bytes = new Uint8Array(Math.floor((places.at(-1) ?? 0) / 7) + 1).fill(128, 0, -1);
    for (const place of places) bytes[Math.floor(place / 7)] |= 1 << (place % 7);
    this.raw(bytes);
  }

  raw({ buffer, byteOffset, byteLength }: ArrayBufferView): void {
    this.#room(byteLength).set(new Uint8Array(buffer, byteOffset, byteLength), this.#length);
    this.#length += byteLength;
  }

  finish(): Uint8Array<ArrayBuffer> {
    return this.#bytes.slice(0, this.#length);
  }

  #room(more: number): Uint8Array {
    if (this.#length + more > this.#bytes.length) {
      const larger = new Uint8Array(2 * (this.#length + more));
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    return this.#bytes;
  }
}

/** Reading past the end throws, so no length in the data can ask for more than the data holds. */
export class ByteReader<Buffer extends ArrayBufferLike = ArrayBufferLike> {
  readonly #bytes: Uint8Array<Buffer>;
  #at = 0;

  constructor(bytes: Uint8Array<Buffer>) {
    this.#bytes = bytes;
  }

  get left(): number {
    return this.#bytes.length - this.#at;
  }

  count(): number {
    for (let value = 0, unit = 1; unit <= 2 ** 28; unit *= 128) {
      const byte = this.#bytes[this.#skip(1)];
      value += (byte % 128) * unit;
      if (byte < 128) return value;
    }
    throw new RangeError('a number in it is too long');
  }

  /** The places of a count's set bits, in rising order. */
  bits(): number[] {
    const places: number[] = [];
    for (let first = 0, byte = 128; byte >= 128; first += 7) {
      if (first > MAX_BITS) throw new RangeError('a number in it is too long');
      byte = this.#bytes[this.#skip(1)];
      for (let bit = 0; bit < 7; bit++) if (byte & (1 << bit)) places.push(first + bit);
    }
    return places;
  }

  /** A copy, which is aligned for any typed array. */
  raw(length: number): ArrayBuffer {
    const start = this.#skip(length);
    return new Uint8Array(this.#bytes.subarray(start, start + length)).buffer;
  }

  /** A view of all that is left. */
  rest(): Uint8Array<Buffer> {
    return this.#bytes.subarray(this.#skip(this.left));
  }

  list<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.count(); left > 0; left--) items.push(read());
    return items;
  }

  #skip(length: number): number {
    if (length > this.left) throw new RangeError('it is cut short');
    this.#at += length;
    return this.#at - length;
  }
}
