// The twin of modes.wgsl: the blends that work on wide values, with straight alpha.

import type { Blend } from '../common/blends.ts';
import type { Texel } from './image.ts';
import type { Arithmetic } from './values.ts';

export const times = (math: Arithmetic, a: number, b: number): number =>
  math.quotient(a * b, math.one);

/** a / b, at most one. */
export const ratio = (math: Arithmetic, a: number, b: number): number =>
  a >= b ? math.one : math.quotient(a * math.one, b);

export const lerp = (math: Arithmetic, a: number, b: number, t: number): number =>
  math.quotient(a * (math.one - t) + b * t, math.one);

/** `lerp` in premultiplied colour. If the result is clear there is no such colour, and each channel is mixed by itself. */
export function fade(math: Arithmetic, a: Texel, b: Texel, t: number): Texel {
  const share = times(math, b[3], t);
  const alpha = share + times(math, a[3], math.one - t);
  const weight = alpha <= 0 ? t : ratio(math, share, alpha);
  return [...[0, 1, 2].map((i) => lerp(math, a[i], b[i], weight)), alpha];
}

function softLight(math: Arithmetic, d: number, s: number): number {
  const { one } = math;
  if (2 * s <= one) return d - times(math, times(math, one - 2 * s, d), one - d);
  const lifted =
    4 * d <= one ? times(math, 4 * d, one + times(math, 4 * d, d) - 3 * d) : math.root(d);
  return d + times(math, 2 * s - one, lifted - d);
}

/** B(Cb, Cs) of W3C Compositing and Blending Level 1, for one channel. */
function separable(math: Arithmetic, blend: Blend, d: number, s: number): number {
  const { one } = math;
  // W3C stops at one. Past it, each mode goes on without a jump and keeps highlights.
  const bright = Math.max(d, s) > one;
  switch (blend) {
    case 'over':
      return s;
    case 'multiply':
      return times(math, d, s);
    case 'screen':
      return bright ? Math.max(d, s) : d + s - times(math, d, s);
    case 'overlay':
      return separable(math, 'hard-light', s, d);
    case 'darken':
      return Math.min(d, s);
    case 'lighten':
      return Math.max(d, s);
    case 'color-dodge':
      return d <= 0 ? 0 : d > one ? d : ratio(math, d, one - s);
    case 'color-burn':
      return d >= one ? d : one - ratio(math, one - d, s);
    case 'hard-light':
      return 2 * s <= one ? times(math, d, 2 * s) : separable(math, 'screen', d, 2 * s - one);
    case 'soft-light':
      return d > one ? d : softLight(math, d, s);
    case 'difference':
      return Math.abs(d - s);
    case 'exclusion':
      return bright ? Math.abs(d - s) : d + s - 2 * times(math, d, s);
    default:
      throw new RangeError(`There is no blend "${blend}".`);
  }
}

/** Composites the source s, whose alpha is above 0, onto the destination d. */
export function composite(math: Arithmetic, blend: Blend, s: Texel, d: Texel): Texel {
  const { one, quotient, limit } = math;
  const colour = (channel: (i: number) => number): number[] => [0, 1, 2].map(channel);
  if (blend === 'erase') return [...colour((i) => d[i]), times(math, d[3], one - s[3])];
  if (blend === 'add') {
    // Porter and Duff's "lighter": the premultiplied colours add up, and so do the alphas.
    const alpha = Math.min(s[3] + d[3], one);
    const sum = (i: number): number => quotient(s[i] * s[3], alpha) + quotient(d[i] * d[3], alpha);
    return [...colour((i) => limit(sum(i))), alpha];
  }
  const alpha = s[3] + times(math, d[3], one - s[3]);
  const blended = colour((i) => lerp(math, s[i], limit(separable(math, blend, d[i], s[i])), d[3]));
  return [...colour((i) => lerp(math, d[i], blended[i], ratio(math, s[3], alpha))), alpha];
}
