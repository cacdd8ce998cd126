// Babylon.js's way to a decal: `MeshUVSpaceRenderer` draws the whole mesh again, in UV space.

import '@babylonjs/core/Engines/WebGPU/Extensions/index.js';
import '@babylonjs/core/Materials/standardMaterial.js';
import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import type { InternalTexture } from '@babylonjs/core/Materials/Textures/internalTexture.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { MeshUVSpaceRenderer } from '@babylonjs/core/Meshes/meshUVSpaceRenderer.js';
import { Scene } from '@babylonjs/core/scene.js';
import type { DecalJob } from '../inputs/jobs.ts';
import type { TrialScope } from '../measure/scope.ts';
import type { Trial } from '../measure/trial.ts';

const READY_TRIES = 1000;

/** Babylon.js takes no device, so while it starts, its request for one is answered with the trial's. */
async function engineOn({ adapter, device }: TrialScope): Promise<WebGPUEngine> {
  const { features, limits, info } = adapter;
  const lender = { features, limits, info, requestDevice: async () => device };
  const engine = new WebGPUEngine(document.createElement('canvas'), { antialias: false });
  Object.assign(navigator.gpu, { requestAdapter: async () => lender });
  // It also compiles a shader for videos, which Firefox refuses on Linux.
  device.pushErrorScope('validation');
  try {
    await engine.initAsync();
  } finally {
    Reflect.deleteProperty(navigator.gpu, 'requestAdapter');
    await device.popErrorScope();
  }
  return engine;
}

/** It skips the check for readiness, fills no seams, and builds the mips once a batch. */
export async function openUvSpaceRenderer(scope: TrialScope, job: DecalJob): Promise<Trial> {
  const { width, height, model, source, shots } = job;
  const engine = await engineOn(scope);
  const scene = new Scene(engine);
  scene.activeCamera = new TargetCamera('unused', Vector3.Zero(), scene);
  const mesh = new Mesh(model.name, scene)
    .setVerticesData('position', model.positions)
    .setVerticesData('normal', model.normals)
    .setVerticesData('uv', model.uvs)
    .setIndices(model.indices, null);
  const decal = RawTexture.CreateRGBATexture(source.data, source.width, source.height, scene);
  const renderer = new MeshUVSpaceRenderer(mesh, scene, { width, height });
  for (let tries = 0; !renderer.isReady(); tries++) {
    if (tries > READY_TRIES) throw new Error('MeshUVSpaceRenderer did not get ready.');
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  const map = renderer.texture?.getInternalTexture() as InternalTexture;
  const texture: GPUTexture = map._hardwareTexture?.underlyingResource;

  function draw(list: DecalJob['shots']): void {
    engine.beginFrame();
    for (const shot of list) {
      const [position, normal] = [shot.position, shot.normal].map((it) => Vector3.FromArray(it));
      map.generateMipMaps = shot === list.at(-1);
      renderer.renderTexture(decal, position, normal, new Vector3().setAll(shot.size), 0, false);
    }
    engine.endFrame();
  }

  // Its first decal clears the map. After that, it can get the texels that every surface starts with.
  draw(shots.slice(0, 1));
  const start = scope.surface({ width, height });
  scope.submit((encoder) => encoder.copyTextureToTexture({ texture: start }, { texture }, job));
  return {
    batch: () => draw(shots),
    read: scope.reader(texture),
    close() {
      scene.dispose();
      // It would destroy the device.
      Reflect.deleteProperty(engine, '_device');
      engine.dispose();
    },
  };
}
