import type { Size } from '../../common/rect.ts';
import { type Bytes, bytesOfTag, viewOf } from '../file.ts';
import type { TagsToWrite } from '../tags.ts';
import { type CreateWriter, inStrips, stripRows } from '../writer.ts';
import {
  ALPHA_TYPE,
  COLOUR,
  EXTENSION_BYTES,
  FOOTER_BYTES,
  FROM_TOP,
  GREY,
  HEADER_BYTES,
  MAX_PACKET,
  NO_ALPHA,
  REPEATED,
  RUN_LENGTH,
  SIGNATURE,
  STRAIGHT_ALPHA,
  TAG_BYTES,
  TAG_PLACES,
} from './layout.ts';

/** The bytes of an RGBA texel that a file stores, by their count. */
const STORED: readonly (readonly number[])[] = [[], [0], [0, 3], [2, 1, 0], [2, 1, 0, 3]];

function writeHeader({ width, height }: Size, samples: number): Bytes {
  const header = new Uint8Array(HEADER_BYTES);
  header[2] = (samples < 3 ? GREY : COLOUR) + RUN_LENGTH;
  viewOf(header).setUint16(12, width, true);
  viewOf(header).setUint16(14, height, true);
  header.set([8 * samples, FROM_TOP | (samples % 2 ? 0 : 8)], 16);
  return header;
}

/** The extension area, which will lie at `start`, and the footer. */
function writeEnd(start: number, samples: number, { records }: TagsToWrite): Bytes {
  const end = new Uint8Array(EXTENSION_BYTES + FOOTER_BYTES);
  viewOf(end).setUint16(0, EXTENSION_BYTES, true);
  for (const [name, at] of Object.entries(TAG_PLACES)) {
    end.set(records[name]?.subarray(0, TAG_BYTES) ?? [], at);
  }
  end[ALPHA_TYPE] = samples % 2 ? NO_ALPHA : STRAIGHT_ALPHA;
  // An offset of 0 stands for no extension area, as it must where 32 bits cannot reach it.
  viewOf(end).setUint32(EXTENSION_BYTES, start < 2 ** 32 ? start : 0, true);
  end.set(bytesOfTag(SIGNATURE), end.length - SIGNATURE.length);
  return end;
}

/** No packet crosses the end of a row, which some readers need. */
function packRows(rgba: Uint8ClampedArray, width: number, stored: readonly number[]): Bytes {
  const texels = new Int32Array(rgba.buffer, 0, rgba.length / 4);
  const packed = new Uint8Array(texels.length * (1 + stored.length));
  let at = 0;
  for (let first = 0; first < texels.length; ) {
    const limit = Math.min(first + MAX_PACKET, first - (first % width) + width);
    const startsRun = (i: number): boolean => i + 1 < limit && texels[i] === texels[i + 1];
    const repeated = startsRun(first);
    let end = first + 1;
    while (end < limit && (repeated ? texels[end] === texels[first] : !startsRun(end))) end++;
    packed[at++] = (repeated ? REPEATED : 0) | (end - first - 1);
    for (let i = repeated ? end - 1 : first; i < end; i++) {
      for (const place of stored) packed[at++] = rgba[4 * i + place];
    }
    first = end;
  }
  return packed.subarray(0, at);
}

export const createTgaWriter: CreateWriter = (settings) => {
  const { size, packing, tags } = settings;
  const samples = packing.places.length;
  const parts: BlobPart[] = [writeHeader(size, samples)];
  return {
    write: inStrips(settings, Uint8ClampedArray, stripRows(size), (rgba) => {
      parts.push(new Blob([packRows(rgba, size.width, STORED[samples])]));
    }),
    finish() {
      const body = new Blob(parts);
      return new Blob([body, writeEnd(body.size, samples, tags)], { type: 'image/x-tga' });
    },
  };
};
