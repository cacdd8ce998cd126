// Whole zlib streams, for data that is small enough to hold: a colour profile, or a chunk of an EXR.

import { type Bytes, join } from './file.ts';

/** A browser inflates each piece whole, at worst to a thousand times its size. */
const PIECE_BYTES = 2 ** 14;

/** No deflate stream holds more than so many times its own length. */
export const MAX_DEFLATE_RATIO = 1032;

async function pipe(
  bytes: Uint8Array,
  transform: CompressionStream,
  most: number,
): Promise<Bytes | undefined> {
  let at = 0;
  const input = new ReadableStream<BufferSource>({
    pull(controller): void {
      if (at < bytes.length) controller.enqueue(bytes.slice(at, at + PIECE_BYTES));
      else controller.close();
      at += PIECE_BYTES;
    },
  });
  const reader = input.pipeThrough(transform).getReader();
  const parts: Bytes[] = [];
  for (let length = 0; length <= most; ) {
    const { value } = await reader.read();
    if (!value) return join(parts);
    parts.push(value);
    length += value.length;
  }
  await reader.cancel();
  return undefined;
}

/** Gives nothing if the stream is damaged. It stops, and gives nothing too, once past `most` bytes. */
export const inflate = (bytes: Uint8Array, most: number): Promise<Bytes | undefined> =>
  pipe(bytes, new DecompressionStream('deflate'), most).catch(() => undefined);

export const deflate = (bytes: Uint8Array): Promise<Bytes> =>
  pipe(bytes, new CompressionStream('deflate'), Infinity) as Promise<Bytes>;
