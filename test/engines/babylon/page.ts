import '@babylonjs/core/Culling/ray.js';
import '@babylonjs/core/Engines/WebGPU/Extensions/index.js';
import '@babylonjs/loaders/glTF/2.0/glTFLoader.js';
import '@babylonjs/loaders/glTF/2.0/Extensions/EXT_texture_webp.js';
import { Camera } from '@babylonjs/core/Cameras/camera.js';
import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { ImportMeshAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { DynamicTexture } from '@babylonjs/core/Materials/Textures/dynamicTexture.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreatePlane } from '@babylonjs/core/Meshes/Builders/planeBuilder.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { Scene } from '@babylonjs/core/scene.js';
import * as entry from 'texpatch/babylon';
import { canvas, capture, publish } from '../kit.ts';
import { figureIn } from './figure.ts';

const deviceDescriptor = { requiredFeatures: ['texture-compression-bc'] };
const renderer = new WebGPUEngine(canvas, { antialias: false, deviceDescriptor });
await renderer.initAsync();

const blobUrl = async (url) => URL.createObjectURL(await (await fetch(url)).blob());

function view(rightHanded = false) {
  const scene = new Scene(renderer);
  scene.useRightHandedSystem = rightHanded;
  const camera = new TargetCamera('camera', new Vector3(0, 0, rightHanded ? 3 : -3), scene);
  if (rightHanded) camera.setTarget(Vector3.Zero());
  const box = { orthoLeft: -1, orthoRight: 1, orthoTop: 1, orthoBottom: -1 };
  Object.assign(camera, { mode: Camera.ORTHOGRAPHIC_CAMERA, minZ: 0.1, maxZ: 10 }, box);
  return {
    scene,
    async frame() {
      await scene.whenReadyAsync();
      renderer.beginFrame();
      scene.render();
      renderer.endFrame();
      return capture();
    },
    pick: (x, y) => scene.pick(x + 0.5, y + 0.5),
  };
}

function quad(scene, texture) {
  const mesh = CreatePlane('quad', { size: 2 }, scene);
  mesh.material = Object.assign(new StandardMaterial('unlit', scene), {
    diffuseTexture: Object.assign(texture, { hasAlpha: true }),
    useAlphaFromDiffuseTexture: true,
    disableLighting: true,
  });
  mesh.material.emissiveColor.set(1, 1, 1);
  return mesh;
}

/** A quad that fills the canvas, under a node. */
async function stage(file, { small, warped, ...settings } = {}) {
  const shown = view();
  // Each stage has an image of its own.
  const url = await blobUrl(file);
  const samplingMode = warped ? Texture.NEAREST_NEAREST : Texture.TRILINEAR_SAMPLINGMODE;
  const texture = new Texture(url, shown.scene, { samplingMode, ...settings });
  const mesh = quad(shown.scene, texture);
  mesh.parent = new TransformNode('group', shown.scene);
  if (small) mesh.scaling.setAll(1 / 4);
  if (warped)
    [texture.wrapU, texture.wrapV] = [Texture.WRAP_ADDRESSMODE, Texture.MIRROR_ADDRESSMODE];
  const warp = () =>
    Object.assign(texture, {
      uOffset: 0.313,
      vOffset: -0.571,
      uScale: 0.7,
      vScale: -0.6,
      wAng: 0.4,
    });
  return { ...shown, object: mesh.parent, mesh, texture, url, warp };
}

async function twoSlots(file) {
  const shown = await stage(file);
  const { mesh, scene, url } = shown;
  mesh.setVerticesData(
    'uv2',
    mesh.getVerticesData('uv').map((value) => value / 2),
  );
  mesh.material.ambientTexture = Object.assign(new Texture(url, scene), { coordinatesIndex: 1 });
  await shown.frame();
  return shown;
}

async function model(url) {
  const shown = view();
  new HemisphericLight('sky', new Vector3(0, 0, -1), shown.scene).intensity = 2;
  const { meshes } = await ImportMeshAsync(await blobUrl(url), shown.scene, {
    pluginExtension: '.glb',
  });
  return { ...shown, object: meshes[0] };
}

const BABYLON = {
  DynamicTexture,
  MultiMaterial,
  RawTexture,
  RenderTargetTexture,
  Texture,
  WebGPUEngine,
};
const figure = (options) => figureIn(view, options);

publish({ ...entry, entry, BABYLON, renderer, view, quad, stage, twoSlots, model, figure });
