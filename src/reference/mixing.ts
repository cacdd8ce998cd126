// The twin of blend_texel.wgsl: what a source's texel means on a surface, and how it blends with one.

import type { ApplyOptions } from '../api/options.ts';
import type { Format } from '../common/formats.ts';
import { blendExact } from './blends.ts';
import {
  channelsOf,
  fullOf,
  generate,
  getTexel,
  hasAlpha,
  type Image,
  isFloat,
  type Texel,
} from './image.ts';
import { composite, fade, lerp, times } from './modes.ts';
import { arithmeticOf } from './values.ts';

/** The nearest byte to a float from 0 to 1. As in WGSL, a tie goes to the even one. */
function toByte(value: number): number {
  const scaled = Math.min(Math.max(Math.fround(value * 255), 0), 255);
  const rounded = Math.round(scaled);
  return rounded - scaled === 0.5 ? rounded & ~1 : rounded;
}

/** A source in the units of a surface, and with four channels if `as` says what its one channel means. */
export function inUnitsOf(format: Format, source: Image, as?: ApplyOptions['as']): Image {
  const full = fullOf(format);
  const same = full === fullOf(source.format);
  if (same && !as) return source;
  return generate({ ...source, format: isFloat(format) ? 'rgba32float' : 'rgba8unorm' }, (x, y) => {
    const texel = getTexel(source, x, y).map((it) =>
      same ? it : full === 1 ? it / 255 : toByte(it),
    );
    const [red] = texel;
    if (as === 'gray') return [red, red, red, full];
    return as === 'coverage' ? [full, full, full, red] : texel;
  });
}

/** An opacity, as a wide value, times a texel of a mask. Beyond its edges a mask is 0. */
export function masked(format: Format, opacity: number, mask: Image, x: number, y: number): number {
  if (x >= mask.width || y >= mask.height) return 0;
  const math = arithmeticOf(format);
  const value = Math.min(Math.max(getTexel(mask, x, y)[0] / fullOf(mask.format), 0), 1);
  return times(math, opacity, isFloat(format) ? value : 257 * toByte(value));
}

export interface Mixer {
  /** Whether the source counts as opaque, whatever its fourth channel holds. */
  readonly opaque: boolean;
  /** Blends a source texel onto `d`. `opacity` is a wide value, and `share` is in 65536ths of the texel. */
  mix(s: Texel, d: Texel, opacity: number, share?: number): Texel;
}

const SELECTING = ['replace', 'threshold', 'cutout'];

export function mixerOf(
  surface: Pick<Image, 'format' | 'alpha'>,
  source: Format,
  { blend: named = 'replace', threshold, tint, space, as }: ApplyOptions,
): Mixer {
  const math = arithmeticOf(surface.format);
  const { full, one, quotient, widen, narrow } = math;
  const linearLight = space === 'linear';
  const fourChannels = channelsOf(surface.format).length === 4;
  // On a surface without alpha, the source's alpha counts only where it can mean nothing but coverage.
  const covers =
    as === 'coverage' || (channelsOf(source).length === 4 && !fourChannels && named !== 'replace');
  const opaque = !hasAlpha(surface) && !covers;
  let blend = named;
  if (opaque && [...SELECTING, 'over'].includes(named)) blend = 'replace';
  else if (!hasAlpha(surface) && named === 'replace') blend = 'over';
  const selects = SELECTING.includes(blend);

  const blendWhole = (s: Texel, d: Texel, opacity: number): Texel => {
    if (opacity === one && (selects || (blend === 'over' && !linearLight))) {
      return blendExact(math, blend, threshold, s, d);
    }
    const below = widen(d, linearLight);
    // The blends that select texels have no alpha to scale: opacity fades to their result.
    if (selects) {
      const selected = widen(blendExact(math, blend, threshold, s, d), linearLight);
      if (blend === 'cutout') return narrow(fade(math, below, selected, opacity), linearLight);
      return narrow(
        below.map((value, i) => lerp(math, value, selected[i], opacity)),
        linearLight,
      );
    }
    const [r, g, b, a] = widen(s, linearLight);
    const alpha = times(math, a, opacity);
    // An infinity or a NaN does not show through opaque paint.
    const shown = alpha >= one && !d.every(Number.isFinite) ? [0, 0, 0, 0] : below;
    return alpha <= 0 ? d : narrow(composite(math, blend, [r, g, b, alpha], shown), linearLight);
  };
  const blendShare = (s: Texel, d: Texel, opacity: number, share: number): Texel => {
    const result = blendWhole(s, d, opacity);
    if (share === 65536) return result;
    const [below, above] = [d, result].map((texel) => widen(texel, linearLight));
    return narrow(fade(math, below, above, one === 1 ? share / 65536 : share), linearLight);
  };

  const mix: Mixer['mix'] = (texel, d, opacity, share = 65536) => {
    const s = tint ? texel.map((it, i) => quotient(it * (tint[i] ?? full), full)) : texel;
    if (hasAlpha(surface)) return blendShare(s, d, opacity, share);
    const alpha = covers ? (fourChannels ? texel : s)[3] : full;
    const [r, g, b] = blendShare(
      [s[0], s[1], s[2], alpha],
      [d[0], d[1], d[2], full],
      opacity,
      share,
    );
    if (!fourChannels) return [r, g, b, full];
    // The fourth channel of data is no part of a normal. Other blends take it by itself, as a grey.
    if (blend === 'normal-map') return [r, g, b, d[3]];
    const value = covers ? (tint?.[3] ?? full) : s[3];
    return [
      r,
      g,
      b,
      blendShare([value, value, value, alpha], [d[3], d[3], d[3], full], opacity, share)[0],
    ];
  };
  return { opaque, mix };
}
