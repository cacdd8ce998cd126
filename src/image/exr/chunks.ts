import { checkLimit } from '../../check/values.ts';
import { MIB } from '../../common/numbers.ts';
import type { Rect, Size } from '../../common/rect.ts';
import { type Bytes, damaged, truncated } from '../file.ts';
import { Cursor } from './cursor.ts';
import type { Header } from './header.ts';
import { unpackedBytesOf } from './layout.ts';

const MAX_CHUNKS = 2 ** 18;
const MAX_CHUNK_BYTES = 256 * MIB;

/** Its place counts from the corner of the data window. */
export interface Chunk extends Rect {
  readonly packed: Bytes;
}

/**
 * Finds the chunks of the full-size image, and checks that the file holds each. The table lists them
 * from the top left, before those of any mip levels. `size` is that of a whole chunk.
 */
export function findChunks(bytes: Bytes, header: Header, size: Size): Chunk[] {
  const { dataWindow, channels, tile } = header;
  const [columns, rows] = [dataWindow.width / size.width, dataWindow.height / size.height].map(
    Math.ceil,
  );
  checkLimit("The EXR file's number of chunks", columns * rows, MAX_CHUNKS, 'Save it in rows.');

  const [table, file] = [0, 1].map(() => new Cursor(bytes, () => truncated('EXR', bytes)));
  table.at = header.end;
  return Array.from({ length: columns * rows }, (_, index) => {
    const [column, row] = [index % columns, Math.floor(index / columns)];
    const [x, y] = [column * size.width, row * size.height];
    const width = Math.min(size.width, dataWindow.width - x);
    const height = Math.min(size.height, dataWindow.height - y);
    const unpackedBytes = unpackedBytesOf({ width, height, channels });
    checkLimit(
      "The size of the EXR file's chunks",
      unpackedBytes,
      MAX_CHUNK_BYTES,
      'Save fewer layers, or smaller tiles.',
    );

    file.at = table.uint64();
    // A tile starts with its column, its row and its two mip levels, and a chunk of rows with its top.
    const place = tile ? [column, row, 0, 0] : [dataWindow.y + y];
    if (place.some((number) => file.int32() !== number)) {
      throw damaged('EXR', `chunk ${index} is missing`);
    }
    return { x, y, width, height, packed: file.take(file.int32()) };
  });
}
