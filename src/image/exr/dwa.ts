// DWA sorts a chunk's channels by rules that the chunk lists. Colour is lossy (see dct.ts), alpha is runs
// of bytes, and any other channel is only deflated.

import { type Bytes, unsupported } from '../file.ts';
import { expandRuns, inflateExactly } from './byte-streams.ts';
import { badChunk, Cursor } from './cursor.ts';
import { type Coefficients, decodeDct } from './dct.ts';
import { HALF_VALUES } from './halves.ts';
import { decodeHuffman } from './huffman.ts';
import {
  type Channel,
  type ChunkShape,
  createPlanes,
  type Decompress,
  HALF,
  layerOf,
  roleOf,
  sampleBytesOf,
  unpackedBytesOf,
} from './layout.ts';
import { undoPredictor } from './predictor.ts';

const VERSION = 2;
const [DEFLATED, LOSSY, RUNS] = [0, 1, 2];

interface Rule {
  readonly scheme: number;
  /** 1 to 3 for red, green and blue, which are coded together. */
  readonly colour: number;
}

/** The last rule that fits each channel's role and type. */
function readRules(chunk: Cursor, channels: readonly Channel[]): Rule[] {
  const list = new Cursor(chunk.take(chunk.uint16() - 2));
  const rules = channels.map((): Rule => ({ scheme: DEFLATED, colour: 0 }));
  while (list.left > 0) {
    const [role, flags, type] = [list.name(), list.uint8(), list.uint8()];
    const fold = (name: string): string => (flags & 1 ? name.toLowerCase() : name);
    for (const [index, channel] of channels.entries()) {
      if (channel.type !== type || fold(roleOf(channel)) !== fold(role)) continue;
      rules[index] = { scheme: (flags >> 2) & 3, colour: flags >> 4 };
    }
  }
  return rules;
}

/** The indices of the lossy channels in the order of their data: each layer's RGB, then the lone ones. */
function lossyGroups(channels: readonly Channel[], rules: readonly Rule[]): number[][] {
  const lossy = [...rules.keys()].filter((index) => rules[index].scheme === LOSSY);
  const triples = [...new Set(channels.map(layerOf))]
    .map((layer) => lossy.filter((index) => layerOf(channels[index]) === layer))
    .map((layer) =>
      [1, 2, 3].flatMap((colour) => layer.find((it) => rules[it].colour === colour) ?? []),
    )
    .filter(({ length }) => length === 3);
  const grouped = new Set(triples.flat());
  return [...triples, ...lossy.filter((index) => !grouped.has(index)).map((index) => [index])];
}

interface Streams {
  readonly rules: readonly Rule[];
  readonly deflated: Cursor;
  readonly runs: Cursor;
  readonly coefficients: Coefficients;
}

async function readStreams(packed: Bytes, shape: ChunkShape): Promise<Streams> {
  const chunk = new Cursor(packed);
  const sizes = (count: number): number[] => Array.from({ length: count }, () => chunk.uint64());
  const [version, deflatedBytes] = sizes(2);
  const packedSizes = sizes(4);
  const [runBytes, expandedRunBytes, acCount, dcCount, acIsDeflated] = sizes(5);
  if (version !== VERSION)
    throw unsupported('EXR', `DWA compression of version ${version}`, 'Save it with ZIP.');
  // Blocks reach past the chunk's edges, and runs may take more room than their bytes.
  const most = 2 * unpackedBytesOf({ ...shape, width: shape.width + 7, height: shape.height + 7 });
  if (Math.max(deflatedBytes, runBytes, expandedRunBytes, 2 * acCount, 2 * dcCount) > most)
    throw badChunk();

  const rules = readRules(chunk, shape.channels);
  const [deflated, ac, dc, runs] = packedSizes.map((size) => chunk.take(size));
  return {
    rules,
    deflated: new Cursor(await inflateExactly(deflated, deflatedBytes)),
    runs: new Cursor(expandRuns(await inflateExactly(runs, runBytes), expandedRunBytes)),
    coefficients: {
      dc: new Uint16Array(undoPredictor(await inflateExactly(dc, 2 * dcCount)).buffer),
      ac: acIsDeflated
        ? new Uint16Array((await inflateExactly(ac, 2 * acCount)).buffer)
        : decodeHuffman(ac, acCount),
      acRead: 0,
    },
  };
}

/** Runs hold the first bytes of all samples, then all the second bytes, and so on. */
function weave(runs: Cursor, plane: Bytes, sampleBytes: number): void {
  for (let byte = 0; byte < sampleBytes; byte++) {
    const bytes = runs.take(plane.length / sampleBytes);
    for (let i = 0; i < bytes.length; i++) plane[i * sampleBytes + byte] = bytes[i];
  }
}

export const decompressDwa: Decompress = async (packed, shape, pause) => {
  const { channels } = shape;
  const { rules, deflated, runs, coefficients } = await readStreams(packed, shape);
  const planes = createPlanes(shape);
  for (const [index, plane] of planes.entries()) {
    const { scheme } = rules[index];
    if (scheme === RUNS) weave(runs, plane, sampleBytesOf(channels[index]));
    else if (scheme !== LOSSY) plane.set(deflated.take(plane.length));
  }
  for (const group of lossyGroups(channels, rules)) {
    const curved = group.length === 3 || !channels[group[0]].perceptual;
    const decoded = await decodeDct(coefficients, shape, group.length, curved, pause);
    for (const [place, index] of group.entries()) {
      const [halves, { buffer }] = [decoded[place], planes[index]];
      if (channels[index].type === HALF) new Uint16Array(buffer).set(halves);
      else new Float32Array(buffer).set(new Float32Array(halves).map((bits) => HALF_VALUES[bits]));
    }
  }
  return planes;
};
