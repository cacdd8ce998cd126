// Which source texel a patch shows on each surface texel.

import type { ApplyOptions } from '../api/options.ts';
import type { Format } from '../common/formats.ts';
import type { Rect } from '../common/rect.ts';
import { halve, halvingsFor, sampleLinear } from './filter.ts';
import {
  clip,
  crop,
  firstTexel,
  fullOf,
  generate,
  getTexel,
  type Image,
  type Texel,
} from './image.ts';

export interface Placement {
  /** Holds every texel that the patch covers, before clipping. */
  readonly box: Rect;
  texelAt(x: number, y: number): Texel | undefined;
}

/** The least scale that draws anything. */
const MIN_SCALE = 2 ** -14;

const quantise = (value: number): number => Math.round(value * 2 ** 32) / 2 ** 32;

/**
 * `origin + across·dx + down·dy` in 256ths of a texel. The three are first rounded to 32 binary places,
 * and their exact sum to 16. Summing whole parts and fractions apart keeps it exact in doubles.
 */
function axis(origin: number, across: number, down: number): (dx: number, dy: number) => number {
  const terms = [origin, across, down].map(quantise);
  const wholes = terms.map(Math.floor);
  const fractions = terms.map((term, i) => term - wholes[i]);
  const sum = ([o, a, d]: number[], dx: number, dy: number): number => o + a * dx + d * dy;
  return (dx, dy) =>
    sum(wholes, dx, dy) * 256 + Math.floor((sum(fractions, dx, dy) + 2 ** -17) * 256);
}

/** An 8-bit source on a float surface runs from 0 to 1. */
export function inUnitsOf(format: Format, source: Image): Image {
  if (fullOf(format) === fullOf(source.format)) return source;
  const floats = format === 'r32float' ? format : 'rgba32float';
  return generate({ ...source, format: floats }, (x, y) =>
    getTexel(source, x, y).map((it) => it / 255),
  );
}

/** The source is copied here, so that it may be the surface itself. */
export function place(source: Image, options: ApplyOptions, format: Format): Placement {
  const { x = 0, y = 0, scale = 1, rotation = 0 } = options;
  const from = options.from ?? clip(source);
  const [scaleX, scaleY] = typeof scale === 'number' ? [scale, scale] : scale;
  const linear = options.filter === 'linear';
  const clipped = clip(source, from);

  const onTexels = !linear || (Number.isInteger(x) && Number.isInteger(y));
  if (scaleX === 1 && scaleY === 1 && rotation === 0 && onTexels) {
    const texels = inUnitsOf(format, crop(source, clipped));
    const box = {
      ...clipped,
      x: firstTexel(x) + clipped.x - from.x,
      y: firstTexel(y) + clipped.y - from.y,
    };
    return { box, texelAt: (column, row) => getTexel(texels, column - box.x, row - box.y) };
  }
  if (Math.min(Math.abs(scaleX), Math.abs(scaleY)) < MIN_SCALE || clipped.width === 0) {
    return { box: { x: 0, y: 0, width: 0, height: 0 }, texelAt: () => undefined };
  }

  const halfWidth = (from.width * Math.abs(scaleX)) / 2;
  const halfHeight = (from.height * Math.abs(scaleY)) / 2;
  const [centreX, centreY] = [x + halfWidth, y + halfHeight];
  const [anchorX, anchorY] = [Math.floor(centreX), Math.floor(centreY)];
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  const axisThrough = (middle: number, across: number, down: number): ReturnType<typeof axis> =>
    axis(
      middle + across * (anchorX + 0.5 - centreX) + down * (anchorY + 0.5 - centreY),
      across,
      down,
    );
  const uAt = axisThrough(from.width / 2, cos / scaleX, sin / scaleX);
  const vAt = axisThrough(from.height / 2, -sin / scaleY, cos / scaleY);

  const across = linear ? halvingsFor(scaleX, clipped.width) : 0;
  const down = linear ? halvingsFor(scaleY, clipped.height) : 0;
  const texels = inUnitsOf(format, halve(crop(source, clipped), across, down));
  const radius = Math.ceil(Math.hypot(halfWidth, halfHeight)) + 2;
  return {
    box: { x: anchorX - radius, y: anchorY - radius, width: 2 * radius, height: 2 * radius },
    texelAt(column, row) {
      const u = uAt(column - anchorX, row - anchorY) - (clipped.x - from.x) * 256;
      const v = vAt(column - anchorX, row - anchorY) - (clipped.y - from.y) * 256;
      if (u < 0 || v < 0 || u >= clipped.width * 256 || v >= clipped.height * 256) return undefined;
      return linear
        ? sampleLinear(texels, u >> across, v >> down)
        : getTexel(texels, u >> 8, v >> 8);
    },
  };
}
