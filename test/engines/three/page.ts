import { LayerStack } from 'texpatch/layers';
import * as entry from 'texpatch/three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import * as TSL from 'three/tsl';
import * as THREE from 'three/webgpu';
import { canvas, capture, publish } from '../kit.ts';
import { figureIn } from './figure.ts';
import { shootable } from './projector.ts';

const renderer = await new THREE.WebGPURenderer({ canvas }).init();
const camera = new THREE.OrthographicCamera(-1, 1, 1, -1, 0.1, 10).translateZ(3);
camera.updateMatrixWorld();

function view(object) {
  const scene = new THREE.Scene().add(object);
  scene.background = new THREE.Color('gray');
  return {
    scene,
    camera,
    object,
    async frame() {
      renderer.render(scene, camera);
      return capture();
    },
    pick(x, y) {
      const raycaster = new THREE.Raycaster();
      const point = { x: (2 * x + 1) / canvas.width - 1, y: 1 - (2 * y + 1) / canvas.height };
      raycaster.setFromCamera(point, camera);
      return raycaster.intersectObject(scene)[0];
    },
  };
}

const quad = (map) =>
  new THREE.Mesh(
    new THREE.PlaneGeometry(2, 2),
    new THREE.MeshBasicMaterial({ map, transparent: true }),
  );

/** A quad that fills the canvas, inside a group. */
async function stage(url, { small, warped, ...settings } = {}) {
  const texture = await new THREE.TextureLoader().loadAsync(url);
  Object.assign(texture, { colorSpace: THREE.SRGBColorSpace }, settings);
  const mesh = quad(texture);
  if (small) mesh.scale.setScalar(1 / 4);
  const warp = () => {
    texture.offset.set(0.313, -0.171);
    texture.repeat.set(0.7, -0.6);
    texture.rotation = 0.4;
  };
  if (warped) {
    [texture.wrapS, texture.wrapT] = [THREE.RepeatWrapping, THREE.MirroredRepeatWrapping];
    texture.magFilter = texture.minFilter = THREE.NearestFilter;
  }
  const uploadAgain = [
    () => renderer.initTexture(Object.assign(texture, { needsUpdate: true })),
    () => [texture.dispose(), renderer.initTexture(texture)],
  ];
  const gpuTexture = () => renderer.backend.get(texture).texture;
  return { ...view(new THREE.Group().add(mesh)), mesh, texture, warp, uploadAgain, gpuTexture };
}

/** As `GLTFLoader` leaves a material whose occlusion has another UV set than its roughness. */
async function twoSlots(url) {
  const shown = await stage(url);
  const { mesh, texture } = shown;
  const halved = mesh.geometry.attributes.uv.array.map((value) => value / 2);
  mesh.geometry.setAttribute('uv1', new THREE.BufferAttribute(halved, 2));
  const aoMap = Object.assign(texture.clone(), { channel: 1 });
  mesh.material = new THREE.MeshStandardMaterial({ roughnessMap: texture, aoMap });
  return shown;
}

async function model(url) {
  const shown = view((await new GLTFLoader().loadAsync(url)).scene);
  shown.scene.add(new THREE.AmbientLight('white', 3));
  return shown;
}

const figure = (options) => figureIn(view, options);

publish({
  ...entry,
  entry,
  THREE,
  TSL,
  renderer,
  view,
  quad,
  stage,
  twoSlots,
  model,
  figure,
  shootable,
  LayerStack,
});
