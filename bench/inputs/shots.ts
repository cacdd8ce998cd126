// Seeded shots from all sides, on any model.

import { type MeshHit, UvMesh } from 'texpatch/mesh';
import { direction } from './ball.ts';
import type { Model, Shot } from './jobs.ts';
import { random } from './noise.ts';

/** A decal's side, as a share of the diagonal of the model's bounds. */
const SIZE = 1 / 32;
/** A model that so many rays in turn miss has next to no surface. */
const MOST_MISSES = 10_000;

export const meshOf = ({ positions, uvs, indices }: Model): UvMesh =>
  new UvMesh({ positions, uvs, indices });

/** The shots, and the UV of the first. Each ray aims at a random point within the model's bounds. */
export function shotsOn(model: Model, count: number): [Shot[], first: readonly number[]] {
  const [least, most] = [Math.min, Math.max].map((pick) =>
    [0, 1, 2].map((axis) =>
      model.positions.filter((_, i) => i % 3 === axis).reduce((a, b) => pick(a, b)),
    ),
  );
  const diagonal = Math.hypot(...most.map((it, axis) => it - least[axis]));
  const [mesh, next] = [meshOf(model), random(5)];
  const found: MeshHit[] = [];
  for (let ray = 0, misses = 0; found.length < count; ray++) {
    const out = direction(ray);
    const origin = least.map((it, i) => it + next() * (most[i] - it) + diagonal * out[i]);
    const hit = mesh.raycast(
      origin,
      out.map((it) => -it),
    );
    if (hit) found.push(hit);
    misses = hit ? 0 : misses + 1;
    if (misses > MOST_MISSES) throw new Error(`No ray hits ${model.name}.`);
  }
  const shots = found.map(({ position, normal }) => ({ position, normal, size: SIZE * diagonal }));
  return [shots, found[0].uv];
}
