// Decodes a PNG band by band, so that it needs little memory besides the result.

import { type Band, type Bytes, type DecodedBand, splitBand } from '../file.ts';
import type { ExpandRow } from './expand.ts';
import { unfilterRow } from './filter.ts';
import { type Header, rowBytesOf } from './header.ts';
import { Inflater } from './inflater.ts';

/** The first texel and the steps of each pass of an interlaced file. */
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** Each pass is stored as an image of its own. */
function passesOf(header: Header): Band[] {
  return (header.interlaced ? ADAM7 : [[0, 0, 1, 1]]).map(([x, y, stepX, stepY]) => {
    const width = Math.ceil((header.width - x) / stepX);
    const height = Math.ceil((header.height - y) / stepY);
    return { x, y, stepX, stepY, width, height };
  });
}

/** The bands of a pass share one array, so each is valid only until the next is asked for. */
async function* decodePass(
  header: Header,
  pass: Band,
  expandRow: ExpandRow,
  inflater: Inflater,
): AsyncGenerator<DecodedBand> {
  const rowBytes = rowBytesOf({ ...header, width: pass.width });
  const texelBytes = rowBytesOf({ ...header, width: 1 });
  const rowLength = pass.width * 4;
  const bands = splitBand(pass);
  const lines = new Uint8Array(bands[0].height * (1 + rowBytes));
  const rgba = new (header.bitDepth === 16 ? Uint16Array : Uint8Array)(bands[0].height * rowLength);
  let above = new Uint8Array(rowBytes);
  for (const band of bands) {
    await inflater.fill(lines.subarray(0, band.height * (1 + rowBytes)));
    for (let y = 0, at = 0; y < band.height; y++, at += 1 + rowBytes) {
      const row = lines.subarray(at + 1, at + 1 + rowBytes);
      unfilterRow(lines[at], row, above, texelBytes);
      expandRow(row, rgba.subarray(y * rowLength, (y + 1) * rowLength));
      above = row;
    }
    // The next band overwrites `lines`, and its first row is predicted from this one's last.
    above = above.slice();
    yield { ...band, rgba: rgba.subarray(0, band.height * rowLength) };
  }
}

/** `data` is what the IDAT chunks hold. */
export async function* decodeBands(
  header: Header,
  expandRow: ExpandRow,
  data: readonly Bytes[],
): AsyncGenerator<DecodedBand> {
  const inflater = new Inflater(data);
  try {
    for (const pass of passesOf(header)) {
      if (pass.width > 0 && pass.height > 0) yield* decodePass(header, pass, expandRow, inflater);
    }
  } finally {
    await inflater.close();
  }
}
