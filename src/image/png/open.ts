// Picks out what a PNG's texels depend on. As in browsers, a damaged chunk is an error if the image
// cannot do without it, and is ignored otherwise.

import { MAX_PAGED_SIDE } from '../../common/limits.ts';
import { orientationIn } from '../exif.ts';
import { type Bytes, checkDeclaredSize, damaged, type ImageFile, totalLength } from '../file.ts';
import type { Pause } from '../pace.ts';
import { MAX_DEFLATE_RATIO } from '../zlib.ts';
import { decodeBands } from './bands.ts';
import { type Chunk, isIntact, readChunks } from './chunks.ts';
import { rowExpander } from './expand.ts';
import { type Header, readHeader, rowBytesOf } from './header.ts';
import { readTags, TAG_CHUNKS } from './tags.ts';

const LIMIT = { side: MAX_PAGED_SIDE, square: 32768 };

const CRITICAL = ['IHDR', 'PLTE', 'IDAT'];
const ANCILLARY = ['tRNS', 'eXIf', ...TAG_CHUNKS];

async function usefulChunks(bytes: Bytes, pause: Pause): Promise<Chunk[]> {
  // All chunks are found before any CRC is computed, so that a truncated file is refused at once.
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

/** An alpha for each of the first colours of a palette, or the one grey or RGB that is transparent. */
function validTransparency(header: Header, given: Bytes | undefined): Bytes | undefined {
  if (!given?.length) return undefined;
  if (header.indexed) return given;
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
  if (totalLength(data) * MAX_DEFLATE_RATIO < rowBytesOf(header) * header.height) {
    throw damaged('PNG', 'it has fewer texels than it declares');
  }

  const transparency = validTransparency(header, all('tRNS')[0]);
  const palette = header.indexed ? all('PLTE')[0] : undefined;
  if (header.indexed && !palette?.length) throw damaged('PNG', 'its palette is missing');
  return {
    width: header.width,
    height: header.height,
    components: (header.indexed ? 3 : header.samples) + (transparency ? 1 : 0),
    bitDepth: header.bitDepth === 16 ? 16 : 8,
    orientation: orientationIn(all('eXIf')[0]),
    tags: await readTags(chunks),
    bands: () => decodeBands(header, rowExpander(header, { palette, transparency }), data),
  };
}
