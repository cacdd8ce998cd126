// The twin of occlusion.wgsl: whether a triangle lies between the projector and a point.

import { cross, dot, minus, type Vec } from './mesh-box.ts';
import { boundsOf, clamp } from './mesh-islands.ts';

/** Occlusion takes coarse points, which run from minus this to this across the box. */
const HALF = 2 ** 14;
/** The largest term of an edge function, and of a plane's normal. */
const EDGE_UNIT = 2 ** 14;
const PLANE_UNIT = 2 ** 13;
/** A triangle is grown by so many coarse steps, and hides only what lies so many behind it. */
const GROWTH = 3;
const DEPTH_BIAS = 32;
/** A triangle that the projector sees narrower than this share of its length hides nothing. */
const SLIVER = 1e-9;

/** Takes a point in the box and how far rounding may have moved it, both with 22 binary places. */
export type Hides = (point: Vec, slack: number) => boolean;

const constant = (value: number): number => clamp(Math.round(value), -(2 ** 30), 2 ** 30);

/** Gives the test for the triangle with these box coordinates. Its back hides as its front does. */
export function occluderOf(points: readonly Vec[]): Hides {
  const corners = points.map((point) => point.map((it) => (it - 0.5) * 2 * HALF));
  const [s, t] = [minus(corners[1], corners[0]), minus(corners[2], corners[0])];
  const normal = cross(s, t);
  const squares = s[0] * s[0] + s[1] * s[1] + t[0] * t[0] + t[1] * t[1];
  if (Math.abs(normal[2]) <= SLIVER * squares) return () => false;
  const winding = Math.sign(normal[2]);

  const [left, top, right, bottom] = boundsOf(corners).map((it, i) =>
    clamp(Math.floor(it + (i < 2 ? -GROWTH : GROWTH)), -HALF, HALF - 1),
  );
  const edges = corners.map(([x, y], i) => {
    const next = corners[(i + 1) % 3];
    const [a, b] = [y - next[1], next[0] - x];
    const scale = (winding * EDGE_UNIT) / Math.max(Math.abs(a), Math.abs(b));
    const atCentre = constant(GROWTH * EDGE_UNIT - (a * x + b * y) * scale);
    return [Math.round(a * scale), Math.round(b * scale), atCentre];
  });
  const zoom = (winding * PLANE_UNIT) / Math.max(...normal.map(Math.abs));
  const plane = normal.map((it) => Math.round(it * zoom));
  const atCentre = constant(-dot(normal, corners[0]) * zoom);

  return (point, slack) => {
    const x = (point[0] >> 7) - HALF;
    const y = (point[1] >> 7) - HALF;
    if (x < left || x > right || y < top || y > bottom) return false;
    if (edges.some((edge) => dot(edge, [x, y, 1]) < 0)) return false;
    const bias = (DEPTH_BIAS + (slack >> 7)) * PLANE_UNIT;
    const isBehind = (z: number): boolean => dot(plane, [x, y, z]) + atCentre > bias;
    // The part of a triangle that lies in front of the box hides nothing.
    return !isBehind(-HALF) && isBehind((point[2] >> 7) - HALF);
  };
}
