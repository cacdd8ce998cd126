// The twin of blends.wgsl: the four exact blends. s is the source texel and d the destination's.

import type { Texel } from './image.ts';
import type { Arithmetic } from './values.ts';

export function reaches(math: Arithmetic, alpha: number, threshold: number): boolean {
  // The allowance lets an 8-bit source's alpha, as a float, reach its own byte value.
  return math.full === 1 ? alpha * 255 >= threshold - 1 / 4096 : alpha >= threshold;
}

/** Source-over of W3C Compositing and Blending Level 1, on straight alpha, rounded once. */
function over({ full, quotient }: Arithmetic, s: Texel, d: Texel): Texel {
  const above = s[3] * full;
  const below = d[3] * (full - s[3]);
  const alpha = above + below;
  if (s[3] === full) return s;
  if (s[3] === 0 || alpha === 0) return d;
  const channel = (i: number): number => quotient(s[i] * above + d[i] * below, alpha);
  return [channel(0), channel(1), channel(2), quotient(alpha, full)];
}

export function blendExact(
  math: Arithmetic,
  blend: string,
  threshold: number | undefined,
  s: Texel,
  d: Texel,
): Texel {
  switch (blend) {
    case 'over':
      return over(math, s, d);
    case 'threshold':
      return reaches(math, s[3], threshold ?? 255) ? [d[0], d[1], d[2], s[3]] : s;
    case 'cutout':
      return reaches(math, s[3], threshold ?? 128) ? s : d;
    default:
      return s;
  }
}
