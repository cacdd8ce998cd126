// Decodes a PNG band by band, so that it needs little memory besides the result.

import { type Band, type Bytes, type DecodedBand, damaged, type Rgba, splitBand } from '../file.ts';
import { COMPONENT_PLACES } from '../texels.ts';
import { decodeLines } from './codec.ts';
import { isFilter } from './filter.ts';
import { type Header, rowBytesOf } from './header.ts';
import { Inflater } from './inflater.ts';
import { packRow } from './samples.ts';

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

/** Puts the last row of a decoded band in its first line, unfiltered, for the next band to refer to. */
async function carryOver(header: Header, lines: Uint8Array, rgba: Rgba): Promise<void> {
  const { width, samples, bitDepth, indexed } = header;
  const rowBytes = rowBytesOf(header);
  if (indexed || bitDepth < 8) {
    // Colours do not tell which bytes they came from. The same lines decoded as 8-bit grey do.
    const grey = { ...header, width: rowBytes, bitDepth: 8, indexed: false };
    return carryOver(grey, lines, await decodeLines(grey, [], lines));
  }
  const packing = {
    channels: 4,
    places: COMPONENT_PLACES[samples],
    full: 2 ** bitDepth - 1,
    bitDepth,
  };
  packRow(rgba.subarray(-width * 4), packing, lines.subarray(1, 1 + rowBytes));
}

async function* decodePass(
  file: Header,
  pass: Band,
  colours: readonly Bytes[],
  inflater: Inflater,
): AsyncGenerator<DecodedBand> {
  const { width } = pass;
  const lineBytes = 1 + rowBytesOf({ ...file, width });
  const bands = splitBand(pass);
  // The first line holds the row above the band, which at the top is zeros.
  const room = new Uint8Array((1 + bands[0].height) * lineBytes);
  for (const band of bands) {
    const header = { ...file, width, height: 1 + band.height };
    const lines = room.subarray(0, header.height * lineBytes);
    await inflater.fill(lines.subarray(lineBytes));
    for (let at = 0; at < lines.length; at += lineBytes) {
      if (!isFilter(lines[at])) throw damaged('PNG', `a row has the unknown filter ${lines[at]}`);
    }
    const rgba = await decodeLines(header, colours, lines);
    if (band !== bands.at(-1)) await carryOver(header, lines, rgba);
    yield { ...band, rgba: rgba.subarray(width * 4) };
  }
}

/** `colours` are the PLTE and tRNS chunks, and `data` what the IDAT chunks hold. */
export async function* decodeBands(
  header: Header,
  colours: readonly Bytes[],
  data: readonly Bytes[],
): AsyncGenerator<DecodedBand> {
  const inflater = new Inflater(data);
  try {
    for (const pass of passesOf(header)) {
      if (pass.width > 0 && pass.height > 0) yield* decodePass(header, pass, colours, inflater);
    }
  } finally {
    await inflater.close();
  }
}
