// three.js's way to a decal: a new mesh, cut from the model's.

import { DecalGeometry } from 'three/addons/geometries/DecalGeometry.js';
import { Box3, BufferAttribute, BufferGeometry, Mesh, Object3D, Vector3 } from 'three/webgpu';
import { MeshBVH } from 'three-mesh-bvh';
import type { DecalJob } from '../inputs/jobs.ts';
import type { Trial } from '../measure/trial.ts';

/** `DecalGeometry` clips every triangle that it is given, so a BVH picks the near ones first. The decals are not drawn. */
export function openDecalGeometry({ model, shots }: DecalJob): Trial {
  const [whole, near] = [model.indices.slice(), new Uint32Array()].map((indices) =>
    new BufferGeometry()
      .setAttribute('position', new BufferAttribute(model.positions, 3))
      .setAttribute('normal', new BufferAttribute(model.normals, 3))
      .setIndex(new BufferAttribute(indices, 1)),
  );
  const bvh = new MeshBVH(whole);
  const sorted = (whole.index as BufferAttribute).array;
  const [mesh, projector, sides, reach] = [
    new Mesh(near),
    new Object3D(),
    new Vector3(),
    new Box3(),
  ];
  return {
    batch() {
      for (const { position, normal, size } of shots) {
        projector.position.fromArray(position);
        projector.lookAt(new Vector3(...normal).add(projector.position));
        projector.updateMatrix();
        reach.setFromCenterAndSize(new Vector3(), sides.setScalar(size));
        reach.applyMatrix4(projector.matrix);
        const indices: number[] = [];
        bvh.shapecast({
          intersectsBounds: (bounds) => reach.intersectsBox(bounds),
          intersectsTriangle(_, i) {
            indices.push(sorted[3 * i], sorted[3 * i + 1], sorted[3 * i + 2]);
          },
        });
        near.setIndex(indices);
        const decal = new DecalGeometry(mesh, projector.position, projector.rotation, sides);
        if (decal.attributes.position.count === 0) throw new Error('A decal has no triangle.');
      }
    },
  };
}
