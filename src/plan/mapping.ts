// Scaled, rotated and filtered patches: the fixed-point map from surface texels to source texels.

import { MAX_SCALE } from '../common/limits.ts';
import { between, type Rect } from '../common/rect.ts';

/** The coordinate of texel (X, Y) is origin + across·(X − anchorX) + down·(Y − anchorY). */
interface Axis {
  readonly origin: number;
  readonly across: number;
  readonly down: number;
}

export interface Mapping {
  /** Holds every texel that the patch can cover. */
  readonly box: Rect;
  readonly anchorX: number;
  readonly anchorY: number;
  /** Source coordinates, from the corner of the part of `from` that lies on the source. */
  readonly u: Axis;
  readonly v: Axis;
}

export interface Transform {
  readonly scaleX: number;
  readonly scaleY: number;
  readonly rotation: number;
}

const UNIT = 2 ** 32;
/** Kernels keep 16 bits of the fraction. Half of their last place makes that a rounding. */
const BIAS = 2 ** -17;
/** More than rounding can move a patch's edge, in surface texels. */
const MARGIN = 0.49;

const quantise = (value: number): number => Math.round(value * UNIT) / UNIT;

/** `cut` is the part of `from` on the source. Returns nothing for a patch too thin to draw. */
export function mapPatch(
  x: number,
  y: number,
  from: Rect,
  cut: Rect,
  { scaleX, scaleY, rotation }: Transform,
): Mapping | undefined {
  if (Math.min(Math.abs(scaleX), Math.abs(scaleY)) < 1 / MAX_SCALE) return undefined;
  const halfWidth = (from.width * Math.abs(scaleX)) / 2;
  const halfHeight = (from.height * Math.abs(scaleY)) / 2;
  const centreX = x + halfWidth;
  const centreY = y + halfHeight;
  const anchorX = Math.floor(centreX);
  const anchorY = Math.floor(centreY);
  const cos = Math.cos(rotation);
  const sin = Math.sin(rotation);

  const axis = (middle: number, skipped: number, across: number, down: number): Axis => ({
    origin:
      quantise(middle + across * (anchorX + 0.5 - centreX) + down * (anchorY + 0.5 - centreY)) -
      skipped,
    across: quantise(across),
    down: quantise(down),
  });
  const reachX = Math.abs(cos) * halfWidth + Math.abs(sin) * halfHeight + MARGIN;
  const reachY = Math.abs(sin) * halfWidth + Math.abs(cos) * halfHeight + MARGIN;
  return {
    box: between(
      Math.round(centreX - reachX),
      Math.round(centreY - reachY),
      Math.round(centreX + reachX),
      Math.round(centreY + reachY),
    ),
    anchorX,
    anchorY,
    u: axis(from.width / 2, cut.x - from.x, cos / scaleX, sin / scaleX),
    v: axis(from.height / 2, cut.y - from.y, -sin / scaleY, cos / scaleY),
  };
}

/** How often the linear filter halves a source of `size` texels, to step by less than 1.5 of them. */
export function halvingsFor(scale: number, size: number): number {
  let count = 0;
  while (Math.abs(scale) * 1.5 * 2 ** count <= 1 && size > 2 ** count) count++;
  return count;
}

const fraction = (value: number): number => value - Math.floor(value);

/** Stores `whole + rest` as paint_brush.wgsl reads a coordinate: its whole part, then its fraction. */
function store(words: Uint32Array, at: number, whole: number, rest: number): void {
  words[at] = whole + Math.floor(rest);
  words[at + 2] = fraction(rest) * UNIT;
}

/**
 * Writes the mapping of a patch clipped to start at texel (x, y). Whole parts and fractions are summed
 * apart, which is exact in doubles: however a patch is clipped, its texels are the same.
 */
export function writeMapping(
  mapping: Mapping,
  x: number,
  y: number,
  words: Uint32Array,
  at: { origin: number; across: number; down: number },
  base: number,
): void {
  const dx = x - mapping.anchorX;
  const dy = y - mapping.anchorY;
  [mapping.u, mapping.v].forEach(({ origin, across, down }, axis) => {
    store(
      words,
      base + at.origin + axis,
      Math.floor(origin) + Math.floor(across) * dx + Math.floor(down) * dy,
      fraction(origin) + fraction(across) * dx + fraction(down) * dy + BIAS,
    );
    store(words, base + at.across + axis, 0, across);
    store(words, base + at.down + axis, 0, down);
  });
}
