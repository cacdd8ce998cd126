// What the readers of all file types have in common.

import { PatchError } from '../common/errors.ts';
import { bands, type Rect, type Size, whole } from '../common/rect.ts';
import type { Pause } from './pace.ts';
import type { FileTags } from './tags.ts';

export type Bytes = Uint8Array<ArrayBuffer>;

/** RGBA texels, not premultiplied, in 8 or 16 bits or as floats. */
export type Rgba = Uint8Array | Uint16Array | Float32Array;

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
  /** Of the samples in its bands. Those of 32 bits are floats. */
  readonly bitDepth: 8 | 16 | 32;
  /** As EXIF numbers it, 1 to 8. */
  readonly orientation: number;
  readonly tags?: FileTags | undefined;
  bands(): AsyncIterable<DecodedBand> | Iterable<DecodedBand>;
  close?(): void;
}

/** Each file type has one of these. It refuses a side longer than `maxSide` before it decodes anything. */
export type OpenFile = (
  bytes: Bytes,
  maxSide: number,
  pause: Pause,
  signal: AbortSignal | undefined,
) => Promise<ImageFile>;

/** The longest side, and the side of the largest square. */
export interface SizeLimit {
  readonly side: number;
  readonly square: number;
}

/** A band of this many texels decodes in about a frame. */
const BAND_TEXELS = 2 ** 19;

export const splitBand = (band: Band): Band[] =>
  bands(band, band.width, BAND_TEXELS).map(({ y, height }) => ({
    ...band,
    y: band.y + (y - band.y) * band.stepY,
    height,
  }));

export const bandsOf = (size: Size): Band[] => splitBand({ ...whole(size), stepX: 1, stepY: 1 });

/** The bands of an image that a codec has decoded whole. */
export const splitDecoded = (size: Size, rgba: Uint8Array): DecodedBand[] =>
  bandsOf(size).map((band) => ({
    ...band,
    rgba: rgba.subarray(band.y * band.width * 4, (band.y + band.height) * band.width * 4),
  }));

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** A character for each byte, as file types spell their tags. */
export const tagAt = (bytes: Uint8Array, start: number, length = 4): string =>
  String.fromCharCode(...bytes.subarray(start, start + length));

export const bytesOfTag = (tag: string): Bytes =>
  Uint8Array.from(tag, (character) => character.charCodeAt(0));

export const totalLength = (parts: readonly Uint8Array[]): number =>
  parts.reduce((sum, { length }) => sum + length, 0);

export function join(parts: readonly Uint8Array[]): Bytes {
  const joined = new Uint8Array(totalLength(parts));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

export function unsupported(kind: string, feature: string, remedy: string): PatchError {
  const message = `The ${kind} file has ${feature}, which is not supported. ${remedy}`;
  return new PatchError('bad-image', message);
}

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
  { side, square }: SizeLimit,
  maxSide: number,
): void {
  const size = `${width} × ${height} texels`;
  if (width <= 0 || height <= 0) throw damaged(kind, `it declares ${size}`);
  const longest = Math.min(side, maxSide);
  if (Math.max(width, height) <= longest && width * height <= square ** 2) return;
  const limit = `${longest} a side${longest > square ? ` and ${square}² in all` : ''}`;
  const message = `The ${kind} file declares ${size}; the limit is ${limit}. Scale it down or split it.`;
  throw new PatchError('limit', message);
}
