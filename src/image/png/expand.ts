// Expands a PNG's unfiltered rows, of any colour type and depth, to RGBA.

import { type Rgba, viewOf } from '../file.ts';
import type { Header } from './header.ts';

/** What a file's PLTE and tRNS chunks hold, where they apply to its colour type. */
export interface Colours {
  readonly palette: Uint8Array | undefined;
  readonly transparency: Uint8Array | undefined;
}

/** Fills `rgba`, which has room for exactly one row. */
export type ExpandRow = (row: Uint8Array, rgba: Rgba) => void;

/** The red, green and blue that tRNS makes transparent. Without the chunk they match no sample. */
function colourKey({ samples, bitDepth }: Header, { transparency }: Colours): number[] {
  if (!transparency) return [-1, -1, -1];
  const mask = bitDepth === 16 ? 0xffff : 0xff;
  return [0, 1, 2].map((i) => viewOf(transparency).getUint16(2 * (i % samples)) & mask);
}

/** A packed RGBA texel for each index or grey level. An index past the palette is black. */
function lookupTable(header: Header, colours: Colours): Int32Array {
  const { palette, transparency } = colours;
  const most = 2 ** header.bitDepth - 1;
  const key = palette ? undefined : colourKey(header, colours)[0];
  const table = new Uint8Array(4 * (most + 1));
  for (let i = 0; i <= most; i++) {
    if (palette) table.set(palette.subarray(3 * i, 3 * i + 3), 4 * i);
    else table.fill((i * 255) / most, 4 * i, 4 * i + 3);
    table[4 * i + 3] = palette ? (transparency?.[i] ?? 255) : i === key ? 0 : 255;
  }
  return new Int32Array(table.buffer);
}

/** For one sample of 8 bits or fewer a texel. The leftmost texel has a byte's high bits. */
function throughTable(table: Int32Array, bitDepth: number): ExpandRow {
  const mask = table.length - 1;
  return (row, rgba) => {
    const texels = new Int32Array(rgba.buffer, rgba.byteOffset, rgba.length / 4);
    for (let x = 0, bit = 0; x < texels.length; x++, bit += bitDepth) {
      texels[x] = table[(row[bit >> 3] >> (8 - bitDepth - (bit & 7))) & mask];
    }
  };
}

/** For samples of one byte, or of two with the high byte first. */
function bySample({ samples, bitDepth }: Header, [keyR, keyG, keyB]: number[]): ExpandRow {
  const size = bitDepth >> 3;
  const next = samples < 3 ? 0 : size;
  const alphaAt = samples % 2 === 0 ? (samples - 1) * size : 0;
  const read = (row: Uint8Array, at: number): number =>
    size === 1 ? row[at] : (row[at] << 8) | row[at + 1];
  return (row, rgba) => {
    for (let from = 0, to = 0; to < rgba.length; from += samples * size, to += 4) {
      const r = read(row, from);
      const g = read(row, from + next);
      const b = read(row, from + 2 * next);
      rgba[to] = r;
      rgba[to + 1] = g;
      rgba[to + 2] = b;
      // A store keeps as many bits of 0xffff as the array has.
      if (alphaAt > 0) rgba[to + 3] = read(row, from + alphaAt);
      else rgba[to + 3] = r === keyR && g === keyG && b === keyB ? 0 : 0xffff;
    }
  };
}

export function rowExpander(header: Header, colours: Colours): ExpandRow {
  const { samples, bitDepth } = header;
  if (samples === 4 && bitDepth === 8) return (row, rgba) => rgba.set(row);
  if (samples === 1 && bitDepth <= 8) return throughTable(lookupTable(header, colours), bitDepth);
  return bySample(header, colourKey(header, colours));
}
