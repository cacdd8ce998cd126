// Reads a .glb, and finds the colour maps in it.

import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { Material, Mesh, Object3D } from 'three/webgpu';
import type { Basis, Origin } from '../document/snapshot.ts';
import { ask } from '../feedback/questions.ts';
import { colourMapOf, jsonOf } from './json.ts';

/** For a model that has no colour map. */
const WHITE: Origin = {
  kind: 'blank',
  width: 2048,
  height: 2048,
  depth: '8-bit',
  colour: [1, 1, 1],
};

const COMPRESSIONS = { KHR_draco_mesh_compression: 'Draco', KHR_texture_basisu: 'KTX2' };

/** Refuses a file on which the loader would throw an obscure error, or make a network request. */
async function check(file: Blob): Promise<void> {
  const json = await jsonOf(file);
  for (const [extension, name] of Object.entries(COMPRESSIONS)) {
    if (!json.extensionsRequired?.includes(extension)) continue;
    throw new Error(`The model uses ${name} compression. Export it without that.`);
  }
  for (const { uri } of [...(json.buffers ?? []), ...(json.images ?? [])]) {
    if (uri === undefined || uri.startsWith('data:')) continue;
    throw new Error(`The model needs another file, ${uri}. Export it with everything embedded.`);
  }
}

export async function parseModel(file: Blob): Promise<GLTF> {
  await check(file);
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  return loader.parseAsync(await file.arrayBuffer(), '');
}

/** The meshes under an object that a texture can cover. A glTF mesh has one material. */
export const mappable = (root: Object3D): Mesh[] =>
  (root.getObjectsByProperty('isMesh', true) as Mesh[]).filter(({ geometry }) =>
    geometry.hasAttribute('uv'),
  );

/** The index, among the file's images, of a mesh's colour map. */
export function imageOf({ parser }: GLTF, mesh: Mesh): number | undefined {
  const material = parser.associations.get(mesh.material as Material)?.materials;
  return colourMapOf(parser.json, parser.json.materials?.[material ?? -1]);
}

async function fileOf({ parser }: GLTF, image: number): Promise<Blob> {
  const { uri, bufferView } = parser.json.images[image];
  if (uri) return (await fetch(uri)).blob();
  return new Blob([await parser.getDependency('bufferView', bufferView)]);
}

async function choose(maps: ReadonlyMap<number, string>): Promise<number | undefined> {
  if (maps.size < 2) return [...maps.keys()][0];
  const chosen = await ask({
    title: 'Which colour map?',
    detail: 'The model has several. Choose the material to paint.',
    choices: Array.from(maps, ([value, label]) => ({ value, label })),
  });
  if (chosen === undefined) throw new DOMException('No map was chosen.', 'AbortError');
  return chosen;
}

export async function basisOfModel(name: string, data: Blob): Promise<Basis> {
  const gltf = await parseModel(data);
  const meshes = gltf.scene ? mappable(gltf.scene) : [];
  if (meshes.length === 0) throw new Error('The model has no UV coordinates. Unwrap it first.');
  const maps = new Map<number, string>();
  for (const mesh of meshes) {
    const image = imageOf(gltf, mesh);
    if (image !== undefined) maps.set(image, (mesh.material as Material).name || `Image ${image}`);
  }
  const image = await choose(maps);
  const origin: Origin =
    image === undefined ? WHITE : { kind: 'file', data: await fileOf(gltf, image) };
  return { name, origin, model: { data, image } };
}
