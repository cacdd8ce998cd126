// The twin of apply.wgsl, blend.wgsl and paint_brush.wgsl: patches, one at a time.

import type { ApplyManyOptions, ApplyOptions } from '../api/options.ts';
import type { Format } from '../common/formats.ts';
import { blendExact } from './blends.ts';
import { channelsOf, clip, crop, getTexel, type Image, setTexel, type Texel } from './image.ts';
import { composite, lerp, times } from './modes.ts';
import { place } from './placement.ts';
import { arithmeticOf } from './values.ts';

/** Gives the function that blends a source texel `s` onto a destination texel `d`. */
function texelBlender(format: Format, options: ApplyOptions): (s: Texel, d: Texel) => Texel {
  const math = arithmeticOf(format);
  const { full, one, quotient, widen, narrow } = math;
  const { blend: named = 'replace', threshold, tint } = options;
  const opacity = math.fraction(options.opacity ?? 1);
  const linearLight = options.space === 'linear';
  const hasAlpha = channelsOf(format).length === 4;
  const blend = !hasAlpha && ['threshold', 'cutout', 'over'].includes(named) ? 'replace' : named;
  const selects = ['replace', 'threshold', 'cutout'].includes(blend);
  const tinted = (value: number, i: number): number =>
    i < 3 || hasAlpha ? quotient(value * (tint?.[i] ?? full), full) : value;

  return (texel, d) => {
    const s = tint ? texel.map(tinted) : texel;
    if (opacity === one && (selects || (blend === 'over' && !linearLight))) {
      return blendExact(math, blend, threshold, s, d);
    }
    const below = widen(d, linearLight);
    // The blends that select texels have no alpha to scale: opacity fades each channel to their result.
    if (selects) {
      const selected = widen(blendExact(math, blend, threshold, s, d), linearLight);
      return narrow(
        below.map((value, i) => lerp(math, value, selected[i], opacity)),
        linearLight,
      );
    }
    const [r, g, b, a] = widen(s, linearLight);
    const alpha = times(math, a, opacity);
    return alpha <= 0 ? d : narrow(composite(math, blend, [r, g, b, alpha], below), linearLight);
  };
}

/** The multiples of `size` that bring a span onto the surface. */
function wrapOffsets(start: number, length: number, size: number): number[] {
  const all: number[] = [];
  for (
    let shift = Math.floor(-(start + length) / size) * size;
    start + shift < size;
    shift += size
  ) {
    all.push(shift);
  }
  return all;
}

export function apply(surface: Image, source: Image, options: ApplyOptions = {}): void {
  const { width, height, format } = surface;
  const { x = 0, y = 0, wrap, channels } = options;
  const near = wrap ? { ...options, x: x % width, y: y % height } : options;
  const { box, texelAt } = place(source, near, format);
  const blendTexel = texelBlender(format, options);

  for (const dy of wrap ? wrapOffsets(box.y, box.height, height) : [0]) {
    for (const dx of wrap ? wrapOffsets(box.x, box.width, width) : [0]) {
      const area = clip(surface, { ...box, x: box.x + dx, y: box.y + dy });
      for (let row = area.y; row < area.y + area.height; row++) {
        for (let column = area.x; column < area.x + area.width; column++) {
          const s = texelAt(column - dx, row - dy);
          if (s)
            setTexel(surface, column, row, blendTexel(s, getTexel(surface, column, row)), channels);
        }
      }
    }
  }
}

/** One patch's scale, of any form that `applyMany` takes. */
function scaleAt(
  scale: ApplyManyOptions['scale'],
  i: number,
  count: number,
): ApplyOptions['scale'] {
  if (typeof scale !== 'object') return scale;
  if (scale.length === count) return scale[i];
  const first = scale.length === 2 ? 0 : 2 * i;
  return [scale[first] as number, scale[first + 1] as number];
}

export function applyMany(
  surface: Image,
  source: Image,
  xy: ArrayLike<number>,
  options: ApplyManyOptions = {},
): void {
  const before = source === surface ? crop(source) : source;
  const { opacity, scale, rotation } = options;
  for (let i = 0; i < xy.length / 2; i++) {
    apply(surface, before, {
      ...options,
      x: xy[2 * i],
      y: xy[2 * i + 1],
      opacity: typeof opacity === 'object' ? opacity[i] : opacity,
      rotation: typeof rotation === 'object' ? rotation[i] : rotation,
      scale: scaleAt(scale, i, xy.length / 2),
    });
  }
}

/** What the texture shows while a preview lies on the surface, which stays as it is. */
export function preview(surface: Image, source: Image, options?: ApplyOptions): Image {
  const shown = crop(surface);
  apply(shown, source, options);
  return shown;
}
