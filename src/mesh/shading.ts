// What a triangle's slant does to a decal: how it fades, and how its normals turn.

import { clamp } from '../common/numbers.ts';
import type { Geometry } from './geometry.ts';
import type { Projector } from './projector.ts';
import { cross, dot, mix, scaled, unit, type Vec3, vectorAt } from './vectors.ts';

/** The box's u, v and w, as a step across the texture and a step down it change them. */
export interface Steps {
  readonly across: ArrayLike<number>;
  readonly down: ArrayLike<number>;
}

/** A corner's fade lies no further from 0 than this. */
const MAX_FADE = 64;

/** The two steps in the mesh's units, and the normal that faces the projector. The axes are the box's. */
function frameOf({ sides }: Projector, steps: Steps): [Vec3, Vec3, Vec3] {
  const [across, down] = [steps.across, steps.down].map(
    (it): Vec3 => [it[0] * sides[0], it[1] * sides[1], it[2] * sides[2]],
  );
  const normal = unit(cross(across, down));
  return [across, down, normal[2] > 0 ? scaled(normal, -1) : normal];
}

/** The strength at each corner, which the kernel holds to 0 … 1. With the mesh's normals it is smooth across edges. */
export function fadesOf(
  { normals, indices }: Geometry,
  triangle: number,
  projector: Projector,
  steps: Steps,
): number[] {
  const [start, end] = projector.fade as readonly number[];
  const [x, y, z] = projector.toFacing;
  return [0, 1, 2].map((corner) => {
    const own = normals && vectorAt(normals, 3 * indices[3 * triangle + corner]);
    const smooth = own ? -unit([dot(x, own), dot(y, own), dot(z, own)])[2] : Number.NaN;
    const cosine = Number.isNaN(smooth) ? -frameOf(projector, steps)[2][2] : smooth;
    return clamp((cosine - end) / (start - end), -MAX_FADE, MAX_FADE);
  });
}

/**
 * The matrix, by columns, that takes a normal's x and y from the decal to the triangle's tangent frame. The
 * decal is first tilted onto the triangle by the shortest turn, so a flat decal leaves the surface flat.
 */
export function turnOf(projector: Projector, steps: Steps, greenDown: number): number[] {
  const [across, down, normal] = frameOf(projector, steps);
  const tangent = unit(across);
  const square = cross(normal, tangent);
  const bitangent = scaled(square, Math.sign(dot(square, down)));
  const halfway: Vec3 = [normal[0], normal[1], normal[2] - 1];
  const [right, below] = [0, 1].map((axis) => {
    const flip = Math.sign(projector.sides[axis]);
    return mix([1 - axis, axis, 0], flip, halfway, (-flip * normal[axis]) / (1 - normal[2]));
  });
  return [
    dot(right, tangent),
    greenDown * dot(right, bitangent),
    greenDown * dot(below, tangent),
    dot(below, bitangent),
  ];
}
