// A JPEG is a row of segments, each a byte of 255, a marker and, for most markers, a length and data.

import { type Bytes, join, viewOf } from '../file.ts';

export const MARKERS = {
  progressiveFrame: 0xc2,
  huffmanTables: 0xc4,
  end: 0xd9,
  scan: 0xda,
  restartInterval: 0xdd,
  jfif: 0xe0,
  exif: 0xe1,
  iccProfile: 0xe2,
} as const;

export interface Segment {
  readonly marker: number;
  readonly data: Uint8Array;
  /** What lies between its data and the next segment: after a scan's header, the compressed blocks. */
  readonly coded: Uint8Array;
}

export function writeSegment(marker: number, ...parts: Uint8Array[]): Bytes {
  const segment = join([Uint8Array.of(0xff, marker, 0, 0), ...parts]);
  viewOf(segment).setUint16(2, segment.length - 2);
  return segment;
}

/** Three markers in the range of the frame headers are tables. */
export const isFrameHeader = (marker: number): boolean =>
  marker >> 4 === 0xc && ![MARKERS.huffmanTables, 0xc8, 0xcc].includes(marker);

export const isRestart = (marker: number): boolean => marker >> 3 === 0xd0 >> 3;

/** The others are padding, restarts, the file's start, or a byte of 255 in the compressed data. */
const startsSegment = (marker: number): boolean =>
  marker >= 0xc0 && marker < 0xff && (marker < 0xd0 || marker >= MARKERS.end);

function nextSegment(bytes: Uint8Array, from: number): number {
  let at = bytes.indexOf(0xff, from);
  while (at >= 0 && !startsSegment(bytes[at + 1])) at = bytes.indexOf(0xff, at + 1);
  return at < 0 ? bytes.length : at;
}

/**
 * The whole segments, up to and with the end marker. Their data is passed over, so that the end of a
 * thumbnail is not taken for the image's.
 */
export function* segmentsOf(bytes: Uint8Array): Generator<Segment> {
  const view = viewOf(bytes);
  const none = bytes.subarray(0, 0);
  let at = nextSegment(bytes, 0);
  while (bytes[at + 1] !== MARKERS.end) {
    if (at + 4 > bytes.length) return;
    const end = at + 2 + view.getUint16(at + 2);
    if (end > bytes.length) return;
    const next = nextSegment(bytes, end);
    const [data, coded] = [bytes.subarray(at + 4, end), bytes.subarray(end, next)];
    yield { marker: bytes[at + 1], data, coded };
    at = next;
  }
  yield { marker: MARKERS.end, data: none, coded: none };
}
