// Picks out what a PNG's texels depend on. As in browsers, a damaged chunk is an error if the image
// cannot do without it, and is ignored otherwise.

import { MAX_PAGED_SIDE } from '../../common/limits.ts';
import { orientationIn } from '../exif.ts';
import { type Bytes, checkDeclaredSize, damaged, type ImageFile } from '../file.ts';
import type { Pause } from '../pace.ts';
import { decodeBands } from './bands.ts';
import { type Chunk, isIntact, readChunks, writeChunk } from './chunks.ts';
import { type Header, readHeader, rowBytesOf } from './header.ts';

const LIMIT = { side: MAX_PAGED_SIDE, square: 32768 };
/** No deflate stream holds more than so many times its own length. */
const MAX_DEFLATE_RATIO = 1032;

const CRITICAL = ['IHDR', 'PLTE', 'IDAT'];
const ANCILLARY = ['tRNS', 'eXIf'];

async function usefulChunks(bytes: Bytes, pause: Pause): Promise<Chunk[]> {
  // All are found before any is summed, so that a truncated file is refused at once.
  const found = [...readChunks(bytes)];
  const useful: Chunk[] = [];
  for (const chunk of found) {
    const critical = CRITICAL.includes(chunk.type);
    if (!critical && !ANCILLARY.includes(chunk.type)) continue;
    if (await isIntact(chunk, pause)) useful.push(chunk);
    else if (critical) throw damaged('PNG', `a chunk of type ${chunk.type} fails its checksum`);
  }
  return useful;
}

/** A colour for every index. Those that the file leaves out are black. */
function fullPalette({ bitDepth }: Header, given: Bytes | undefined): Bytes {
  if (!given?.length) throw damaged('PNG', 'its palette is missing');
  const palette = new Uint8Array(3 << bitDepth);
  palette.set(given.subarray(0, palette.length));
  return palette;
}

/** An alpha for each of the first colours of a palette, or the one grey or RGB that is transparent. */
function validTransparency(header: Header, given: Bytes | undefined): Bytes | undefined {
  if (!given?.length) return undefined;
  if (header.indexed) return given.subarray(0, 1 << header.bitDepth);
  return header.samples % 2 === 1 && given.length === header.samples * 2 ? given : undefined;
}

export async function openPng(bytes: Bytes, maxSide: number, pause: Pause): Promise<ImageFile> {
  const [first] = readChunks(bytes);
  const header = readHeader(first);
  checkDeclaredSize('PNG', header, LIMIT, maxSide);

  const chunks = await usefulChunks(bytes, pause);
  const all = (wanted: string): Bytes[] =>
    chunks.filter(({ type }) => type === wanted).map(({ data }) => data);
  const data = all('IDAT');
  const dataBytes = data.reduce((sum, { length }) => sum + length, 0);
  if (dataBytes * MAX_DEFLATE_RATIO < rowBytesOf(header) * header.height) {
    throw damaged('PNG', 'it has fewer texels than it declares');
  }

  const transparency = validTransparency(header, all('tRNS')[0]);
  const colours = header.indexed ? [writeChunk('PLTE', [fullPalette(header, all('PLTE')[0])])] : [];
  if (transparency) colours.push(writeChunk('tRNS', [transparency]));
  return {
    width: header.width,
    height: header.height,
    components: (header.indexed ? 3 : header.samples) + (transparency ? 1 : 0),
    bitDepth: header.bitDepth === 16 ? 16 : 8,
    orientation: orientationIn(all('eXIf')[0]),
    bands: () => decodeBands(header, colours, data),
  };
}
