// Tells a JPEG that lacks only its end marker from one that is cut. Browsers show both without an error,
// so this reads the Huffman codes of every block, and computes no texel (ITU-T T.81, annexes F and G).

import type { Size } from '../../common/rect.ts';
import { viewOf } from '../file.ts';
import type { Pause } from '../pace.ts';
import { Bits, type HuffmanTable, readTables } from './bits.ts';
import { isFrameHeader, MARKERS, type Segment } from './segments.ts';

const UNITS_BETWEEN_PAUSES = 4096;
const LAST_COEFFICIENT = 63;
/** Above any bit of a coefficient that a scan can stop at. */
const UNSENT = 16;

interface Component {
  readonly id: number;
  /** Its blocks in one minimum coded unit (MCU), across and down. */
  readonly across: number;
  readonly down: number;
  /** For each of a block's 64 coefficients, the lowest bit that the scans so far have sent. */
  readonly lowestBits: Uint8Array;
  /** A bit for each coefficient of each block, set once it is not zero. Only progressive files need it. */
  nonzero?: Uint8Array;
}

interface Frame extends Size {
  readonly progressive: boolean;
  readonly components: readonly Component[];
}

/** A scan sends coefficients `first` to `last`. One that is `refining` adds a bit to those sent before. */
interface Scan {
  readonly parts: readonly Part[];
  readonly first: number;
  readonly last: number;
  readonly refining: boolean;
  readonly lowestBit: number;
}

interface Part {
  readonly component: Component;
  readonly dc: HuffmanTable | undefined;
  readonly ac: HuffmanTable | undefined;
}

function frameOf({ marker, data }: Segment): Frame {
  const components = Array.from({ length: data[5] }, (_, i) => ({
    id: data[6 + 3 * i],
    across: data[7 + 3 * i] >> 4,
    down: data[7 + 3 * i] & 15,
    lowestBits: new Uint8Array(64).fill(UNSENT),
  }));
  const [height, width] = [viewOf(data).getUint16(1), viewOf(data).getUint16(3)];
  return { width, height, progressive: marker === MARKERS.progressiveFrame, components };
}

/** None if the header names a component that the frame lacks, or coefficients that a block does. */
function scanOf(
  data: Uint8Array,
  { components, progressive }: Frame,
  tables: ReadonlyMap<number, HuffmanTable>,
): Scan | undefined {
  const parts: Part[] = [];
  for (let at = 1; at < 1 + 2 * data[0]; at += 2) {
    const component = components.find(({ id }) => id === data[at]);
    if (!component) return undefined;
    const [dc, ac] = [data[at + 1] >> 4, 16 | (data[at + 1] & 15)].map((id) => tables.get(id));
    parts.push({ component, dc, ac });
  }
  const [first, last, bits] = progressive ? data.subarray(-3) : [0, LAST_COEFFICIENT, 0];
  if (parts.length === 0 || first > last || last > LAST_COEFFICIENT) return undefined;
  return { parts, first, last, refining: bits >> 4 > 0, lowestBit: bits & 15 };
}

/** Notes what a scan sends. One that sends nothing new is refused, which bounds the number of scans. */
function advance({ parts, first, last, lowestBit }: Scan): boolean {
  return parts.every(({ component: { lowestBits } }) => {
    const isNew = lowestBits.subarray(first, last + 1).every((bit) => bit > lowestBit);
    lowestBits.fill(lowestBit, first, last + 1);
    return isNew;
  });
}

/** A scan of several components goes by MCUs, and a scan of one by its blocks. */
function countUnits({ width, height, components }: Frame, { parts }: Scan): number {
  const along = (texels: number, axis: 'across' | 'down'): number => {
    const most = Math.max(...components.map((component) => component[axis]));
    return Math.ceil((texels * (parts.length > 1 ? 1 : parts[0].component[axis])) / (8 * most));
  };
  return along(width, 'across') * along(height, 'down');
}

