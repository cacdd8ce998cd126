// The twin of modes.wgsl: the blends that work on wide values, with straight alpha.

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

/** Gives a vector, stored from 0 to one, the length 1. One with no length points straight out. */
export function renormalise(math: Arithmetic, values: Texel): Texel {
  const { one } = math;
  const halves = values.slice(0, 3).map((it) => Math.abs(2 * it - one) / 2);
  const sizes = one === 1 ? halves : halves.map(Math.floor);
  const length = math.root(sizes.reduce((sum, it) => sum + times(math, it, it), 0));
  const unit = sizes.map((it, i) =>
    length > 0 ? Math.sign(2 * values[i] - one) * ratio(math, it, length) : [0, 0, one][i],
  );
  return [...unit.map((it) => math.quotient(one + it, 2)), values[3]];
}

function softLight(math: Arithmetic, d: number, s: number): number {
  const { one } = math;
  if (2 * s <= one) return d - times(math, times(math, one - 2 * s, d), one - d);
  const lifted =
    4 * d <= one ? times(math, 4 * d, one + times(math, 4 * d, d) - 3 * d) : math.root(d);
  return d + times(math, 2 * s - one, lifted - d);
}

/** B(Cb, Cs), for one channel. */
function separable(math: Arithmetic, blend: string, d: number, s: number): number {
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
    case 'subtract':
      return d - Math.min(s, Math.max(d, 0));
    case 'linear-dodge':
      return d + s;
    default:
      throw new RangeError(`There is no blend "${blend}".`);
  }
}

const lowest = ([r, g, b]: Texel): number => Math.min(r, g, b);
const highest = ([r, g, b]: Texel): number => Math.max(r, g, b);
const luminosity = (math: Arithmetic, [r, g, b]: Texel): number =>
  math.quotient(30 * r + 59 * g + 11 * b, 100);

/** SetSat: c with the saturation of `like`. */
function withSaturation(math: Arithmetic, c: Texel, like: Texel): Texel {
  const [spread, wanted] = [highest(c) - lowest(c), highest(like) - lowest(like)];
  return c.map((it) => (spread > 0 ? math.quotient((it - lowest(c)) * wanted, spread) : 0));
}

/** SetLum and ClipColor: c's channels lie about the new luminosity, drawn in as far as they must be to fit. */
function withLuminosity(math: Arithmetic, c: Texel, like: Texel): Texel {
  const top = Math.max(math.one, highest(c), highest(like));
  const [own, wanted] = [luminosity(math, c), Math.min(Math.max(luminosity(math, like), 0), top)];
  const fit = Math.min(
    ratio(math, wanted, own - lowest(c)),
    ratio(math, top - wanted, highest(c) - own),
  );
  return c.map((it) => Math.max(wanted + times(math, it, fit) - times(math, own, fit), 0));
}

/** The "whiteout" blend: x and y add up, and z multiplies. On 8 bits, 128 adds nothing. */
function addNormal(math: Arithmetic, d: Texel, s: Texel): Texel {
  const { one, quotient } = math;
  const flat = one === 1 ? 0.5 : 128 * 257;
  if (s[0] === flat && s[1] === flat && s[2] === one) return d;
  const [x, y] = [0, 1].map((i) => Math.max(2 * (d[i] + s[i] - flat) + one, 0));
  const z = 3 * one + 4 * times(math, d[2], s[2]) - 2 * (d[2] + s[2]);
  return renormalise(
    math,
    [x, y, z, 0].map((it) => quotient(it, 4)),
  );
}

/** B(Cb, Cs) of W3C Compositing and Blending Level 1. */
function mixColours(math: Arithmetic, blend: string, d: Texel, s: Texel): Texel {
  switch (blend) {
    case 'hue':
      return withLuminosity(math, withSaturation(math, s, d), d);
    case 'saturation':
      return withLuminosity(math, withSaturation(math, d, s), d);
    case 'color':
      return withLuminosity(math, s, d);
    case 'luminosity':
      return withLuminosity(math, d, s);
    case 'normal-map':
      return addNormal(math, d, s);
    default:
      return [0, 1, 2].map((i) => separable(math, blend, d[i], s[i]));
  }
}

/** Composites the source s, whose alpha is above 0, onto the destination d. */
export function composite(math: Arithmetic, blend: string, s: Texel, d: Texel): Texel {
  const { one, quotient, limit } = math;
  const colour = (channel: (i: number) => number): number[] => [0, 1, 2].map(channel);
  if (blend === 'erase') return [...colour((i) => d[i]), times(math, d[3], one - s[3])];
  if (blend === 'atop')
    return d[3] <= 0 ? d : [...colour((i) => lerp(math, d[i], s[i], s[3])), d[3]];
  if (blend === 'add') {
    // Porter and Duff's "lighter": the premultiplied colours add up, and so do the alphas.
    const alpha = Math.min(s[3] + d[3], one);
    const sum = (i: number): number => quotient(s[i] * s[3], alpha) + quotient(d[i] * d[3], alpha);
    return [...colour((i) => limit(sum(i))), alpha];
  }
  const alpha = s[3] + times(math, d[3], one - s[3]);
  const mixed = mixColours(math, blend, d, s);
  const blended = colour((i) => lerp(math, s[i], limit(mixed[i]), d[3]));
  return [...colour((i) => lerp(math, d[i], blended[i], ratio(math, s[3], alpha))), alpha];
}
