// What decals leave on a map, by the reference.

import * as reference from 'texpatch/reference';
import type { DecalJob, Shot } from '../inputs/jobs.ts';
import { backdrop } from '../inputs/noise.ts';
import type { ExpectedWindow } from '../measure/trial.ts';

const WINDOW = 128;
/** So many texels from the window, a triangle may still decide whose padding a texel of it is. */
const MARGIN = 8;

/** The least and the most of a triangle's corners, along one axis of an attribute. */
function spanOf(
  values: Float32Array,
  width: number,
  corners: Uint32Array,
  axis: number,
): [number, number] {
  const at = (corner: number): number => values[width * corners[corner] + axis];
  return [Math.min(at(0), at(1), at(2)), Math.max(at(0), at(1), at(2))];
}

/**
 * A window round a UV. The reference looks at every triangle, so it gets only those that lie near the window,
 * the shots that may reach them, and the triangles that may hide them from those.
 */
export function expectDecals(job: DecalJob, uv: readonly number[]): ExpectedWindow[] {
  const { positions, uvs, indices } = job.model;
  const sides = [job.width, job.height];
  const start = sides.map((side, axis) => {
    const centre = Math.floor((uv[axis] - Math.floor(uv[axis])) * side);
    return Math.max(0, Math.min(centre - WINDOW / 2, side - WINDOW));
  });
  const isInWindow = (corners: Uint32Array): boolean =>
    sides.every((side, axis) => {
      const [least, most] = spanOf(uvs, 2, corners, axis);
      // The first repeat of the window that does not end before the triangle starts.
      const repeat = Math.ceil(least - (start[axis] + WINDOW + MARGIN) / side);
      return repeat + (start[axis] - MARGIN) / side <= most;
    });
  const reaches = ({ position, size }: Shot, corners: Uint32Array): boolean =>
    position.every((centre, axis) => {
      const [least, most] = spanOf(positions, 3, corners, axis);
      return least < centre + size && most > centre - size;
    });

  const all = Array.from({ length: indices.length / 3 }, (_, i) =>
    indices.subarray(3 * i, 3 * i + 3),
  );
  const inWindow = all.filter(isInWindow);
  const shots = job.shots.filter((shot) => inWindow.some((it) => reaches(shot, it)));
  const kept = all.filter((it) => isInWindow(it) || shots.some((shot) => reaches(shot, it)));
  const mesh = new reference.UvMesh({ positions, uvs, indices: kept.flatMap((it) => [...it]) });

  const rect = { x: start[0], y: start[1], width: WINDOW, height: WINDOW };
  const image = reference.createImage({ width: job.width, height: job.height });
  reference.apply(image, backdrop(rect), { x: rect.x, y: rect.y });
  mesh.projectMany(image, job.source, shots, { blend: 'over', clip: rect });
  return [{ rect, level: 0, data: reference.crop(image, rect).data }];
}
