import { type Bytes, damaged, tagAt, viewOf } from '../file.ts';

const MAX_NAME_BYTES = 255;

export const badChunk = (): Error => damaged('EXR', 'its texels cannot be decompressed');

/** Reads one field after another, and throws `fault()` where one would pass the end. */
export class Cursor {
  at = 0;
  readonly #bytes: Bytes;
  readonly #fault: () => Error;

  constructor(bytes: Bytes, fault: () => Error = badChunk) {
    this.#bytes = bytes;
    this.#fault = fault;
  }

  get left(): number {
    return this.#bytes.length - this.at;
  }

  take(length: number): Bytes {
    if (length < 0 || length > this.left) throw this.#fault();
    this.at += length;
    return this.#bytes.subarray(this.at - length, this.at);
  }

  uint8(): number {
    return this.take(1)[0];
  }

  uint16(): number {
    return viewOf(this.take(2)).getUint16(0, true);
  }

  int32(): number {
    return viewOf(this.take(4)).getInt32(0, true);
  }

  uint64(): number {
    return Number(viewOf(this.take(8)).getBigUint64(0, true));
  }

  /** Text that ends with a zero. An empty name ends a list. */
  name(): string {
    const length = this.#bytes.indexOf(0, this.at) - this.at;
    if (length > MAX_NAME_BYTES) throw damaged('EXR', 'a name has no end');
    const name = tagAt(this.take(length), 0, length);
    this.at++;
    return name;
  }
}
