// Turns an engine's hit into the box of a projection.

import { type Fields, refuse } from '../check/values.ts';
import type { DecalBox } from '../mesh/options.ts';
import { checkVector, cross, dot, mix, scaled, type Vec3, vectorAt } from '../mesh/vectors.ts';
import type { ModelHit, Shape } from './engine-model.ts';
import type { ShapeAtHit } from './mesh-cache.ts';

/** Where a hit is in world space, in the mesh's present pose. */
export interface Impact {
  readonly position: Vec3;
  /** Of the side that was hit. */
  readonly normal: Vec3;
  readonly behind: boolean;
}

export function impactOf(hit: ModelHit<unknown>, shape: ShapeAtHit): Impact {
  const { triangle, at } = hit;
  const { transform, parts } = shape.source;
  const part = parts.find(({ first, count }) => triangle >= first && triangle < first + count);
  if (!part) return refuse("The hit's triangle", triangle, 'a hit on the mesh as it is now');
  const [x, y, z, origin] = [0, 4, 8, 12].map((column) => vectorAt(transform, column));
  const [a, b, c] = [0, 1, 2].map((corner) => {
    const own = vectorAt(shape.pose.positions, 3 * shape.indices[3 * triangle + corner]);
    return mix(mix(x, own[0], y, own[1]), 1, mix(z, own[2], origin, 1), 1);
  });
  const mirrored = dot(x, cross(y, z)) < 0;
  const across = cross(mix(b, 1, a, -1), mix(c, 1, a, -1));
  const front = scaled(across, mirrored === part.clockwise ? 1 : -1);
  const behind = part.sides === 'both' ? hit.isBehind(front) : part.sides === 'back';
  const position =
    'point' in at ? at.point : mix(mix(a, at.weights[0], b, at.weights[1]), 1, c, at.weights[2]);
  return { position, normal: scaled(front, behind ? -1 : 1), behind };
}

/** Whether a mesh may reach into a box of this size. */
export function isNear(
  { bounds }: Shape<unknown>,
  { position }: Impact,
  { size, depth }: DecalBox,
): boolean {
  if (!bounds) return true;
  const [width, height] = typeof size === 'number' ? [size, size] : size;
  const reach = Math.hypot(width, height, depth ?? Math.max(Math.abs(width), Math.abs(height))) / 2;
  return Math.hypot(...mix(bounds.centre, 1, position, -1)) <= bounds.radius + reach;
}

/** Projections are right-handed, so a left-handed world is mirrored in z for them. */
export function boxAt(impact: Impact, options: Fields<string>, leftHanded: boolean): DecalBox {
  const vector = (name: string, value: unknown): Vec3 => {
    const [x, y, z] = checkVector(name, value);
    return [x, y, leftHanded ? -z : z];
  };
  const { normal = impact.normal, up } = options;
  return {
    ...(options as unknown as DecalBox),
    position: vector("The hit's point", impact.position),
    normal: vector('normal', normal),
    up: up === undefined ? undefined : vector('up', up),
  };
}

/** A mesh's world matrix, for a box from `boxAt`. */
export const transformOf = ({ transform }: Shape<unknown>, leftHanded: boolean): number[] =>
  Array.from(transform, (value, i) => (leftHanded && i % 4 === 2 ? -value : value));
