// The twin of mip.wgsl and mip_filter.wgsl.

import type { MipOptions } from '../api/options.ts';
import { generate, getTexel, hasAlpha, type Image, type Texel } from './image.ts';
import { renormalise } from './modes.ts';
import { arithmeticOf } from './values.ts';

/** How much of the parent's texels 2i, 2i + 1 and 2i + 2 texel i covers. */
function weightsAlong(size: number, i: number): number[] {
  const n = Math.floor(size / 2);
  if (size === 1) return [1];
  return size % 2 === 0 ? [1, 1] : [n - i, n, i + 1];
}

function nextLevel(parent: Image, filter: MipOptions['filter']): Image {
  const math = arithmeticOf(parent.format);
  const { quotient, widen, narrow } = math;
  const linearLight = parent.format.endsWith('srgb');
  const sum = (values: number[]): number => values.reduce((total, it) => total + it, 0);
  const average = (values: Texel[], weights: number[]): Texel =>
    [0, 1, 2, 3].map((channel) =>
      quotient(sum(weights.map((it, i) => it * values[i][channel])), sum(weights)),
    );

  /** Infinities and NaNs are left out, unless there is nothing else. */
  const mean = (lengths: number[], valueAt: (i: number) => Texel): Texel => {
    const all = lengths.map((_, i) => valueAt(i));
    const counted = (_: unknown, i: number): boolean => all[i].every(Number.isFinite);
    const [values, weights] = [all.filter(counted), lengths.filter(counted)];
    if (values.length === 0) return all[0];
    const plain = average(values, weights);
    if (filter !== 'alpha' || !hasAlpha(parent)) return plain;
    const alphas = weights.map((it, i) => quotient(it * values[i][3], sum(weights)));
    return sum(alphas) > 0 ? [...average(values, alphas).slice(0, 3), plain[3]] : plain;
  };
  const size = { width: Math.max(1, parent.width >> 1), height: Math.max(1, parent.height >> 1) };
  return generate({ ...parent, ...size }, (x, y) => {
    const row = (j: number): Texel =>
      mean(weightsAlong(parent.width, x), (i) =>
        widen(getTexel(parent, 2 * x + i, 2 * y + j), linearLight),
      );
    const box = mean(weightsAlong(parent.height, y), row);
    // Black is no normal, and stays black.
    const isNormal = filter === 'normal' && box.slice(0, 3).some(Boolean);
    return narrow(isNormal ? renormalise(math, box) : box, linearLight);
  });
}

/** The mip chain, from the image itself down to one texel or to so many `levels`. */
export function mips(image: Image, options?: MipOptions): Image[] {
  const { levels = Infinity, filter } = options ?? {};
  if (levels === 1 || (image.width === 1 && image.height === 1)) return [image];
  return [image, ...mips(nextLevel(image, filter), { levels: levels - 1, filter })];
}
