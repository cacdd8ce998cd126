// The twin of project.wgsl and facets.wgsl: one decal on one map, a triangle at a time.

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
import { areaOf, Box, type Steps, type Vec } from './mesh-box.ts';
import {
  boundsOf,
  clamp,
  cornersOn,
  Islands,
  isInside,
  type Spot,
  spotsNear,
} from './mesh-islands.ts';
import { occluderOf } from './mesh-occlusion.ts';
import { inUnitsOf, masked, mixerOf } from './mixing.ts';
import { times } from './modes.ts';
import { halve } from './placement.ts';
import { arithmeticOf } from './values.ts';

/** A side of the box, and a full fade, in fixed point. */
const BOX = 2 ** 22;
/** A box coordinate that changes by more over a texel leaves its triangle out, and a fade that does is flattened. */
const MAX_STEP = 3;

/** A triangle, by its three corners. */
export interface Triangle {
  readonly positions: readonly Vec[];
  readonly normals: readonly Vec[] | undefined;
}

/** A value that varies evenly over the texture: that at one point, and its steps for each texel. */
interface Ramp {
  readonly from: Vec;
  readonly value: number;
  readonly across: number;
  readonly down: number;
}

/** The ramp that has these values at a triangle's corners. */
function rampOf(corners: readonly Vec[], [a, b, c]: Vec): Ramp {
  const [from, p, q] = corners;
  const across = ((b - a) * (q[1] - from[1]) - (c - a) * (p[1] - from[1])) / areaOf(corners);
  const down = ((c - a) * (p[0] - from[0]) - (b - a) * (q[0] - from[0])) / areaOf(corners);
  return { from, value: a, across, down };
}

const isGentle = ({ across, down }: Ramp): boolean => Math.abs(across) + Math.abs(down) <= MAX_STEP;

const fixed = (value: number): number => Math.round(value * BOX);

/** A ramp at a texel's centre, in fixed point. */
function valueAt({ from, value, across, down }: Ramp, { column, row, inTile }: Spot): number {
  const [dx, dy] = [column - inTile[0] + 0.5 - from[0], row - inTile[1] + 0.5 - from[1]];
  const atCorner = fixed(value + across * dx + down * dy);
  return atCorner + fixed(across) * inTile[0] + fixed(down) * inTile[1];
}

/** A ramp's steps for an eighth of a texel, in fixed point. */
const eighthOf = ({ across, down }: Ramp): Vec => [fixed(across) >> 3, fixed(down) >> 3];

/** The decal's strength over a triangle, given the cosine at each corner. None if it is gone all over. */
function fadeOf(corners: readonly Vec[], cosines: Vec, angles: Vec): Ramp | undefined {
  const [start, end] = angles.map(Math.cos);
  const [a, b, c] = cosines.map((it) => clamp((it - end) / (start - end), -64, 64));
  if (Math.max(a, b, c) <= 0) return undefined;
  const smooth = rampOf(corners, [a, b, c]);
  return isGentle(smooth) ? smooth : rampOf(corners, new Array(3).fill((a + b + c) / 3));
}

/** Bounds on the texture that hold the part of a triangle which the projector sees within the box's sides. */
function boundsUnder(corners: readonly Vec[], points: readonly Vec[]): Vec {
  const [x, y] = [0, 1].map((axis) =>
    rampOf(
      points,
      corners.map((corner) => corner[axis]),
    ),
  );
  const outline = [0, 1, 2, 3].map((i) =>
    [x, y].map(
      (it) => it.value + it.across * ((i & 1) - it.from[0]) + it.down * ((i >> 1) - it.from[1]),
    ),
  );
  const [own, box] = [boundsOf(corners), boundsOf(outline)];
  return own.map((it, i) => (i < 2 ? Math.max(it, box[i]) : Math.min(it, box[i])));
}

/** Gives the source's texel at a point of the box, filtered for a triangle with these ramps. */
type Sampler = (ramps: readonly Ramp[], point: Vec) => Texel;

