import { modulo } from '../common/geometry.ts';
import type { Work } from '../document/work.ts';
import type { Place } from '../tools/tool.ts';
import { addScaled, cross, dot, length, type Vec3 } from './vector.ts';

export interface Ray {
  readonly origin: Vec3;
  readonly direction: Vec3;
}

/** The nearest point of any material that faces a ray. */
export function hitOf(
  work: Work,
  { origin, direction }: Ray,
  up: Vec3,
  far = Infinity,
): Place | undefined {
  const hits = work.materials.flatMap((material) => {
    const found = material.shell?.mesh.raycast(origin, direction, { far });
    return found ? { material, ...found } : [];
  });
  const [nearest] = hits.sort((a, b) => a.distance - b.distance);
  if (!nearest?.material.shell) return undefined;
  const { material, position, triangle } = nearest;
  const map = work.map.peek();
  const { uv, normal: smooth } = nearest.material.shell.at(triangle, position, map);
  const normal = dot(smooth, nearest.normal) > 0.5 ? smooth : nearest.normal;
  const { width, height } = material.output(map);
  // On a surface that faces straight up the screen, a decal's top points away from the viewer.
  const top = length(cross(up, normal)) > 0.01 ? up : addScaled(up, direction, dot(up, normal));
  return {
    view: 'model',
    x: modulo(uv[0], 1) * width,
    y: modulo(uv[1], 1) * height,
    hit: { material, position, normal, up: top },
  };
}
