// Reads Radiance HDR. The loaders of hdrify and three.js scale mantissas by 1/255 where the format has
// 1/256, so their values are too bright, and this reader is our own.

import { MAX_PAGED_SIDE } from '../../common/limits.ts';
import type { Size } from '../../common/rect.ts';
import {
  type Bytes,
  bandsOf,
  bytesOfTag,
  checkDeclaredSize,
  type DecodedBand,
  damaged,
  type OpenFile,
  tagAt,
  truncated,
  unsupported,
} from '../file.ts';
import { collectTags } from '../tags.ts';
import { canPack, EXPONENT_BIAS, FORMAT, PACKED_MARK, RUN, TAG_NAMES } from './layout.ts';

const LIMIT = { side: MAX_PAGED_SIDE, square: 16384 };
const MAX_HEADER_BYTES = 2 ** 15;

/** The axes that a size line may name, in the order of the EXIF orientations from 1. */
const AXES = ['-Y+X', '-Y-X', '+Y-X', '+Y+X', '+X-Y', '-X-Y', '-X+Y', '+X+Y'];

/** What a mantissa is worth at each exponent. An exponent of 0 is black. */
const STEPS = /* @__PURE__ */ new Float64Array(256).map((_, exponent) =>
  exponent ? 2 ** (exponent - EXPONENT_BIAS) : 0,
);

interface Header extends Size {
  readonly orientation: number;
  readonly lines: readonly string[];
  readonly end: number;
}

function readHeader(bytes: Bytes): Header {
  const text = tagAt(bytes, 0, MAX_HEADER_BYTES);
  const found = /\n\r?\n([^\n]*)\n/.exec(text);
  if (!found && bytes.length <= MAX_HEADER_BYTES) throw truncated('HDR', bytes);
  if (!found) throw damaged('HDR', `its header does not end within ${MAX_HEADER_BYTES} bytes`);
  const [, slow, height, fast, width] =
    /^([-+][XY]) +(\d+) +([-+][XY]) +(\d+)\s*$/.exec(found[1]) ?? [];
  const orientation = AXES.indexOf(slow + fast) + 1;
  if (orientation === 0) throw damaged('HDR', 'it declares no size');
  return {
    width: Number(width),
    height: Number(height),
    orientation,
    lines: text
      .slice(0, found.index)
      .split('\n')
      .map((line) => line.trim()),
    end: found.index + found[0].length,
  };
}

/** Fills `rgbe` from the four planes that start at `start`, and gives where they end. */
function readPackedRow(bytes: Bytes, start: number, rgbe: Uint8Array): number {
  let at = start;
  for (let plane = 0; plane < 4; plane++) {
    for (let to = plane; to < rgbe.length; ) {
      const isRun = bytes[at] > RUN;
      const count = bytes[at++] - (isRun ? RUN : 0);
      if (!(at + (isRun ? 1 : count) <= bytes.length)) throw truncated('HDR', bytes);
      const end = to + 4 * count;
      if (count === 0 || end > rgbe.length + plane)
        throw damaged('HDR', 'a run does not fit its row');
      for (; to < end; to += 4) rgbe[to] = bytes[isRun ? at : at++];
      if (isRun) at++;
    }
  }
  return at;
}

/**
 * As `readPackedRow`, for whole texels. In old files three mantissas of 1 repeat the texel before, and
 * several such marks in a row are the bytes of one count, the lowest first.
 */
function readFlatRow(bytes: Bytes, start: number, rgbe: Uint8Array): number {
  let at = start;
  for (let to = 0, weight = 1; to < rgbe.length; at += 4) {
    if (at + 4 > bytes.length) throw truncated('HDR', bytes);
    const isRun = to > 0 && bytes[at] === 1 && bytes[at + 1] === 1 && bytes[at + 2] === 1;
    const end = to + 4 * (isRun ? bytes[at + 3] * weight : 1);
    if (!(end <= rgbe.length)) throw damaged('HDR', 'a run does not fit its row');
    for (; to < end; to++) rgbe[to] = isRun ? rgbe[to - 4] : bytes[at + (to & 3)];
    weight = isRun ? weight * 256 : 1;
  }
  return at;
}

function readRow(bytes: Bytes, at: number, rgbe: Uint8Array): number {
  const width = rgbe.length / 4;
  const [first, second, high, low] = bytes.subarray(at, at + 4);
  const marked = first === PACKED_MARK && second === PACKED_MARK && high < 0x80;
  if (!canPack(width) || !marked || low === undefined) return readFlatRow(bytes, at, rgbe);
  if (high * 256 + low !== width) throw damaged('HDR', 'a row has the wrong length');
  return readPackedRow(bytes, at + 4, rgbe);
}

/** The bands share one array. */
function* decodeBands(bytes: Bytes, header: Header): Generator<DecodedBand> {
  const bands = bandsOf(header);
  const rgbe = new Uint8Array(header.width * 4);
  const room = new Float32Array(rgbe.length * bands[0].height);
  let at = header.end;
  for (const band of bands) {
    const rgba = room.subarray(0, rgbe.length * band.height);
    for (let to = 0; to < rgba.length; ) {
      at = readRow(bytes, at, rgbe);
      for (let from = 0; from < rgbe.length; from += 4) {
        const step = STEPS[rgbe[from + 3]];
        for (let colour = 0; colour < 3; colour++) rgba[to++] = rgbe[from + colour] * step;
        rgba[to++] = 1;
      }
    }
    yield { ...band, rgba };
  }
}

export const openHdr: OpenFile = async (bytes, maxSide) => {
  const header = readHeader(bytes);
  const { width, height, orientation, lines } = header;
  checkDeclaredSize('HDR', header, LIMIT, maxSide);
  const valuesOf = (name: string): string[] =>
    lines.filter((line) => line.startsWith(`${name}=`)).map((line) => line.slice(name.length + 1));
  const [format = FORMAT] = valuesOf('FORMAT');
  if (format.trim() !== FORMAT) {
    throw unsupported(
      'HDR',
      `the format ${JSON.stringify(format.slice(0, 40))}`,
      'Save it as RGB.',
    );
  }
  if (header.end + 4 * height > bytes.length) throw truncated('HDR', bytes);
  // A name may come on several lines, whose values multiply. A record has one value on each line.
  const records = TAG_NAMES.map((name) => [name, bytesOfTag(valuesOf(name).join('\n'))] as const);
  return {
    width,
    height,
    components: 3,
    bitDepth: 32,
    orientation,
    tags: collectTags(
      'hdr',
      records.filter(([, { length }]) => length > 0),
    ) ?? { type: 'hdr' },
    bands: () => decodeBands(bytes, header),
  };
};