function samplerOf(
  { format }: Image,
  source: Image,
  { from, filter = 'linear', space, as }: ProjectOptions,
  opaque: boolean,
): Sampler {
  const part = crop(source, from);
  const sides = [part.width, part.height];
  const meaning = { linearLight: space === 'linear', opaque };
  // Coverage is no colour, so it is halved as it is stored.
  const halving = as === 'coverage' ? { ...meaning, linearLight: false } : meaning;
  const levels: Record<string, Image> = {};
  return (ramps, point) => {
    // The share of the source that a surface texel spans.
    const spans = ramps
      .slice(0, 2)
      .map(({ across, down }) => Math.sqrt(fixed(across) ** 2 + fixed(down) ** 2) / BOX);
    const size = sides.map((side, i) =>
      filter === 'linear' ? halvedSize(1 / (spans[i] * side), side) : side,
    );
    levels[size.join()] ??= inUnitsOf(format, halve(part, size[0], size[1], halving), as);
    const texels = levels[size.join()];
    const [u, v] = size.map((side, i) => Math.floor((clamp(point[i], 0, BOX - 1) * side) / 64));
    if (filter !== 'linear') return getTexel(texels, u >> 16, v >> 16);
    const widths = spans.map((span, i) => clamp(span * size[i], 1, 2));
    return sampleLinear(texels, u + 0.5, v + 0.5, { widths, fine: true, ...meaning });
  };
}

/** Whether a triangle does not lie wholly beyond one side of the box. */
const reachesBox = (points: readonly Vec[]): boolean =>
  [0, 1, 2].every((i) => points.some((it) => it[i] >= 0) && points.some((it) => it[i] <= 1));

/** `layout` has the UVs of the triangles that use the texture, by their numbers. Any triangle may hide them. */
export function projectDecal(
  triangles: readonly Triangle[],
  layout: ReadonlyMap<number, readonly Vec[]>,
  surface: Image,
  source: Image,
  options: ProjectOptions,
): void {
  const { format } = surface;
  const { occlude = true, padding = 4, fade, normalFormat } = options;
  const math = arithmeticOf(format);
  const box = new Box(options);
  const inBox = triangles.map(({ positions }) => positions.map((it) => box.pointOf(it)));
  const occluders = occlude ? inBox.filter(reachesBox).map(occluderOf) : [];
  const islands = new Islands(surface, layout, padding);
  const { opaque, mix } = mixerOf(surface, source.format, options);
  const sample = samplerOf(surface, source, options, opaque);
  const mask = options.mask && crop(options.mask as Image);
  const within = clip(surface, options.clip);
  /** The texels that an earlier triangle has painted. */
  const taken = new Set<number>();
  if (clip(source, options.from).width === 0) return;

  const opacityAt = ({ x, y }: Spot, strength: number): number => {
    const whole = math.fraction(options.opacity ?? 1);
    const share = (Math.max(strength, 0) >> 6) / (isFloat(format) ? 65536 : 1);
    const faded = strength < BOX ? times(math, whole, share) : whole;
    return mask ? masked(format, faded, mask, x, y) : faded;
  };

  for (const [triangle, uvs] of layout) {
    const [points, corners] = [inBox[triangle], cornersOn(surface, uvs)];
    if (!reachesBox(points) || !box.faces(points) || areaOf(corners) === 0) continue;
    const ramps = [0, 1, 2].map((axis) =>
      rampOf(
        corners,
        points.map((point) => point[axis]),
      ),
    );
    const steps: Steps = [ramps.map((it) => it.across), ramps.map((it) => it.down)];
    const cosines = [0, 1, 2].map((i) => box.facing(steps, triangles[triangle].normals?.[i]));
    const strength = fade ? fadeOf(corners, cosines, fade) : rampOf(corners, [1, 1, 1]);
    if (!ramps.every(isGentle) || !strength) continue;
    const turn = normalFormat && box.turn(steps, normalFormat === 'gl' ? -1 : 1);
    const rounding = ramps.flatMap(eighthOf).reduce((sum, it) => sum + Math.abs(it), 0);

    for (const spot of spotsNear(surface, boundsUnder(corners, points), padding + 1)) {
      const { x, y } = spot;
      if (!contains(within, x, y) || taken.has(y * surface.width + x)) continue;
      const inside = isInside(corners, spot);
      const way = inside ? [0, 0] : islands.wayFrom(spot, triangle);
      if (!way) continue;
      // The triangle's nearest point decides whether a texel is painted, and the texel's own what it shows.
      const nearestOf = (ramp: Ramp): number =>
        valueAt(ramp, spot) + eighthOf(ramp)[0] * way[0] + eighthOf(ramp)[1] * way[1];
      const nearest = ramps.map(nearestOf);
      if (nearest.some((it) => it < 0 || it >= BOX)) continue;
      if (occluders.some((hides) => hides(nearest, inside ? 0 : rounding))) continue;
      taken.add(y * surface.width + x);

      const opacity = opacityAt(spot, nearestOf(strength));
      if (opacity <= 0) continue;
      const sampled = sample(
        ramps,
        ramps.map((ramp) => valueAt(ramp, spot)),
      );
      const texel = turn ? turnNormal(format, turn, sampled) : sampled;
      setTexel(surface, x, y, mix(texel, getTexel(surface, x, y), opacity), options.channels);
    }
  }
}
