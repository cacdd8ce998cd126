// Scaled, rotated and filtered patches: the fixed-point map from surface texels to source texels.

import { MAX_SCALE } from '../common/limits.ts';
import { between, intersect, type Rect, type Size } from '../common/rect.ts';
import { BRUSH_ACROSS, BRUSH_DOWN, BRUSH_ORIGIN } from '../common/wgsl.generated.ts';

/** The coordinate of texel (X, Y) is origin + across·(X − anchorX) + down·(Y − anchorY). */
interface Axis {
  readonly origin: number;
  readonly across: number;
  readonly down: number;
}

interface Affine {
  readonly u: Axis;
  readonly v: Axis;
}

/** `u, v` are source coordinates, from the corner of the halved cut. */
export interface Mapping extends Affine {
  /** Holds every texel that the patch can cover. */
  readonly box: Rect;
  readonly anchorX: number;
  readonly anchorY: number;
  /** How often the cut is halved for the filter, across and down. */
  readonly halvings: readonly [number, number];
  /** The size of the halved cut. */
  readonly extent: readonly [number, number];
  /** How many of the halved texels one surface texel spans, across and down. */
  readonly span: readonly [number, number];
  /**
   * For an antialiased patch: the map to its cut, and the cut's size, in units of a surface texel's
   * width along the patch's axes.
   */
  readonly outline: (Affine & Size) | undefined;
}

export interface Transform {
  readonly scaleX: number;
  readonly scaleY: number;
  readonly rotation: number;
  readonly halvings: readonly [number, number];
  readonly antialias: boolean;
}

const UNIT = 2 ** 32;
/** Kernels keep 16 bits of the fraction. Half of their last place makes that a rounding. */
const BIAS = 2 ** -17;
/** More than rounding can move a patch's edge, in surface texels. */
const MARGIN = 0.49;

const quantise = (value: number): number => Math.round(value * UNIT) / UNIT;

/** An odd size is rounded up. */
export const halved = (size: number, times: number): number => Math.ceil(size / 2 ** times);

/** How often the linear filter halves `size` texels, so that a surface texel spans less than two. */
export function halvingsFor(scale: number, size: number): number {
  let count = 0;
  while (halved(size, count) >= Math.max(2, 2 * size * Math.abs(scale))) count++;
  return count;
}

/** `cut` is the part of `from` on the source. Returns nothing for a patch too thin to draw. */
export function mapPatch(
  x: number,
  y: number,
  from: Rect,
  cut: Rect,
  { scaleX, scaleY, rotation, halvings, antialias }: Transform,
): Mapping | undefined {
  const [sizeX, sizeY] = [Math.abs(scaleX), Math.abs(scaleY)];
  if (Math.min(sizeX, sizeY) < 1 / MAX_SCALE) return undefined;
  const halfWidth = (from.width * sizeX) / 2;
  const halfHeight = (from.height * sizeY) / 2;
  const centreX = x + halfWidth;
  const centreY = y + halfHeight;
  const anchorX = Math.floor(centreX);
  const anchorY = Math.floor(centreY);
  const cos = Math.cos(rotation);
  const sin = Math.sin(rotation);

  const axis = (
    zoom: number,
    middle: number,
    skipped: number,
    across: number,
    down: number,
  ): Axis => ({
    origin:
      quantise(
        zoom * (middle + across * (anchorX + 0.5 - centreX) + down * (anchorY + 0.5 - centreY)),
      ) - quantise(zoom * skipped),
    across: quantise(zoom * across),
    down: quantise(zoom * down),
  });
  const u = (zoom: number): Axis =>
    axis(zoom, from.width / 2, cut.x - from.x, cos / scaleX, sin / scaleX);
  const v = (zoom: number): Axis =>
    axis(zoom, from.height / 2, cut.y - from.y, -sin / scaleY, cos / scaleY);
  const extent = [halved(cut.width, halvings[0]), halved(cut.height, halvings[1])] as const;
  const zoomX = extent[0] / cut.width;
  const zoomY = extent[1] / cut.height;
  const slant = Math.abs(cos) + Math.abs(sin);
  const [outlineX, outlineY] = [sizeX / slant, sizeY / slant];
  const margin = antialias ? 1 : MARGIN;
  const reachX = Math.abs(cos) * halfWidth + Math.abs(sin) * halfHeight + margin;
  const reachY = Math.abs(sin) * halfWidth + Math.abs(cos) * halfHeight + margin;
  return {
    box: between(
      Math.round(centreX - reachX),
      Math.round(centreY - reachY),
      Math.round(centreX + reachX),
      Math.round(centreY + reachY),
    ),
    anchorX,
    anchorY,
    u: u(zoomX),
    v: v(zoomY),
    halvings,
    extent,
    span: [zoomX / sizeX, zoomY / sizeY],
    outline: antialias
      ? {
          u: u(outlineX),
          v: v(outlineY),
          width: cut.width * outlineX,
          height: cut.height * outlineY,
        }
      : undefined,
  };
}

/** Narrows a rectangle to the columns in which the patch can cover a texel of its rows. */
export function narrowed({ u, v, anchorX, anchorY, extent }: Mapping, rows: Rect): Rect {
  const half = rows.height / 2;
  return [u, v].reduce((rect, { origin, across, down }, axis) => {
    // An axis that does not change along a row admits all of the row, or none.
    const step = across || 1 / UNIT;
    const middle = anchorX + (extent[axis] / 2 - origin - down * (rows.y + half - anchorY)) / step;
    // Two texels more on each side allow for rounding and for antialiased edges.
    const reach = Math.ceil((extent[axis] / 2 + Math.abs(down) * (half + 2)) / Math.abs(step)) + 3;
    return intersect(rect, { ...rows, x: Math.floor(middle) - reach + 1, width: 2 * reach });
  }, rows);
}

const fraction = (value: number): number => value - Math.floor(value);

/** Stores `whole + rest` as sampling.wgsl reads a coordinate: its whole part, then its fraction. */
function store(words: Uint32Array, at: number, whole: number, rest: number): void {
  words[at] = whole + Math.floor(rest);
  words[at + 2] = fraction(rest) * UNIT;
}

/**
 * Writes a map into the brush at `base`, for a patch clipped to start `dx, dy` from its anchor. Whole parts and
 * fractions are summed apart, which is exact in doubles: however a patch is clipped, its texels are the same.
 */
export function writeAffine(
  { u, v }: Affine,
  dx: number,
  dy: number,
  words: Uint32Array,
  base: number,
): void {
  [u, v].forEach(({ origin, across, down }, axis) => {
    store(
      words,
      base + BRUSH_ORIGIN + axis,
      Math.floor(origin) + Math.floor(across) * dx + Math.floor(down) * dy,
      fraction(origin) + fraction(across) * dx + fraction(down) * dy + BIAS,
    );
    store(words, base + BRUSH_ACROSS + axis, 0, across);
    store(words, base + BRUSH_DOWN + axis, 0, down);
  });
}
