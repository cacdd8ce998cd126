// Compares the pose with the one that three.js gives.

import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { Box3, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, test } from 'vitest';
import { buildModel, joinGlb, ModelBuilder, riggedModel, splitGlb } from './fixtures.ts';
import { decoders, read, SAMPLES } from './node.ts';

/** three's Draco decoder needs a browser's worker, so glTF Transform decodes for it. */
async function withoutDraco(glb) {
  if (!splitGlb(glb).json.extensionsUsed?.includes('KHR_draco_mesh_compression')) return glb;
  const io = new NodeIO()
    .registerExtensions(ALL_EXTENSIONS)
    .registerDependencies({ 'draco3d.decoder': await decoders.draco() });
  const document = await io.readBinary(glb);
  document.disposeExtension('KHR_draco_mesh_compression');
  return io.writeBinary(document);
}

/** For each material, the corners of its triangles in world space. */
async function cornersInThree(glb) {
  const { json, binary } = splitGlb(await withoutDraco(glb));
  // Images need a browser too.
  json.materials = json.materials.map((_, index) => ({ extras: { index } }));
  const { buffer } = new Uint8Array(joinGlb(json, binary));
  const { scene } = await new GLTFLoader().parseAsync(buffer, '');
  scene.updateMatrixWorld();
  const corners = json.materials.map(() => []);
  for (const mesh of scene.getObjectsByProperty('isMesh', true)) {
    const { index, attributes } = mesh.geometry;
    const order = mesh.matrixWorld.determinant() < 0 ? [0, 2, 1] : [0, 1, 2];
    for (let i = 0; i < (index ?? attributes.position).count; i++) {
      const corner = i - (i % 3) + order[i % 3];
      const point = mesh.getVertexPosition(index?.getX(corner) ?? corner, new Vector3());
      corners[mesh.material.userData.index].push(point.applyMatrix4(mesh.matrixWorld));
    }
  }
  return corners;
}

const bentRig = () =>
  buildModel(({ json: { nodes } }) => {
    Object.assign(nodes[0], { rotation: [0.5, 0.5, 0.5, 0.5], scale: [1, 2, 3] });
    Object.assign(nodes[1], { rotation: [0, 0.6, 0, 0.8], translation: [3, 2, 1] });
    Object.assign(nodes[2], { translation: [9, 9, 9] });
  }, ModelBuilder.from(riggedModel()));

test.each([['a bent rig', bentRig], ...SAMPLES])('%s lies as in three.js', async (_, build) => {
  const [{ sets }, corners] = [await read(build()), await cornersInThree(build())];
  expect(sets.length).toBeGreaterThan(0);
  for (const { materials, positions, indices } of sets) {
    const expected = materials.flatMap((material) => corners[material]);
    expect(indices).toHaveLength(expected.length);
    const size = new Box3().setFromPoints(expected).getSize(new Vector3()).length();
    const worst = expected.reduce(
      (most, it, i) =>
        Math.max(most, it.distanceTo(new Vector3().fromArray(positions, indices[i] * 3))),
      0,
    );
    expect(worst / size).toBeLessThan(1e-6);
  }
});
