// The copies that symmetry makes of a place.

import type { Point, Size } from '../common/geometry.ts';
import type { Work } from '../document/work.ts';
import { hitOf } from '../model/raycast.ts';
import { addScaled, subtract, type Vec3 } from '../model/vector.ts';
import { symmetry } from './settings.ts';
import type { Hit } from './tool.ts';

export interface Copy {
  /** The axis that it mirrors, before it turns. */
  readonly mirror: 'none' | 'x' | 'y' | 'z';
  readonly radians: number;
}

/** The first is the place itself. */
export function copiesOf(flat: boolean): Copy[] {
  const [mirror, count] = [symmetry.mirror.value, symmetry.count.value];
  const mirrors = mirror === 'none' || (flat && mirror === 'z') ? [] : [mirror];
  return ['none' as const, ...mirrors].flatMap((axis) =>
    Array.from({ length: count }, (_, i) => ({ mirror: axis, radians: (2 * Math.PI * i) / count })),
  );
}

export function copyPoint(at: Point, { width, height }: Size, { mirror, radians }: Copy): Point {
  const x = (at.x - width / 2) * (mirror === 'x' ? -1 : 1);
  const y = (at.y - height / 2) * (mirror === 'y' ? -1 : 1);
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  return { x: width / 2 + x * cos - y * sin, y: height / 2 + x * sin + y * cos };
}

function copyVector(vector: Vec3, { mirror, radians }: Copy): Vec3 {
  const [x, y, z] = vector.map((value, i) => ('xyz'[i] === mirror ? -value : value));
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  return [x * cos + z * sin, y, z * cos - x * sin];
}

/** None where the model has no surface within `reach` of the copy, since it is not symmetric there. */
export function copyHit(work: Work, hit: Hit, copy: Copy, reach: number): Hit | undefined {
  if (!work.model || (copy.mirror === 'none' && copy.radians === 0)) return hit;
  const { centre } = work.model;
  const position = addScaled(centre, copyVector(subtract(hit.position, centre), copy), 1);
  const [normal, up] = [copyVector(hit.normal, copy), copyVector(hit.up, copy)];
  const ray = {
    origin: addScaled(position, normal, reach),
    direction: addScaled([0, 0, 0], normal, -1),
  };
  return hitOf(work, ray, up, 2 * reach)?.hit;
}