/** Passes a block of a sequential scan, or the DC coefficient alone of a progressive one. */
function skipBlock(bits: Bits, { last, refining }: Scan, { dc, ac }: Part): void {
  bits.read(refining ? 1 : bits.decode(dc));
  for (let at = 1; at <= last; at++) {
    const code = bits.decode(ac);
    const [zeros, size] = [code >> 4, code & 15];
    if (size === 0 && zeros < 15) return;
    bits.read(size);
    at += zeros;
  }
}

/**
 * Passes a block's AC coefficients in a progressive scan. `run` is how many blocks from this one on have
 * no new coefficient; the result is the same for the next block.
 */
function skipBand(bits: Bits, scan: Scan, nonzero: Uint8Array, block: number, run: number): number {
  const { first, last, refining, parts } = scan;
  /** Passes so many zeros. A refining scan has a bit for each coefficient between them. */
  const skipZeros = (from: number, zeros: number): number => {
    if (!refining) return from + zeros;
    let at = from;
    for (let left = zeros; at <= last; at++) {
      if (nonzero[block * 8 + (at >> 3)] & (1 << (at & 7))) bits.read(1);
      else if (left-- === 0) break;
    }
    return at;
  };
  let [at, left] = [first, run];
  while (left === 0 && at <= last) {
    const code = bits.decode(parts[0].ac);
    const [zeros, size] = [code >> 4, code & 15];
    if (size === 0 && zeros < 15) {
      left = (1 << zeros) + bits.read(zeros);
    } else {
      bits.read(size);
      at = skipZeros(at, zeros);
      if (size > 0 && at <= last) nonzero[block * 8 + (at >> 3)] |= 1 << (at & 7);
      at++;
    }
  }
  skipZeros(at, 64);
  return Math.max(left - 1, 0);
}

/** Whether the bits are exactly those of the scan's blocks. `interval` is the units between restarts. */
async function isWholeScan(
  bits: Bits,
  frame: Frame,
  scan: Scan,
  interval: number,
  pause: Pause,
): Promise<boolean> {
  const { parts, first } = scan;
  const units = countUnits(frame, scan);
  const blocks = parts.flatMap((part): Part[] =>
    Array(parts.length > 1 ? part.component.across * part.component.down : 1).fill(part),
  );
  const { component } = parts[0];
  if (first > 0) component.nonzero ??= new Uint8Array(units * 8);
  const nonzero = first > 0 ? component.nonzero : undefined;
  for (let unit = 0, run = 0; unit < units && !bits.failed; unit++) {
    if (unit > 0 && interval > 0 && unit % interval === 0) {
      bits.restart();
      run = 0;
    }
    if (nonzero) run = skipBand(bits, scan, nonzero, unit, run);
    else for (const part of blocks) skipBlock(bits, scan, part);
    if (unit % UNITS_BETWEEN_PAUSES === 0) await pause();
  }
  // Bits to spare are no padding but a sign of damage: a download that stopped may be filled with zeros.
  return bits.finished;
}

/** Whether the scans hold every bit of every coefficient. */
export async function hasAllScans(segments: Iterable<Segment>, pause: Pause): Promise<boolean> {
  const tables = new Map<number, HuffmanTable>();
  let frame: Frame | undefined;
  let interval = 0;
  for (const segment of segments) {
    const { marker, data, coded } = segment;
    if (isFrameHeader(marker)) frame ??= frameOf(segment);
    if (marker === MARKERS.huffmanTables) readTables(data, tables);
    if (marker === MARKERS.restartInterval) interval = (data[0] << 8) | data[1];
    if (marker !== MARKERS.scan) continue;
    const scan = frame && scanOf(data, frame, tables);
    if (!frame || !scan || !advance(scan)) return false;
    if (!(await isWholeScan(new Bits(coded), frame, scan, interval, pause))) return false;
  }
  const components = frame?.components ?? [];
  return components.length > 0 && components.every(({ lowestBits }) => !lowestBits.some(Boolean));
}
