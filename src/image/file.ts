// What the readers of all file types have in common.

import { PatchError } from '../common/errors.ts';
import { bands, type Rect, type Size } from '../common/rect.ts';

export type Bytes = Uint8Array<ArrayBuffer>;

/** RGBA texels, not premultiplied, in 8 or 16 bits. */
export type Rgba = Uint8Array | Uint16Array;

/** Rows of a file. Those of an interlaced PNG hold every so many texels of every so many rows. */
export interface Band extends Rect {
  readonly stepX: number;
  readonly stepY: number;
}

export interface DecodedBand extends Band {
  readonly rgba: Rgba;
}

/**
 * A file whose structure and size have been checked. Its size is as stored, before its orientation
 * is applied.
 */
export interface ImageFile extends Size {
  readonly components: number;
  readonly bitDepth: 8 | 16;
  /** As EXIF numbers it, 1 to 8. */
  readonly orientation: number;
  bands(): AsyncIterable<DecodedBand>;
  close?(): void;
}

/** A band of this many texels decodes in about a frame. */
const BAND_TEXELS = 2 ** 19;

export const splitBand = (band: Band): Band[] =>
  bands(band, band.width, BAND_TEXELS).map(({ y, height }) => ({
    ...band,
    y: band.y + (y - band.y) * band.stepY,
    height,
  }));

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** A character for each byte, as file types spell their tags. */
export const tagAt = (bytes: Uint8Array, start: number, length = 4): string =>
  String.fromCharCode(...bytes.subarray(start, start + length));

export function damaged(kind: string, fault: string, cause?: unknown): PatchError {
  const message = `The ${kind} file is damaged: ${fault}. Save or download it again.`;
  return new PatchError('bad-image', message, { cause });
}

export function truncated(kind: string, { length }: Uint8Array): PatchError {
  const message = `The ${kind} file is truncated: it ends early, after ${length} bytes. Save or download it again.`;
  return new PatchError('bad-image', message);
}

/** Refuses a side longer than `side` or the caller's `maxSide`, and more texels than a square of `square` a side. */
export function checkDeclaredSize(
  kind: string,
  { width, height }: Size,
  { side, square }: { side: number; square: number },
  maxSide: number,
): void {
  const size = `${width} × ${height} texels`;
  if (width === 0 || height === 0) throw damaged(kind, `it declares ${size}`);
  const longest = Math.min(side, maxSide);
  if (Math.max(width, height) <= longest && width * height <= square ** 2) return;
  const limit = `${longest} a side${longest > square ? ` and ${square}² in all` : ''}`;
  const message = `The ${kind} file declares ${size}; the limit is ${limit}. Scale it down or split it.`;
  throw new PatchError('limit', message);
}
