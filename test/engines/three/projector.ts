// Shoots a glTF model, and renders it as the projector sees it.

import { adoptModel } from 'texpatch/three';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { positionView, texture, vec4 } from 'three/tsl';
import * as THREE from 'three/webgpu';
import { texelsOn } from '../../mesh/geometry.ts';

const SIDE = 256;

/** Red grows to the right, and green downwards. Blue is 0, and is full where no decal is. */
function ramp() {
  const data = new Uint8Array(4 * SIDE * SIDE);
  for (let i = 0; i < SIDE * SIDE; i++) data.set([i % SIDE, Math.floor(i / SIDE), 0, 255], 4 * i);
  return { width: SIDE, height: SIDE, data };
}

/**
 * A map that is white where several of the triangles that a camera faces share their texels. Such a
 * texel can show only one of their points of the decal.
 */
function overlapsOf(meshes, camera) {
  const { width } = meshes[0].material.map.image;
  const view = new THREE.Box3().setFromArray([-1, -1, -1, 1, 1, 1]);
  const counts = new Uint8Array(width * width);
  for (const mesh of meshes) {
    const { index, attributes } = mesh.geometry;
    const points = Array.from({ length: attributes.uv.count }, (_, i) =>
      mesh.localToWorld(mesh.getVertexPosition(i, new THREE.Vector3())).project(camera),
    );
    const indices = [...(index?.array ?? points.keys())].filter((_, i, all) => {
      const corners = [0, 1, 2].map((corner) => points[all[i - (i % 3) + corner]]);
      return (
        !THREE.ShapeUtils.isClockWise(corners) &&
        view.intersectsTriangle(new THREE.Triangle(...corners))
      );
    });
    const uvs = points.flatMap((_, i) => [attributes.uv.getX(i), attributes.uv.getY(i)]);
    const positions = points.flatMap((it) => it.toArray());
    for (const { x, y } of texelsOn({ positions, uvs, indices }, width)) counts[y * width + x]++;
  }
  const shared = counts.map((count) => (count > 1 ? 255 : 0));
  const map = new THREE.DataTexture(shared, width, width, THREE.RedFormat);
  map.wrapS = map.wrapT = THREE.RepeatWrapping;
  return Object.assign(map, { magFilter: THREE.LinearFilter, needsUpdate: true });
}

/**
 * Which pixels of the guide must show the decal. The others are off the model, on shared texels, or where the
 * depth steps: filtering there takes in texels that were hidden from the projector.
 */
function plainPixels(guide, pixelSize) {
  const isPlain = (i) =>
    guide[4 * i + 3] > 0 &&
    guide[4 * i] === 0 &&
    [-SIDE, -1, 1, SIDE].every(
      (step) => Math.abs(guide[4 * (i + step) + 1] - guide[4 * i + 1]) < 2 * pixelSize,
    );
  return Array.from({ length: SIDE * SIDE }, (_, i) => isPlain(i));
}

/** How far each pixel is from the ramp, of 255. It leaves out those with any but plain ones under their filter. */
function errorsOf(picture, side, plain) {
  const zoom = SIDE / side;
  const reach = Math.max(1.5 * zoom, 3);
  const isJudged = (x, y) => {
    if (Math.min(x, y) < reach || Math.max(x, y) > SIDE - reach) return false;
    for (let row = Math.floor(y - reach); row < y + reach; row++) {
      for (let column = Math.floor(x - reach); column < x + reach; column++)
        if (!plain[row * SIDE + column]) return false;
    }
    return true;
  };
  return Array.from({ length: side * side }, (_, i) => {
    const [x, y] = [i % side, Math.floor(i / side)].map((it) => (it + 0.5) * zoom);
    const offsets = [x - 0.5, y - 0.5, 0].map((it, channel) => it - picture[4 * i + channel]);
    return isJudged(x, y) ? Math.max(...offsets.map(Math.abs)) : null;
  });
}

/** The model, with unlit materials that show the bytes of its colour maps through their own samplers. */
export async function shootable(renderer, url) {
  const draco = new DRACOLoader();
  const gltf = await new GLTFLoader().setDRACOLoader(draco).loadAsync(url);
  draco.dispose();
  const scene = new THREE.Scene().add(gltf.scene);
  if (gltf.animations.length > 0) {
    const mixer = new THREE.AnimationMixer(scene);
    mixer.clipAction(gltf.animations.at(-1)).play();
    mixer.update(0.4);
  }
  scene.updateMatrixWorld();
  const meshes = scene.getObjectsByProperty('isMesh', true);
  for (const mesh of meshes) {
    const { map, side } = mesh.material;
    map.colorSpace = THREE.NoColorSpace;
    mesh.material = new THREE.MeshBasicMaterial({ map, side });
  }
  const bounds = new THREE.Box3().setFromObject(scene, true).getBoundingSphere(new THREE.Sphere());
  const model = await adoptModel(renderer, scene);
  const color = model.patcher.createSource(ramp());

  async function render(camera, side, type = THREE.UnsignedByteType) {
    const target = new THREE.RenderTarget(side, side, { type });
    renderer.setRenderTarget(target);
    renderer.render(scene, camera);
    renderer.setRenderTarget(null);
    const pixels = await renderer.readRenderTargetPixelsAsync(target, 0, 0, side, side);
    target.dispose();
    return pixels;
  }

  /** A picture with red where texels are shared, and the depth in green. */
  async function renderGuide(camera) {
    const own = meshes.map(({ material }) => material);
    const groups = Map.groupBy(meshes, ({ material }) => material.map.source).values();
    for (const group of groups) {
      const material = new THREE.NodeMaterial();
      material.side = group[0].material.side;
      material.fragmentNode = vec4(texture(overlapsOf(group, camera)).r, positionView.z, 0, 1);
      for (const mesh of group) mesh.material = material;
    }
    const pixels = await render(camera, SIDE, THREE.FloatType);
    for (const [i, mesh] of meshes.entries()) mesh.material = own[i];
    return pixels;
  }

  /**
   * Projects the ramp from a direction, `share` of the model wide and deeper than it. For each of `sides`, it
   * gives a picture of the decal's square, and its errors.
   */
  async function shoot({ from, share, padding }, sides) {
    const normal = new THREE.Vector3(...from).normalize();
    const [size, depth] = [2 * share * bounds.radius, 4 * bounds.radius];
    const origin = bounds.center.clone().addScaledVector(normal, depth);
    const raycaster = new THREE.Raycaster(origin, normal.clone().negate());
    // A frame has a hole in its middle.
    if (raycaster.intersectObject(scene).length === 0) origin.y -= bounds.radius / 2;
    const [hit] = raycaster.intersectObject(scene);
    for (const surface of model.surfaces) surface.fill([0, 0, 255, 255]);
    model.project(hit, { color: { source: color, padding } }, { size, depth, normal });
    model.patcher.submit();

    const camera = new THREE.OrthographicCamera(-size / 2, size / 2, size / 2, -size / 2, 0, depth);
    camera.position.copy(hit.point).addScaledVector(normal, depth / 2);
    camera.lookAt(hit.point);
    camera.updateMatrixWorld();
    const plain = plainPixels(await renderGuide(camera), size / SIDE);
    const views = [];
    for (const side of sides) {
      const picture = await render(camera, side);
      views.push({ side, picture, errors: errorsOf(picture, side, plain) });
    }
    return views;
  }
  return { shoot, release: () => model.release() };
}
