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

/** Instances are left out, since all of them would show the decal of one. */
const takesDecals = (object: Object3D): object is Mesh =>
  (object as Mesh).isMesh === true &&
  !('isInstancedMesh' in object || 'isBatchedMesh' in object) &&
  [0, 1, 2, 3].some((set) => (object as Mesh).geometry.hasAttribute(`uv${set || ''}`));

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
    // As a loaded image is, so that a normal map's green points up its surface.
    texture.flipY = true;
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
  if (mesh.geometry.hasAttribute('tangent'))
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
  root.traverse((object) => {
    if (takesDecals(object)) meshes.push(object);
  });
  return {
    scene,
    meshes,
    leftHanded: false,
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
