import type { Size } from '../../common/rect.ts';
import { type Bytes, bytesOfTag, tagAt } from '../file.ts';
import type { TagsToWrite } from '../tags.ts';
import { type CreateWriter, inStrips, stripRows } from '../writer.ts';
import { canPack, EXPONENT_BIAS, FORMAT, PACKED_MARK, RUN, TAG_NAMES } from './layout.ts';

const MAX_VALUE = 255 * 2 ** (255 - EXPONENT_BIAS);
/** A shorter run saves nothing over the bytes themselves. */
const MIN_RUN = 3;

function writeHeader({ width, height }: Size, { records }: TagsToWrite): Bytes {
  const tags = TAG_NAMES.flatMap((name) => {
    const record = records[name];
    return record
      ? tagAt(record, 0, record.length)
          .split('\n')
          .map((value) => `${name}=${value}\n`)
      : [];
  });
  return bytesOfTag(`#?RADIANCE\n${tags.join('')}FORMAT=${FORMAT}\n\n-Y ${height} +X ${width}\n`);
}

/** The format has no negative values and no NaN, so those become 0. */
const clamp = (value: number): number => (value > 0 ? Math.min(value, MAX_VALUE) : 0);

/** Rounds to nearest, with the exponent that makes the largest mantissa 128 to 255. */
function toRgbe(rgba: Float32Array): Bytes {
  const rgbe = new Uint8Array(rgba.length);
  for (let i = 0; i < rgba.length; i += 4) {
    const largest = Math.max(clamp(rgba[i]), clamp(rgba[i + 1]), clamp(rgba[i + 2]));
    const exponent = Math.floor(Math.log2(largest / 255.5)) + 1 + EXPONENT_BIAS;
    if (exponent < 1) continue;
    const scale = 2 ** (EXPONENT_BIAS - exponent);
    for (let at = i; at < i + 3; at++) rgbe[at] = Math.min(clamp(rgba[at]) * scale + 0.5, 255);
    rgbe[i + 3] = exponent;
  }
  return rgbe;
}

/** Writes one of the four planes of a row at `start`, and gives where it ends. */
function packPlane(row: Uint8Array, plane: number, packed: Uint8Array, start: number): number {
  const width = row.length / 4;
  const byteAt = (x: number): number => row[4 * x + plane];
  const runAt = (x: number, most: number): number => {
    let end = x + 1;
    while (end < width && end - x < most && byteAt(end) === byteAt(x)) end++;
    return end - x;
  };
  let at = start;
  for (let x = 0; x < width; ) {
    const run = runAt(x, 255 - RUN);
    if (run >= MIN_RUN) {
      packed[at++] = RUN + run;
      packed[at++] = byteAt(x);
      x += run;
      continue;
    }
    const countAt = at++;
    do packed[at++] = byteAt(x++);
    while (x < width && at - countAt <= RUN && runAt(x, MIN_RUN) < MIN_RUN);
    packed[countAt] = at - countAt - 1;
  }
  return at;
}

function packRows(rgbe: Bytes, width: number): Bytes {
  const packed = new Uint8Array(2 * rgbe.length);
  let at = 0;
  for (let start = 0; start < rgbe.length; start += 4 * width) {
    packed.set([PACKED_MARK, PACKED_MARK, width >> 8, width], at);
    at += 4;
    const row = rgbe.subarray(start, start + 4 * width);
    for (let plane = 0; plane < 4; plane++) at = packPlane(row, plane, packed, at);
  }
  return packed.subarray(0, at);
}

export const createHdrWriter: CreateWriter = (settings) => {
  const { size, tags } = settings;
  const parts: BlobPart[] = [writeHeader(size, tags)];
  return {
    write: inStrips(settings, Float32Array, stripRows(size), (rgba) => {
      const rgbe = toRgbe(rgba);
      parts.push(new Blob([canPack(size.width) ? packRows(rgbe, size.width) : rgbe]));
    }),
    finish: () => new Blob(parts, { type: 'image/vnd.radiance' }),
  };
};
