import type { Texels } from '../../common/texels.ts';

/** Which values of an array's texels a PNG stores, and in what units they are. */
export interface Packing {
  /** Values in a texel. */
  readonly channels: number;
  /** For each sample of the PNG, its place in a texel. */
  readonly places: readonly number[];
  /** The value of a full channel. */
  readonly full: number;
  readonly bitDepth: number;
}

/** Fills `row` with the samples of a row of texels: clamped, rounded, and the high byte first. */
export function packRow(texels: Texels, packing: Packing, row: Uint8Array): void {
  const { channels, places, full, bitDepth } = packing;
  const bytes = bitDepth === 8 && full === 255;
  if (bytes && places.length === channels && places[0] === 0) {
    row.set(texels);
    return;
  }
  const most = 2 ** bitDepth - 1;
  const scale = most / full;
  const sampleBytes = bitDepth >> 3;
  const step = places.length * sampleBytes;
  for (const [sample, place] of places.entries()) {
    for (
      let from = place, to = sample * sampleBytes;
      to < row.length;
      from += channels, to += step
    ) {
      const value = bytes ? texels[from] : Math.min(Math.max(texels[from] * scale + 0.5, 0), most);
      // With one byte a sample, the second store replaces the first.
      row[to] = value >> 8;
      row[to + sampleBytes - 1] = value;
    }
  }
}
