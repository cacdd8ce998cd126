// The twin of facets.wgsl: the texels that a projection reaches, a triangle at a time.

import type { Size } from '../common/rect.ts';
import type { ProjectOptions } from '../mesh/options.ts';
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

/** A side of the box, and a full fade, in fixed point. */
export const BOX = 2 ** 22;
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

/** Whether a triangle does not lie wholly beyond one side of the box. */
const reachesBox = (points: readonly Vec[]): boolean =>
  [0, 1, 2].every((i) => points.some((it) => it[i] >= 0) && points.some((it) => it[i] <= 1));

/** A mesh's triangles, and by their numbers the UVs of those that use one texture. */
export interface Model {
  readonly triangles: readonly Triangle[];
  readonly layout: ReadonlyMap<number, readonly Vec[]>;
}

export interface Reached extends Spot {
  /** The texel's own point in the box, and the fade at its triangle's nearest, in fixed point. */
  readonly point: Vec;
  readonly strength: number;
  /** The share of the box that the texel spans along each axis. */
  readonly spans: Vec;
  /** For normals: the matrix that turns them. */
  readonly turn: number[] | undefined;
}

/** The last that were found for each layout, because a stroke asks for them at every dab. */
const lastIslands = new WeakMap<object, [key: string, Islands]>();

function islandsOf(layout: Model['layout'], size: Size, padding: number): Islands {
  const key = `${size.width} ${size.height} ${padding}`;
  const [lastKey, last] = lastIslands.get(layout) ?? [];
  const islands = last && key === lastKey ? last : new Islands(size, layout, padding);
  lastIslands.set(layout, [key, islands]);
  return islands;
}

/** Gives each texel once. Any triangle may hide it. A `ball` also reaches a little past a right angle. */
export function* texelsUnder(
  { triangles, layout }: Model,
  size: Size,
  options: ProjectOptions,
  ball = false,
): Generator<Reached> {
  const { occlude = true, padding = 4, fade, normalFormat } = options;
  const box = new Box(options);
  const inBox = triangles.map(({ positions }) => positions.map((it) => box.pointOf(it)));
  const occluders = occlude ? inBox.filter(reachesBox).map(occluderOf) : [];
  const islands = islandsOf(layout, size, padding);
  /** The texels that an earlier triangle has had. */
  const taken = new Set<number>();

  for (const [triangle, uvs] of layout) {
    const [points, corners] = [inBox[triangle], cornersOn(size, uvs)];
    if (!reachesBox(points) || !box.faces(points, ball ? -0.25 : 0) || areaOf(corners) === 0)
      continue;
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
    const spans = ramps.map(
      ({ across, down }) => Math.sqrt(fixed(across) ** 2 + fixed(down) ** 2) / BOX,
    );
    const bounds = ball ? boundsOf(corners) : boundsUnder(corners, points);

    for (const spot of spotsNear(size, bounds, padding + 1)) {
      const { x, y } = spot;
      if (taken.has(y * size.width + x)) continue;
      const inside = isInside(corners, spot);
      const way = inside ? [0, 0] : islands.wayFrom(spot, triangle);
      if (!way) continue;
      // The triangle's nearest point decides whether a texel is painted, and the texel's own what it shows.
      const nearestOf = (ramp: Ramp): number =>
        valueAt(ramp, spot) + eighthOf(ramp)[0] * way[0] + eighthOf(ramp)[1] * way[1];
      const nearest = ramps.map(nearestOf);
      if (nearest.some((it) => it < 0 || it >= BOX)) continue;
      if (occluders.some((hides) => hides(nearest, inside ? 0 : rounding))) continue;
      taken.add(y * size.width + x);
      const point = ramps.map((ramp) => valueAt(ramp, spot));
      yield { ...spot, point, strength: nearestOf(strength), spans, turn };
    }
  }
}
