// A three.js model, as `adoptModel` sees it.

import {
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  type Material,
  type Mesh,
  type MeshStandardMaterial,
  NoColorSpace,
  type Object3D,
  ObjectSpaceNormalMap,
  RepeatWrapping,
  SRGBColorSpace,
  type Texture,
} from 'three/webgpu';
import type { EngineScene } from '../adopt/engine.ts';
import type { EngineModel, NormalFrame, Sampling } from '../adopt/engine-model.ts';
import { refuseNormalMap } from '../adopt/normal-decals.ts';
import { valueAt } from '../adopt/slot.ts';
import { slotOf } from './maps.ts';
import { hitOf, shapeOf } from './shape.ts';
import { isTexture, labelOf, materialsOf } from './textures.ts';

type ThreeModel = EngineModel<Mesh, Material, Texture>;

const hasUvs = (object: Object3D): object is Mesh =>
  (object as Mesh).isMesh === true &&
  [0, 1, 2, 3].some((set) => (object as Mesh).geometry.hasAttribute(`uv${set || ''}`));

const hasTangents = (mesh: Mesh): boolean => mesh.geometry.hasAttribute('tangent');

function instancingOf(mesh: Mesh): string | undefined {
  if ('isInstancedMesh' in mesh) return 'an InstancedMesh';
  return 'isBatchedMesh' in mesh ? 'a BatchedMesh' : undefined;
}

const createTexture: ThreeModel['createTexture'] = async ({ width, height }, settings) => {
  const texture: Texture = new DataTexture(new Uint8Array(4 * width * height), width, height);
  const { source, format, type } = texture;
  if ('like' in settings) {
    const { like } = settings;
    const generateMipmaps = like.generateMipmaps || like.mipmaps.length > 1;
    Object.assign(texture.copy(like), { source, format, type, generateMipmaps, mipmaps: [] });
  } else {
    texture.colorSpace = settings.srgb ? SRGBColorSpace : NoColorSpace;
    texture.wrapS = texture.wrapT = RepeatWrapping;
    texture.magFilter = LinearFilter;
    texture.minFilter = LinearMipmapLinearFilter;
    texture.generateMipmaps = true;
  }
  texture.needsUpdate = true;
  return texture;
};

function cloneMaterials(meshes: readonly Mesh[]): Map<Material, Material> {
  const originals = new Set(meshes.flatMap(materialsOf));
  const clones = new Map(
    [...originals].map((original) => {
      // `clone` leaves out the hooks that an app has set.
      const { onBeforeCompile, onBeforeRender, customProgramCacheKey } = original;
      const hooks = { onBeforeCompile, onBeforeRender, customProgramCacheKey };
      return [original, Object.assign(original.clone(), hooks)];
    }),
  );
  const cloneOf = (material: Material): Material => clones.get(material) ?? material;
  for (const mesh of meshes) {
    const { material } = mesh;
    mesh.material = Array.isArray(material) ? material.map(cloneOf) : cloneOf(material);
  }
  return clones;
}

function samplingOf(texture: Texture): Sampling {
  if (texture.matrixAutoUpdate) texture.updateMatrix();
  return {
    label: labelOf(texture),
    uvSet: texture.channel,
    matrix: [0, 1, 3, 4, 6, 7].map((i) => texture.matrix.elements[i]),
    repeats: [texture.wrapS === RepeatWrapping, texture.wrapT === RepeatWrapping],
    flipped: texture.flipY,
  };
}

function normalFrameOf(mesh: Mesh, material: Material, texture: Texture): NormalFrame {
  const { normalMapType, normalScale } = material as MeshStandardMaterial;
  const { x, y } = normalScale;
  if (normalMapType === ObjectSpaceNormalMap)
    refuseNormalMap(labelOf(texture), 'is in object space');
  // The bitangent is a cross product in view space, which a mirroring transform turns round.
  if (hasTangents(mesh))
    return { axes: 'tangents', signs: [x, y * mesh.matrixWorld.determinant()] };
  if (texture.channel !== 0)
    refuseNormalMap(labelOf(texture), 'has another UV set than three.js takes its tangents from');
  return { axes: 'uvs', signs: [x, y] };
}

export function modelOf(
  scene: EngineScene<Object3D | Texture, Texture>,
  root: Object3D,
): ThreeModel {
  const meshes: Mesh[] = [];
  const instanced = new Map<Mesh, string>();
  root.traverse((object) => {
    if (!hasUvs(object)) return;
    const kind = instancingOf(object);
    if (kind) instanced.set(object, `The mesh "${object.name || object.id}" is ${kind}`);
    else meshes.push(object);
  });
  return {
    scene,
    meshes,
    instanced,
    leftHanded: false,
    hasTangents,
    materialsOf,
    slotOf,
    textureAt: (material, path) => [valueAt(material, path)].find(isTexture),
    createTexture,
    cloneMaterials: () => cloneMaterials(meshes),
    hitOf,
    shapeOf,
    samplingOf,
    normalFrameOf,
  };
}
