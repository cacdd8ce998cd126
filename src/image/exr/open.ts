// Reads OpenEXR. The library hdrify reads no tiles, misplaces the rows of a data window that is not at
// zero, and inflates with no bound, and the library exrs gives neither tags nor sample types. So this
// reader is our own.

import { MAX_PAGED_SIDE } from '../../common/limits.ts';
import {
  type Bytes,
  bytesOfTag,
  checkDeclaredSize,
  type DecodedBand,
  type OpenFile,
  unsupported,
} from '../file.ts';
import type { Pause } from '../pace.ts';
import { collectTags } from '../tags.ts';
import { decompressB44 } from './b44.ts';
import { decompressPxr24, decompressRle, decompressZip, splitRows } from './byte-streams.ts';
import { type Choice, chooseChannels } from './channels.ts';
import { type Chunk, findChunks } from './chunks.ts';
import { decompressDwa } from './dwa.ts';
import { HALF_VALUES } from './halves.ts';
import { readHeader } from './header.ts';
import {
  type Channel,
  type Decompress,
  GREY_NAME,
  HALF,
  TAG_TYPES,
  UINT,
  unpackedBytesOf,
} from './layout.ts';
import { decompressPiz } from './piz.ts';

const LIMIT = { side: MAX_PAGED_SIDE, square: 16384 };

/** By their numbers, each with the rows in one of its chunks. */
const COMPRESSIONS: readonly (readonly [Decompress, number])[] = [
  [splitRows, 1],
  [decompressRle, 1],
  [decompressZip, 1],
  [decompressZip, 16],
  [decompressPiz, 32],
  [decompressPxr24, 16],
  [decompressB44, 32],
  [decompressB44, 32],
  [decompressDwa, 32],
  [decompressDwa, 256],
];

function copyPlane({ buffer }: Bytes, { type }: Channel, rgba: Float32Array, place: number): void {
  const samples = new (type === HALF ? Uint16Array : type === UINT ? Uint32Array : Float32Array)(
    buffer,
  );
  for (let i = 0; i < samples.length; i++) {
    rgba[4 * i + place] = type === HALF ? HALF_VALUES[samples[i]] : samples[i];
  }
}

async function decodeChunk(
  { packed, ...rect }: Chunk,
  channels: readonly Channel[],
  choice: Choice,
  decompress: Decompress,
  pause: Pause,
): Promise<DecodedBand> {
  const shape = { ...rect, channels };
  // A chunk that compression would not have made smaller is stored as it is.
  const isPlain = packed.length === unpackedBytesOf(shape);
  const planes = await (isPlain ? splitRows : decompress)(packed, shape, pause);
  const rgba = new Float32Array(rect.width * rect.height * 4);
  for (let i = 3; i < rgba.length; i += 4) rgba[i] = 1;
  for (const [place, channel] of choice.rgba.entries()) {
    if (channel) copyPlane(planes[channels.indexOf(channel)], channel, rgba, place);
  }
  return { ...rect, stepX: 1, stepY: 1, rgba };
}

export const openExr: OpenFile = async (bytes, maxSide, pause) => {
  const header = readHeader(bytes);
  const { attributes, channels, compression, dataWindow, tile } = header;
  const { width, height } = dataWindow;
  checkDeclaredSize('EXR', dataWindow, LIMIT, maxSide);
  if (compression >= COMPRESSIONS.length) {
    throw unsupported('EXR', `compression number ${compression}`, 'Save it with ZIP.');
  }
  const [decompress, rows] = COMPRESSIONS[compression];
  const chunks = findChunks(bytes, header, tile ?? { width, height: rows });

  const choice = chooseChannels(channels);
  const records = [...attributes].filter(([name]) => Object.hasOwn(TAG_TYPES, name));
  if (choice.grey) records.push([GREY_NAME, bytesOfTag(choice.grey.name)]);
  const halfFloat = choice.rgba.every((channel) => !channel || channel.type === HALF);
  return {
    width,
    height,
    components: (choice.grey ? 1 : 3) + (choice.rgba[3] ? 1 : 0),
    bitDepth: 32,
    orientation: 1,
    tags: { type: 'exr', ...collectTags('exr', records), halfFloat },
    async *bands() {
      for (const chunk of chunks) yield decodeChunk(chunk, channels, choice, decompress, pause);
    },
  };
};
