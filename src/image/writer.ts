// What the writers of all file types have in common.

import { PatchError } from '../common/errors.ts';
import type { Size } from '../common/rect.ts';
import type { Texels } from '../common/texels.ts';
import type { Pause } from './pace.ts';
import type { Packing } from './png/samples.ts';
import type { TagsToWrite } from './tags.ts';

export interface Writer {
  /** Adds whole rows, from the top down. */
  write(texels: Texels, pause: Pause): Promise<void>;
  finish(): Promise<Blob> | Blob;
  /** Frees what is held for a file that will not be finished. */
  abandon?(): Promise<void>;
}

export interface WriterSettings {
  readonly size: Size;
  readonly packing: Packing;
  readonly quality: number;
  readonly tags: TagsToWrite;
  readonly signal: AbortSignal | undefined;
}

export type CreateWriter = (settings: WriterSettings) => Promise<Writer> | Writer;

/** RGBA rows: bytes, or floats in which a full channel is 1. */
type Strip = Uint8ClampedArray<ArrayBuffer> | Float32Array<ArrayBuffer>;

/** A strip of this many texels is encoded in a few milliseconds. */
const STRIP_TEXELS = 2 ** 16;

export const stripRows = ({ width }: Size): number => Math.ceil(STRIP_TEXELS / width);

/** Grey goes to all three colours, and a missing alpha is full. */
function expandRow(texels: Texels, { channels, places, full }: Packing, rgba: Strip): void {
  const rgbaFull = rgba instanceof Float32Array ? 1 : 255;
  const [red, green, blue] = places.length < 3 ? [places[0], places[0], places[0]] : places;
  const alpha = places.length % 2 === 0 ? places[places.length - 1] : -1;
  const scale = rgbaFull / full;
  for (let from = 0, to = 0; to < rgba.length; from += channels, to += 4) {
    rgba[to] = texels[from + red] * scale;
    rgba[to + 1] = texels[from + green] * scale;
    rgba[to + 2] = texels[from + blue] * scale;
    rgba[to + 3] = alpha < 0 ? rgbaFull : texels[from + alpha] * scale;
  }
}

function allocate<Rgba>(Kind: new (length: number) => Rgba, width: number, rows: number): Rgba {
  try {
    return new Kind(width * rows * 4);
  } catch (cause) {
    const message = `There is not enough memory for ${width} × ${rows} texels. Pass a rect or a level.`;
    throw new PatchError('limit', message, { cause });
  }
}

/**
 * A writer's `write` that regroups texels into strips of so many RGBA rows, of which the last may have
 * fewer. The strips share one array.
 */
export function inStrips<Rgba extends Strip>(
  { size: { width, height }, packing }: WriterSettings,
  Kind: new (length: number) => Rgba,
  rows: number,
  encode: (rgba: Rgba, top: number) => Promise<void> | void,
): Writer['write'] {
  const strip = allocate(Kind, width, Math.min(rows, height));
  const rowLength = width * packing.channels;
  let [y, top] = [0, 0];
  return async (texels, pause) => {
    for (let at = 0; at < texels.length; at += rowLength) {
      const end = (++y - top) * width * 4;
      expandRow(texels.subarray(at, at + rowLength), packing, strip.subarray(end - width * 4, end));
      if (y - top === rows || y === height) {
        await encode(strip.subarray(0, end) as Rgba, top);
        top = y;
      }
      await pause();
    }
  };
}
