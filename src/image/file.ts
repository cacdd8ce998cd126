// What the readers of all file types have in common.

import { PatchError } from '../common/errors.ts';
import { MAX_PAGED_SIDE } from '../common/limits.ts';
import type { Size } from '../common/rect.ts';

export type Bytes = Uint8Array<ArrayBuffer>;

/** Whole rows of RGBA, not premultiplied, in 8 or 16 bits. */
export type Rgba = Uint8Array | Uint16Array;

/** A file whose structure and size have been checked. Its size is that of the rows it gives. */
export interface ImageFile extends Size {
  readonly components: number;
  readonly bitDepth: 8 | 16;
  /** The EXIF orientation that is still to be applied to the rows, 1 to 8. */
  readonly orientation: number;
  /** Decodes the rows, from the top. A band lasts until the next is asked for. */
  bands(): AsyncIterable<Rgba>;
}

/** The side of the largest square that is decoded in one piece. */
export const MAX_WHOLE_SIDE = 16384;
/** The side of the largest square that is decoded band by band. */
export const MAX_BANDED_SIDE = 32768;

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

/** Refuses a size with more texels than a square of `maxSquare` a side. */
export function checkDeclaredSize(kind: string, { width, height }: Size, maxSquare: number): void {
  const size = `${width} × ${height} texels`;
  if (width === 0 || height === 0) throw damaged(kind, `it declares ${size}`);
  if (Math.max(width, height) <= MAX_PAGED_SIDE && width * height <= maxSquare ** 2) return;
  const limit = `${MAX_PAGED_SIDE} a side and ${maxSquare}² in all`;
  const message = `The ${kind} file declares ${size}; the limit is ${limit}. Scale it down or split it.`;
  throw new PatchError('limit', message);
}
