import { MIB } from '../../common/numbers.ts';
import type { Size } from '../../common/rect.ts';
import type { Texels } from '../../common/texels.ts';
import type { Bytes } from '../file.ts';
import type { Pause } from '../pace.ts';
import { writeChunk } from './chunks.ts';
import { filterRow } from './filter.ts';
import { type Header, rowBytesOf, writeHeader } from './header.ts';
import { type Packing, packRow } from './samples.ts';

/** A browser compresses on the caller's thread, so it gets a few milliseconds of work at a time. */
const PIECE_BYTES = MIB / 8;
const CHUNK_BYTES = MIB;

/** Makes IDAT chunks of a stream. Each is a Blob at once, so that the file is never held twice. */
async function collect(stream: ReadableStream<Bytes>): Promise<Blob[]> {
  const reader = stream.getReader();
  const chunks: Blob[] = [];
  const pieces: Bytes[] = [];
  for (let held = 0; ; ) {
    const { done, value } = await reader.read();
    if (value) {
      pieces.push(value);
      held += value.length;
    }
    if (held >= (done ? 1 : CHUNK_BYTES)) {
      chunks.push(new Blob([writeChunk('IDAT', pieces.splice(0))]));
      held = 0;
    }
    if (done) return chunks;
  }
}

/** Writes a PNG from rows of texels, keeping only the last row. */
export class PngWriter {
  readonly #header: Header;
  readonly #packing: Packing;
  readonly #deflate: WritableStreamDefaultWriter<Bytes>;
  readonly #chunks: Promise<Blob[]>;
  readonly #tags: readonly Bytes[];
  #above: Uint8Array;
  #row: Uint8Array;

  /** `tags` are whole chunks, to go before the texels. */
  constructor({ width, height }: Size, packing: Packing, tags: readonly Bytes[] = []) {
    this.#header = { width, height, bitDepth: packing.bitDepth, samples: packing.places.length };
    this.#packing = packing;
    this.#tags = tags;
    this.#above = new Uint8Array(rowBytesOf(this.#header));
    this.#row = this.#above.slice();
    const { readable, writable } = new CompressionStream('deflate');
    this.#deflate = writable.getWriter();
    this.#chunks = collect(readable);
  }

  /** Adds whole rows. */
  async write(texels: Texels, pause: Pause): Promise<void> {
    const rowLength = this.#header.width * this.#packing.channels;
    const pieceLength = Math.ceil(PIECE_BYTES / this.#row.length) * rowLength;
    for (let at = 0; at < texels.length; at += pieceLength) {
      await this.#deflate.write(this.#lines(texels.subarray(at, at + pieceLength), rowLength));
      await pause();
    }
  }

  async finish(): Promise<Blob> {
    const [chunks] = await Promise.all([this.#chunks, this.#deflate.close()]);
    const parts = [writeHeader(this.#header), ...this.#tags, ...chunks, writeChunk('IEND')];
    return new Blob(parts, { type: 'image/png' });
  }

  /** Frees the compressor of a file that will not be finished. */
  async abandon(): Promise<void> {
    await Promise.allSettled([this.#chunks, this.#deflate.close()]);
  }

  #lines(texels: Texels, rowLength: number): Bytes {
    const lineBytes = this.#row.length + 1;
    const texelBytes = this.#row.length / this.#header.width;
    const rows = texels.length / rowLength;
    const lines = new Uint8Array(rows * lineBytes);
    for (let y = 0; y < rows; y++) {
      packRow(texels.subarray(y * rowLength, (y + 1) * rowLength), this.#packing, this.#row);
      filterRow(this.#row, this.#above, texelBytes, lines.subarray(y * lineBytes));
      [this.#above, this.#row] = [this.#row, this.#above];
    }
    return lines;
  }
}
