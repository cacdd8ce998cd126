// Texel data as callers see it, and as textures hold it.

import type { FormatInfo } from './formats.ts';
import { fromHalf, toHalf } from './half.ts';
import type { Rect } from './rect.ts';

/** Tightly packed rows in a format's own channel order: bytes, or floats for the float formats. */
export type Texels = Uint8Array<ArrayBuffer> | Float32Array<ArrayBuffer>;

/** What `data` may be. A `Uint16Array` holds the bits of half floats. */
export type TexelData = Uint8Array | Uint8ClampedArray | Uint16Array | Float32Array;

export function createTexels(format: FormatInfo, count: number): Texels {
  return new (format.float ? Float32Array : Uint8Array)(count * format.channels);
}

/** Copies the channels of 8-bit texels to or from RGBA. Any with four channels here have blue first. */
function shuffle(from: TexelData, fromStep: number, to: TexelData, toStep: number): void {
  const channels = Math.min(fromStep, toStep);
  for (let channel = 0; channel < channels; channel++) {
    const place = channels === 4 ? [2, 1, 0, 3][channel] : channel;
    for (let i = channel, j = place; j < to.length; i += fromStep, j += toStep) to[j] = from[i];
  }
}

/** The bytes of `data` in a texture of its own format. */
export function toTextureLayout(data: TexelData, format: FormatInfo): TexelData {
  if (format.name !== 'rgba16float' || data.BYTES_PER_ELEMENT === 2) return data;
  return new Uint16Array(data.length).map((_, i) => toHalf(data[i]));
}

/** The bytes of `data` in a texture of the format that kernels work in. */
export function toStorageLayout(data: TexelData, format: FormatInfo): TexelData {
  if (format.sameLayout) return toTextureLayout(data, format);
  const { channels } = format;
  const rgba = new Uint8Array((data.length / channels) * 4);
  shuffle(data, channels, rgba, 4);
  return rgba;
}

/** Fills `row` from the bytes of a storage texture, which start at `offset` in `stored`. */
export function fromStorageLayout(
  stored: ArrayBuffer,
  offset: number,
  format: FormatInfo,
  row: Texels,
): void {
  if (format.name === 'rgba16float') {
    const halves = new Uint16Array(stored, offset, row.length);
    for (let i = 0; i < row.length; i++) row[i] = fromHalf(halves[i]);
  } else if (format.sameLayout) {
    row.set(new (format.float ? Float32Array : Uint8Array)(stored, offset, row.length));
  } else {
    shuffle(new Uint8Array(stored, offset), 4, row, format.channels);
  }
}

/** A rectangle of an image `width` texels wide, in an array of the same kind. */
export function cropTexels(
  data: TexelData,
  width: number,
  channels: number,
  rect: Rect,
): TexelData {
  const rowLength = rect.width * channels;
  const part = new (data.constructor as new (length: number) => TexelData)(rowLength * rect.height);
  for (let y = 0; y < rect.height; y++) {
    const start = ((rect.y + y) * width + rect.x) * channels;
    part.set(data.subarray(start, start + rowLength), y * rowLength);
  }
  return part;
}
