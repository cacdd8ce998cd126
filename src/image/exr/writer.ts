// Writes OpenEXR in rows with ZIP compression, which is lossless and which every reader knows.

import type { Size } from '../../common/rect.ts';
import { type Bytes, bytesOfTag, join, tagAt } from '../file.ts';
import type { TagsToWrite } from '../tags.ts';
import { type CreateWriter, inStrips } from '../writer.ts';
import { deflate } from '../zlib.ts';
import { Cursor } from './cursor.ts';
import { halfBitsOf } from './halves.ts';
import { readBox } from './header.ts';
import { FLOAT, GREY_NAME, HALF, SIGNATURE, TAG_TYPES } from './layout.ts';
import { applyPredictor } from './predictor.ts';

const [VERSION, ZIP, ZIP_ROWS] = [2, 3, 16];
/** A name past 31 characters would need a flag that old readers refuse. */
const SHORT_NAME = /^[!-~]{1,31}$/;

const ints = (...values: number[]): Bytes => new Uint8Array(Int32Array.from(values).buffer);
const floats = (...values: number[]): Bytes => new Uint8Array(Float32Array.from(values).buffer);

/** Each channel's name and its place in an RGBA texel, sorted by name as the format requires. */
function channelsOf(samples: number, { records }: TagsToWrite): [string, number][] {
  const kept = tagAt(records[GREY_NAME] ?? new Uint8Array(), 0, Infinity);
  const alpha = samples % 2 === 0;
  // Alpha is in the layer with no name, so the grey beside it must be there too.
  const usable = SHORT_NAME.test(kept) && !(alpha && /^a$|\./i.test(kept));
  const colours = samples < 3 ? [usable ? kept : 'Y'] : ['R', 'G', 'B'];
  const channels = colours.map((name, place): [string, number] => [name, place]);
  if (alpha) channels.push(['A', 3]);
  return channels.sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The kept attributes that are well formed, and the windows. Those are kept only for the same size. */
function taggedAttributes(
  { width, height }: Size,
  { records }: TagsToWrite,
): Record<string, Bytes> {
  const kept: Record<string, Bytes> = { pixelAspectRatio: floats(1) };
  for (const [name, [, length]] of Object.entries(TAG_TYPES)) {
    const record = records[name];
    if (record && record.length === (length ?? record.length)) kept[name] = record.slice();
  }
  const box = kept.dataWindow && kept.displayWindow && readBox(new Cursor(kept.dataWindow));
  if (box?.width === width && box.height === height) return kept;
  const whole = ints(0, 0, width - 1, height - 1);
  return { ...kept, dataWindow: whole, displayWindow: whole };
}

function writeHeader(names: readonly string[], type: number, tagged: Record<string, Bytes>): Bytes {
  const attribute = (name: string, kind: string, value: Bytes): Bytes =>
    join([bytesOfTag(`${name}\0${kind}\0`), ints(value.length), value]);
  const list = names.flatMap((name) => [bytesOfTag(`${name}\0`), ints(type, 0, 1, 1)]);
  const zero = Uint8Array.of(0);
  return join([
    bytesOfTag(SIGNATURE),
    ints(VERSION),
    attribute('channels', 'chlist', join([...list, zero])),
    attribute('compression', 'compression', Uint8Array.of(ZIP)),
    attribute('lineOrder', 'lineOrder', zero),
    attribute('screenWindowCenter', 'v2f', floats(0, 0)),
    attribute('screenWindowWidth', 'float', floats(1)),
    ...Object.entries(tagged).map(([name, value]) => attribute(name, TAG_TYPES[name][0], value)),
    zero,
  ]);
}

/** Each row is its samples of one channel after another. */
function packRows(
  rgba: Float32Array,
  width: number,
  places: readonly number[],
  half: boolean,
): Bytes {
  const samples = new (half ? Uint16Array : Float32Array)((rgba.length / 4) * places.length);
  let to = 0;
  for (let row = 0; row < rgba.length; row += 4 * width) {
    for (const place of places) {
      for (let from = row + place; from < row + 4 * width; from += 4) {
        samples[to++] = half ? halfBitsOf(rgba[from]) : rgba[from];
      }
    }
  }
  return new Uint8Array(samples.buffer);
}

function writeOffsets(headerBytes: number, chunks: readonly Blob[]): BigUint64Array<ArrayBuffer> {
  const offsets = new BigUint64Array(chunks.length);
  let at = headerBytes + offsets.byteLength;
  for (const [index, { size }] of chunks.entries()) {
    offsets[index] = BigInt(at);
    at += size;
  }
  return offsets;
}

export const createExrWriter: CreateWriter = (settings) => {
  const { size, packing, tags } = settings;
  const half = packing.bitDepth === 16;
  const channels = channelsOf(packing.places.length, tags);
  const [names, places] = [channels.map(([name]) => name), channels.map(([, place]) => place)];
  const tagged = taggedAttributes(size, tags);
  const header = writeHeader(names, half ? HALF : FLOAT, tagged);
  const { y } = readBox(new Cursor(tagged.dataWindow));
  const chunks: Blob[] = [];
  return {
    write: inStrips(settings, Float32Array, ZIP_ROWS, async (rgba, top) => {
      const plain = packRows(rgba, size.width, places, half);
      const packed = await deflate(applyPredictor(plain));
      const data = packed.length < plain.length ? packed : plain;
      chunks.push(new Blob([ints(y + top, data.length), data]));
    }),
    finish: () =>
      new Blob([header, writeOffsets(header.length, chunks), ...chunks], { type: 'image/x-exr' }),
  };
};
