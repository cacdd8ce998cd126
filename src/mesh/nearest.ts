// The point of a mesh that lies nearest to a point in space.

import { clamp } from '../common/numbers.ts';
import type { Geometry } from './geometry.ts';
import { cross, dot, mix, scaled, unit, type Vec3, vectorAt } from './vectors.ts';

/** Squared distances within this share of each other are the same. */
const TIE = 1e-9;

/** A point of a surface, and the way that it faces. */
export interface Placed {
  readonly position: Vec3;
  readonly normal: Vec3;
}

export interface Contact extends Placed {
  readonly triangle: number;
}

/** The way to a triangle from the origin, where its corners are given. */
function wayTo(corners: readonly Vec3[], normal: Vec3): Vec3 {
  const edges = corners.map((from, i) => mix(corners[(i + 1) % 3], 1, from, -1));
  if (corners.every((from, i) => dot(cross(from, edges[i]), normal) >= 0))
    return scaled(normal, dot(corners[0], normal));
  return corners
    .map((from, i) =>
      mix(from, 1, edges[i], clamp(-dot(from, edges[i]) / dot(edges[i], edges[i]), 0, 1)),
    )
    .reduce((best, way) => (dot(way, way) < dot(best, best) ? way : best));
}

/**
 * None if no triangle lies within `reach`. With `counts`, only the triangles that it accepts are looked at.
 * Of those that are equally near, the first in the mesh wins.
 */
export function nearestTo(
  geometry: Geometry,
  point: Vec3,
  reach: number,
  counts?: (normal: Vec3, triangle: number) => boolean,
): Contact | undefined {
  const { positions, indices } = geometry;
  let least = reach * reach;
  let best: Contact | undefined;
  const meets = (boxes: Float32Array, at: number): boolean => {
    let squared = 0;
    for (let axis = 0; axis < 3; axis++)
      squared +=
        Math.max(boxes[at + axis] - point[axis], point[axis] - boxes[at + 3 + axis], 0) ** 2;
    return squared <= least + TIE * reach * reach;
  };
  geometry.bvh.search(meets, (triangle) => {
    const corners = [0, 1, 2].map((i) =>
      mix(vectorAt(positions, 3 * indices[3 * triangle + i]), 1, point, -1),
    );
    const normal = unit(
      cross(mix(corners[1], 1, corners[0], -1), mix(corners[2], 1, corners[0], -1)),
    );
    // A triangle with no area has NaN for a normal.
    if (Number.isNaN(normal[0]) || counts?.(normal, triangle) === false) return;
    const way = wayTo(corners, normal);
    const nearer = least - dot(way, way);
    if (best && Math.abs(nearer) <= TIE * reach * reach ? triangle > best.triangle : nearer < 0)
      return;
    least -= nearer;
    best = { position: mix(point, 1, way, 1), normal, triangle };
  });
  return best;
}
