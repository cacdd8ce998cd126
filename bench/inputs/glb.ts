// A model from a file. It needs a browser, whose workers decode Draco.

import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { type Mesh, Vector3 } from 'three/webgpu';
import { BenchError } from '../measure/rig.ts';
import type { Model } from './jobs.ts';

/** A `.glb` on its way to a page. */
export interface ModelFile {
  readonly name: string;
  readonly url: string;
}

/** The meshes as one, in world space. */
function merged(name: string, meshes: readonly Mesh[]): Model {
  const [positions, normals, uvs, indices]: number[][] = [[], [], [], []];
  const point = new Vector3();
  for (const { geometry, matrixWorld } of meshes) {
    if (!geometry.hasAttribute('normal')) geometry.computeVertexNormals();
    const { position, normal, uv } = geometry.attributes;
    const first = uvs.length / 2;
    for (let i = 0; i < uv.count; i++) {
      positions.push(...point.fromBufferAttribute(position, i).applyMatrix4(matrixWorld));
      normals.push(...point.fromBufferAttribute(normal, i).transformDirection(matrixWorld));
      uvs.push(uv.getX(i), uv.getY(i));
    }
    for (const index of geometry.index?.array ?? Array(uv.count).keys())
      indices.push(first + index);
  }
  return {
    name,
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    uvs: Float32Array.from(uvs),
    indices: Uint32Array.from(indices),
  };
}

/** A texture belongs to a material, so this gives the material that has the most triangles. */
export async function loadModel({ name, url }: ModelFile): Promise<Model> {
  const draco = new DRACOLoader();
  const { scene } = await new GLTFLoader()
    .setDRACOLoader(draco)
    .loadAsync(url)
    .catch((error: Error) => {
      throw new BenchError('usage', `"${name}" cannot be read as a .glb (${error.message}).`);
    })
    .finally(() => draco.dispose());
  scene.updateMatrixWorld();
  const meshes = (scene.getObjectsByProperty('isMesh', true) as Mesh[]).filter(({ geometry }) =>
    geometry.hasAttribute('uv'),
  );
  if (meshes.length === 0) throw new BenchError('usage', `"${name}" has no mesh with UVs.`);
  return [...new Set(meshes.map(({ material }) => material))]
    .map((material) =>
      merged(
        name,
        meshes.filter((it) => it.material === material),
      ),
    )
    .reduce((most, it) => (it.indices.length > most.indices.length ? it : most));
}
