// The first triangle that a ray meets.

import type { Geometry } from './geometry.ts';
import type { MeshHit } from './options.ts';
import { cross, dot, mix, unit, type Vec3, vectorAt } from './vectors.ts';

/** Triangles and boxes count as larger by this share, so that no ray slips between two. */
const ALLOWANCE = 1e-9;

export interface Ray {
  readonly origin: Vec3;
  /** Of length 1. */
  readonly direction: Vec3;
  readonly far: number;
  readonly backFaces: boolean;
}

/** By the method of Möller and Trumbore. Of triangles at the same distance, the first in the mesh wins. */
export function raycast(
  geometry: Geometry,
  uvs: Float32Array,
  { origin, direction, far, backFaces }: Ray,
): MeshHit | undefined {
  const { positions, indices } = geometry;
  let nearest = far;
  let best: { triangle: number; s: number; t: number; normal: Vec3 } | undefined;

  const meets = (boxes: Float32Array, at: number): boolean => {
    let enter = 0;
    let leave = nearest;
    for (let axis = 0; axis < 3; axis++) {
      const low = boxes[at + axis] - origin[axis];
      const high = boxes[at + 3 + axis] - origin[axis];
      const step = direction[axis];
      if (step === 0) {
        if (low > 0 || high < 0) return false;
      } else {
        enter = Math.max(enter, (step > 0 ? low : high) / step);
        leave = Math.min(leave, (step > 0 ? high : low) / step);
      }
    }
    return enter <= leave * (1 + ALLOWANCE);
  };

  geometry.bvh.search(meets, (triangle) => {
    const corner = (i: number): Vec3 => vectorAt(positions, 3 * indices[3 * triangle + i]);
    const first = corner(0);
    const [sideS, sideT] = [mix(corner(1), 1, first, -1), mix(corner(2), 1, first, -1)];
    const normal = cross(sideS, sideT);
    const facing = -dot(direction, normal);
    if (backFaces ? facing === 0 : facing <= 0) return;
    const offset = mix(origin, 1, first, -1);
    const swept = cross(offset, direction);
    const [s, t] = [dot(sideT, swept) / facing, -dot(sideS, swept) / facing];
    const distance = dot(offset, normal) / facing;
    if (!(Math.min(s, t, 1 - s - t) >= -ALLOWANCE && distance >= 0 && distance <= nearest)) return;
    if (best && distance === nearest && best.triangle < triangle) return;
    nearest = distance;
    best = { triangle, s, t, normal };
  });
  if (!best) return undefined;

  const { triangle, s, t, normal } = best;
  const uv = (axis: number): number =>
    [1 - s - t, s, t].reduce(
      (sum, weight, i) => sum + weight * uvs[2 * indices[3 * triangle + i] + axis],
      0,
    );
  return {
    distance: nearest,
    position: [...mix(origin, 1, direction, nearest)],
    normal: [...unit(normal)],
    uv: [uv(0), uv(1)],
    triangle,
  };
}
