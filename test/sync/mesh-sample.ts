// The calls on a mesh that log-v2-mesh.yjs holds. Neither is ever changed.

import { noise } from '../support/images.ts';

export const MESH_START = noise(72, 40);

/** A roof of two islands, and a small sheet that hides a part of it. Its numbers are exact, since they are hashed. */
export const ROOF = {
  positions: [
    ...[-1, 1, 0, -1, -1, 0, 0, 1, 0.5, 0, -1, 0.5],
    ...[0, 1, 0.5, 0, -1, 0.5, 1, 1, 0, 1, -1, 0],
    ...[0, 0.5, 0.75, 0, 0, 0.75, 0.5, 0.5, 0.75],
  ],
  normals: Array.from({ length: 33 }, (_, i) => [(i - 12) / 16, 0, 1][i % 3]),
  uvs: [2, 4, 2, 28, 14, 4, 14, 28, 30, 4, 29, 20, 20, 5, 19, 21, 20, 26, 20, 31, 26, 26].map(
    (it) => it / 32,
  ),
  indices: [0, 1, 2, 2, 1, 3, 4, 5, 6, 6, 5, 7, 8, 9, 10],
};
export const SECOND = { first: 2, count: 2, uvs: ROOF.uvs.map((it) => 1 - it) };
export const BENT = {
  positions: ROOF.positions.map((it, i) =>
    i % 3 === 2 ? it * 0.5 + ROOF.positions[i - 1] / 8 : it,
  ),
  normals: ROOF.normals.map((it, i) => (i % 3 === 1 ? 0.25 : it)),
};

const FRONT = { position: [0, 0, 0.25], normal: { x: 0.1, y: 0, z: 1 }, blend: 'over' };

/** `Stroke` and `mesh` are the library's or the reference's. `layout` is the mesh's for `SECOND`. */
export function meshSample({ Stroke, mesh, layout }, target, surfaceOf, sourceOf = surfaceOf) {
  const [decal, mask] = [sourceOf(noise(9, 7, 2)), surfaceOf(noise(60, 40, 3, 'r8unorm'))];
  const stroke = (options) => {
    const made = new Stroke(target, { mesh, size: 0.4, spacing: 0.5, ...options });
    for (const position of [
      [-0.8, -0.6, 0.1],
      [0, -0.3, 0.5],
      [0.7, 0.4, 0.1],
    ])
      made.to({ position });
    made.end();
  };
  const paint = () => {
    mesh.project(target, decal, { ...FRONT, size: 1.5, fade: [0.1, 1], rotation: 0.3, padding: 2 });
    mesh.projectMany(target, decal, [{ size: [-0.5, 0.3] }, { size: 0.4, layout, up: [1, 1, 0] }], {
      ...FRONT,
      depth: 2,
      occlude: false,
      transform: Float32Array.of(1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, -0.2, 0, 0, 1),
      mask,
      from: { x: 1, y: 1, width: 6, height: 5 },
      clip: { x: 4, y: 2, width: 60, height: 36 },
    });
    stroke({ color: [200, 30, 90, 220], hardness: 0.4, flow: 0.5, padding: 3 });
    stroke({ tip: decal, size: 0.3, layout });
  };
  paint();
  mesh.update(BENT);
  paint();
  mesh.pad(target, { padding: 2 });
}
