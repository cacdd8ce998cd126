// The twin of the filter in sampling.wgsl, and the halving that comes before it.

import { getTexel, type Image, isFloat, type Texel } from './image.ts';
import { type Arithmetic, arithmeticOf } from './values.ts';

export type Weighted = readonly [texel: Texel, weight: number];

/** What texels mean to a filter. */
export interface Meaning {
  readonly linearLight: boolean;
  /** Whether the fourth channel says nothing of how much a texel covers. */
  readonly opaque: boolean;
}

/**
 * Colour is weighted by alpha too, so that clear texels do not darken an edge; where all are clear, it is
 * kept. Infinities and NaNs are left out.
 */
export function meanOf(
  math: Arithmetic,
  all: readonly Weighted[],
  { linearLight, opaque }: Meaning,
): Texel {
  const alphaOf = (texel: Texel): number => (opaque ? math.full : texel[3]);
  const taps = all.filter(([texel]) => texel.every(Number.isFinite));
  const mean = (weighted: readonly Weighted[]): Texel => {
    const total = weighted.reduce((sum, [, weight]) => sum + weight, 0);
    const sumOf = (i: number): number =>
      weighted.reduce((sum, [texel, weight]) => sum + texel[i] * weight, 0);
    return [0, 1, 2, 3].map((i) => (total > 0 ? math.quotient(sumOf(i), total) : 0));
  };
  const plain = mean(taps);
  const byAlpha = taps.map(
    ([texel, weight]): Weighted =>
      linearLight
        ? [math.widen(texel, true), math.lightWeight(weight * alphaOf(texel))]
        : [texel, weight * alphaOf(texel)],
  );
  if (byAlpha.reduce((sum, [, weight]) => sum + weight, 0) <= 0) return plain;
  const [r, g, b] = linearLight ? math.narrow(mean(byAlpha), true) : mean(byAlpha);
  return [r, g, b, plain[3]];
}

export interface Filter extends Meaning {
  /** The size of the box, in source texels. */
  readonly widths: readonly number[];
  /** Whether 8-bit formats use all 16 bits of a position's fraction, and not just 8. */
  readonly fine: boolean;
}

/**
 * The mean of a box round `u, v`, clamped to the image. Positions are in 65536ths of a texel, plus a half,
 * so that their floor is a rounding.
 */
export function sampleLinear(image: Image, u: number, v: number, filter: Filter): Texel {
  const { widths, fine } = filter;
  const math = arithmeticOf(image.format);
  const float = isFloat(image.format);
  const tapsAlong = (
    position: number,
    width: number,
    size: number,
  ): [index: number, weight: number][] => {
    const centre = Math.floor(position / 65536);
    const step = fine ? 1 : 256;
    const rest = position - centre * 65536;
    const fraction = float ? rest - 0.5 : Math.floor(rest / step) * step;
    const reach = float ? width * 32768 : Math.round(width * 32768);
    const before = math.quotient(128 * Math.max(reach - fraction, 0), reach);
    const after = math.quotient(128 * Math.max(fraction + reach - 65536, 0), reach);
    const weights = [before, 256 - before - after, after];
    return weights.map((weight, i) => [Math.min(Math.max(centre + i - 1, 0), size - 1), weight]);
  };
  const taps: Weighted[] = [];
  const columns = tapsAlong(u, widths[0], image.width);
  for (const [y, down] of tapsAlong(v, widths[1], image.height)) {
    for (const [x, across] of columns)
      if (across * down > 0) taps.push([getTexel(image, x, y), across * down]);
  }
  return meanOf(math, taps, filter);
}

/** The size that `size` texels are halved to, rounding up, until a surface texel spans less than two of them. */
export function halvedSize(scale: number, size: number): number {
  let halved = size;
  while (halved >= Math.max(2, 2 * size * Math.abs(scale))) halved = Math.ceil(halved / 2);
  return halved;
}
