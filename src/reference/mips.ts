// The twin of mip.wgsl and mip_filter.wgsl.

import type { MipOptions } from '../api/options.ts';
import { channelsOf, generate, getTexel, type Image, type Texel } from './image.ts';
import { ratio, times } from './modes.ts';
import { type Arithmetic, arithmeticOf } from './values.ts';

/** How much of the parent's texels 2i, 2i + 1 and 2i + 2 texel i covers. */
function weightsAlong(size: number, i: number): number[] {
  const n = Math.floor(size / 2);
  if (size === 1) return [1];
  return size % 2 === 0 ? [1, 1] : [n - i, n, i + 1];
}

/** Gives a vector, stored from 0 to one, the length 1. One with no length points straight out. */
function renormalise(math: Arithmetic, values: Texel): Texel {
  const { one } = math;
  const halves = values.slice(0, 3).map((it) => Math.abs(2 * it - one) / 2);
  const sizes = one === 1 ? halves : halves.map(Math.floor);
  const length = math.root(sizes.reduce((sum, it) => sum + times(math, it, it), 0));
  const unit = sizes.map((it, i) =>
    length > 0 ? Math.sign(2 * values[i] - one) * ratio(math, it, length) : [0, 0, one][i],
  );
  return [...unit.map((it) => math.quotient(one + it, 2)), values[3]];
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
    if (filter !== 'alpha' || channelsOf(parent.format).length < 4) return plain;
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
