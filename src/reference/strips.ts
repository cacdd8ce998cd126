// The twin of strips.wgsl.

import type { StripFrameOf, StripOf } from '../api/options.ts';
import { reaches } from './blends.ts';
import { crop, firstTexel, getTexel, hasAlpha, type Image, setTexel } from './image.ts';
import { inUnitsOf } from './mixing.ts';
import { arithmeticOf } from './values.ts';

function paintStrip(surface: Image, source: Image, strip: StripOf<Image>): void {
  const math = arithmeticOf(surface.format);
  const { u, shade = 1, offset = 0, blend, threshold = 128 } = strip;
  const x = firstTexel(strip.x);
  const h = Math.min(Math.trunc(strip.height), 2 ** 31 - 1);
  if (h <= 0 || x < 0 || x >= surface.width || source.data.length === 0) return;

  const H = surface.height;
  const column = Math.min(source.width - 1, Math.floor(source.width * (u - Math.floor(u))));
  const top = (h < H ? Math.floor((H - h) / 2) : -Math.floor((h - H) / 2)) + firstTexel(offset);
  const factor = Math.round(shade * 65535);
  const cutout = blend === 'cutout' && hasAlpha(surface);
  for (let y = Math.max(top, 0); y < Math.min(top + h, H); y++) {
    // The product is below 2⁵³, so a double holds it exactly.
    const texel = getTexel(source, column, Math.floor(((y - top) * source.height) / h));
    if (cutout && !reaches(math, texel[3], threshold)) continue;
    const shaded = texel.map((value, i) => (i < 3 ? math.quotient(value * factor, 65535) : value));
    setTexel(surface, x, y, shaded);
  }
}

function stripsOf(frame: StripFrameOf<Image>): StripOf<Image>[] {
  return Array.from(frame.height, (height, i) => {
    const at = (field: number | ArrayLike<number> | undefined): number | undefined =>
      typeof field === 'object' ? field[i] : field;
    return {
      x: at(frame.x) ?? i,
      height,
      source: frame.sources[at(frame.source) ?? 0],
      u: at(frame.u) as number,
      shade: at(frame.shade),
      offset: at(frame.offset),
      blend: frame.blend,
      threshold: frame.threshold,
    };
  });
}

export function paintStrips(
  surface: Image,
  strips: readonly StripOf<Image>[] | StripFrameOf<Image>,
): void {
  const list = 'sources' in strips ? stripsOf(strips) : strips;
  const before = new Map<Image, Image>();
  for (const source of new Set(list.map((strip) => strip.source))) {
    before.set(source, inUnitsOf(surface.format, crop(source)));
  }
  for (const strip of list) paintStrip(surface, before.get(strip.source) as Image, strip);
}
