// The twin of project.wgsl: one decal on one map.

import type { ProjectOptions } from '../mesh/options.ts';
import { turnNormal } from './apply.ts';
import { halvedSize, sampleLinear } from './filter.ts';
import {
  clip,
  contains,
  crop,
  getTexel,
  type Image,
  isFloat,
  setTexel,
  type Texel,
} from './image.ts';
import { clamp } from './mesh-islands.ts';
import { BOX, type Model, type Reached, texelsUnder } from './mesh-texels.ts';
import { inUnitsOf, masked, mixerOf } from './mixing.ts';
import { times } from './modes.ts';
import { halve } from './placement.ts';
import { arithmeticOf } from './values.ts';

/** Gives the function that finds the source's texel for one of the surface, filtered for its triangle. */
export function samplerOf(
  { format }: Image,
  source: Image,
  { from, filter = 'linear', space, as }: Partial<ProjectOptions>,
  opaque: boolean,
): (texel: Reached) => Texel {
  const part = crop(source, from);
  const sides = [part.width, part.height];
  const meaning = { linearLight: space === 'linear', opaque };
  // Coverage is no colour, so it is halved as it is stored.
  const halving = as === 'coverage' ? { ...meaning, linearLight: false } : meaning;
  const levels: Record<string, Image> = {};
  return ({ spans, point }) => {
    const size = sides.map((side, i) =>
      filter === 'linear' ? halvedSize(1 / (spans[i] * side), side) : side,
    );
    levels[size.join()] ??= inUnitsOf(format, halve(part, size[0], size[1], halving), as);
    const texels = levels[size.join()];
    const [u, v] = size.map((side, i) => Math.floor((clamp(point[i], 0, BOX - 1) * side) / 64));
    if (filter !== 'linear') return getTexel(texels, u >> 16, v >> 16);
    const widths = size.map((side, i) => clamp(spans[i] * side, 1, 2));
    return sampleLinear(texels, u + 0.5, v + 0.5, { widths, fine: true, ...meaning });
  };
}

export function projectDecal(
  model: Model,
  surface: Image,
  source: Image,
  options: ProjectOptions,
): void {
  const { format } = surface;
  const math = arithmeticOf(format);
  const { opaque, mix } = mixerOf(surface, source.format, options);
  const sample = samplerOf(surface, source, options, opaque);
  const mask = options.mask && crop(options.mask as Image);
  const within = clip(surface, options.clip);
  const whole = math.fraction(options.opacity ?? 1);
  if (clip(source, options.from).width === 0) return;

  for (const reached of texelsUnder(model, surface, options)) {
    const { x, y, strength, turn } = reached;
    const share = (Math.max(strength, 0) >> 6) / (isFloat(format) ? 65536 : 1);
    const faded = strength < BOX ? times(math, whole, share) : whole;
    const opacity = mask ? masked(format, faded, mask, x, y) : faded;
    if (opacity <= 0 || !contains(within, x, y)) continue;
    const texel = turn ? turnNormal(format, turn, sample(reached)) : sample(reached);
    setTexel(surface, x, y, mix(texel, getTexel(surface, x, y), opacity), options.channels);
  }
}
