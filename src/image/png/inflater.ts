import { type Bytes, damaged } from '../file.ts';

/** A browser inflates each piece whole, at worst to a thousand times its size. */
const PIECE_BYTES = 2 ** 14;

/**
 * Padding after the stream makes a browser drop what it has inflated but not yet handed over. So the
 * tail goes in crumbs, and the last row is out before the padding is in.
 */
const TAIL_BYTES = 1024;
const CRUMB_BYTES = 32;

function* piecesOf(parts: readonly Bytes[]): Generator<Bytes, void> {
  let body = parts.reduce((sum, { length }) => sum + length, 0) - TAIL_BYTES;
  for (const part of parts) {
    for (let at = 0; at < part.length; ) {
      const piece = part.subarray(at, at + (body > 0 ? Math.min(body, PIECE_BYTES) : CRUMB_BYTES));
      at += piece.length;
      body -= piece.length;
      yield piece;
    }
  }
}

/** Inflates a zlib stream as far as it is read, so data past the declared size costs nothing. */
export class Inflater {
  readonly #reader: ReadableStreamDefaultReader<Bytes>;
  #unread: Uint8Array = new Uint8Array();

  constructor(parts: readonly Bytes[]) {
    const pieces = piecesOf(parts);
    const compressed = new ReadableStream<BufferSource>({
      pull(controller): void {
        const { value } = pieces.next();
        if (value) controller.enqueue(value);
        else controller.close();
      },
    });
    this.#reader = compressed.pipeThrough(new DecompressionStream('deflate')).getReader();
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

  /** A fault in what was never read does not matter. */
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
