// The part of a triangle that lies in a projection's box.

import type { TexelTriangle } from './texel-triangle.ts';
import { vectorAt } from './vectors.ts';

/**
 * Its left, top, right and bottom on the texture, or none if there is no such part. `points` has the box
 * coordinates of the triangle's corners from `at`.
 */
export function clippedBounds(
  { x, y }: TexelTriangle,
  points: Float64Array,
  at: number,
): number[] | undefined {
  let polygon = [0, 1, 2].map((i) => [...vectorAt(points, at + 3 * i), x[i], y[i]]);
  for (let side = 0; side < 6; side++) {
    const depth = (corner: number[]): number => (side < 3 ? corner[side] : 1 - corner[side - 3]);
    if (polygon.every((corner) => depth(corner) >= 0)) continue;
    const kept: number[][] = [];
    polygon.forEach((from, i) => {
      const to = polygon[(i + 1) % polygon.length];
      const [own, next] = [depth(from), depth(to)];
      if (own >= 0) kept.push(from);
      if (own >= 0 !== next >= 0)
        kept.push(from.map((it, k) => it + ((to[k] - it) * own) / (own - next)));
    });
    polygon = kept;
  }
  if (polygon.length === 0) return undefined;
  const [columns, rows] = [3, 4].map((k) => polygon.map((corner) => corner[k]));
  return [Math.min(...columns), Math.min(...rows), Math.max(...columns), Math.max(...rows)];
}
