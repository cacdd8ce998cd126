// Inflates the zlib stream of a PNG's IDAT chunks. Its Adler-32 sum is never read: the chunks' CRCs cover
// the same data, and a DecompressionStream that finds a wrong sum drops some of its output, so that
// the answer would depend on the file's size.

import { type Bytes, damaged, join, totalLength } from '../file.ts';

const ZLIB_HEADER_BYTES = 2;
const ADLER_BYTES = 4;

/** A browser inflates each piece whole, at worst to a thousand times its size. */
const PIECE_BYTES = 2 ** 14;

/**
 * Padding after the stream makes a browser drop what it has inflated but not yet handed over. So the
 * tail is written in small pieces, and the last row is read before the padding is reached.
 */
const TAIL_BYTES = 1024;
const TAIL_PIECE_BYTES = 32;

/** The bytes from `start` to `end` of the parts, as if they were joined. */
function* piecesOf(parts: readonly Bytes[], start: number, end: number): Generator<Bytes, void> {
  let [at, offset] = [start, 0];
  for (const part of parts) {
    while (at < Math.min(offset + part.length, end)) {
      const beforeTail = end - TAIL_BYTES - at;
      const size = beforeTail > 0 ? Math.min(beforeTail, PIECE_BYTES) : TAIL_PIECE_BYTES;
      const piece = part.subarray(at - offset, Math.min(at + size, end) - offset);
      at += piece.length;
      yield piece;
    }
    offset += part.length;
  }
}

/** Deflate with a window of at most 32 KiB, no preset dictionary, and right check bits (RFC 1950). */
const isZlibHeader = ([method, flags]: Uint8Array): boolean =>
  (method & 0x8f) === 8 && (flags & 0x20) === 0 && (method * 256 + flags) % 31 === 0;

/** Inflates only as far as it is read, so data past the declared size costs nothing. */
export class Inflater {
  readonly #reader: ReadableStreamDefaultReader<Bytes>;
  #unread: Uint8Array = new Uint8Array();

  constructor(parts: readonly Bytes[]) {
    if (!isZlibHeader(join([...piecesOf(parts, 0, ZLIB_HEADER_BYTES)]))) {
      throw damaged('PNG', 'its texels cannot be decompressed');
    }
    const pieces = piecesOf(parts, ZLIB_HEADER_BYTES, totalLength(parts) - ADLER_BYTES);
    const compressed = new ReadableStream<BufferSource>({
      pull(controller): void {
        const { value } = pieces.next();
        if (value) controller.enqueue(value);
        else controller.close();
      },
    });
    this.#reader = compressed.pipeThrough(new DecompressionStream('deflate-raw')).getReader();
  }

  async fill(target: Uint8Array): Promise<void> {
    for (let at = 0; at < target.length; ) {
      if (this.#unread.length === 0) this.#unread = await this.#next();
      const taken = this.#unread.subarray(0, target.length - at);
      target.set(taken, at);
      at += taken.length;
      this.#unread = this.#unread.subarray(taken.length);
    }
  }

  /** Never rejects, since a fault after the last row changes no texel. */
  async close(): Promise<void> {
    await Promise.allSettled([this.#reader.cancel()]);
  }

  async #next(): Promise<Bytes> {
    const { value } = await this.#reader.read().catch((cause) => {
      throw damaged('PNG', 'its texels cannot be decompressed', cause);
    });
    if (!value) throw damaged('PNG', 'it has fewer texels than it declares');
    return value;
  }
}
