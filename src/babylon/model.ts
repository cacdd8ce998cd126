// A Babylon.js model, as `adoptModel` sees it.

import type {
  AbstractMesh,
  BaseTexture,
  Material,
  MultiMaterial,
  Node,
  Scene,
  StandardMaterial,
} from '@babylonjs/core';
import type { EngineScene } from '../adopt/engine.ts';
import type { EngineModel, NormalFrame, Sampling } from '../adopt/engine-model.ts';
import { refuseNormalMap } from '../adopt/normal-decals.ts';
import { setValueAt, valueAt } from '../adopt/slot.ts';
import { PatchError } from '../common/errors.ts';
import { slotOf } from './maps.ts';
import { hitOf, shapeOf, UV_KINDS } from './shape.ts';
import { isTexture, labelOf, materialsOf, textureAt } from './textures.ts';

type BabylonModel = EngineModel<AbstractMesh, Material, BaseTexture>;

/** `Texture.WRAP_ADDRESSMODE` */
const REPEAT = 1;

/** What a copy of a texture takes over. */
const SETTINGS = [
  ...['name', 'level', 'hasAlpha', 'getAlphaFromRGB', 'gammaSpace', 'anisotropicFilteringLevel'],
  ...['coordinatesIndex', 'wrapU', 'wrapV', 'uOffset', 'vOffset', 'uScale', 'vScale'],
  ...['uAng', 'vAng', 'wAng', 'uRotationCenter', 'vRotationCenter', 'wRotationCenter'],
  'homogeneousRotationInUVTransform',
];

const hasUvs = (node: Node): node is AbstractMesh =>
  UV_KINDS.some((kind) => (node as AbstractMesh).isVerticesDataPresent?.(kind));

const hasTangents = (mesh: AbstractMesh): boolean =>
  mesh.isVerticesDataPresent('tangent') && mesh.isVerticesDataPresent('normal');

const textureMaker =
  (scene: Scene): BabylonModel['createTexture'] =>
  async ({ width, height }, settings) => {
    // Loaded late, so that the rest of this entry imports nothing of Babylon.js.
    const { RawTexture } = await import('@babylonjs/core/Materials/Textures/rawTexture.js');
    const like = 'like' in settings ? settings.like : undefined;
    const internal = like?.getInternalTexture();
    const texture = RawTexture.CreateRGBATexture(
      new Uint8Array(4 * width * height),
      width,
      height,
      scene,
      internal?.generateMipMaps ?? true,
      internal?.invertY ?? false,
      like?.samplingMode ?? RawTexture.TRILINEAR_SAMPLINGMODE,
      undefined,
      undefined,
      internal?._useSRGBBuffer,
    );
    if ('srgb' in settings)
      return Object.assign(texture, { wrapU: REPEAT, wrapV: REPEAT, gammaSpace: settings.srgb });
    for (const name of SETTINGS) {
      // An sRGB buffer reports linear texels, and the copy has such a buffer too.
      if (name === 'gammaSpace' && internal?._useSRGBBuffer) continue;
      if (name in settings.like) setValueAt(texture, name, valueAt(like, name));
    }
    return texture;
  };

/** `clone` also clones the textures, which blanks a dynamic one. So the originals are put back. */
function cloneOf(original: Material): Material {
  const clone = original.clone(original.name) ?? original;
  const cloned = clone.getActiveTextures();
  for (const field of Object.keys(original)) {
    const name = field.replace(/^_/, '');
    const texture = isTexture(valueAt(original, field)) && textureAt(original, name);
    if (texture && textureAt(clone, name) !== texture) setValueAt(clone, name, texture);
  }
  for (const texture of cloned) {
    if (!clone.hasTexture(texture) && !original.hasTexture(texture)) texture.dispose();
  }
  return clone;
}

function cloneMaterials(meshes: readonly AbstractMesh[]): Map<Material, Material> {
  const originals = new Set(meshes.flatMap(materialsOf).filter((it) => it !== null));
  const clones = new Map([...originals].map((it) => [it, cloneOf(it)]));
  const own = (material: Material | null) => material && (clones.get(material) ?? material);
  for (const mesh of meshes.filter((it) => !it.isAnInstance)) {
    const multi = mesh.material as MultiMaterial | null;
    mesh.material = multi?.subMaterials
      ? Object.assign(multi.clone(multi.name), { subMaterials: multi.subMaterials.map(own) })
      : own(multi);
  }
  return clones;
}

function checkCopyable(meshes: readonly AbstractMesh[]): void {
  const instance = meshes.find(
    (it) => it.isAnInstance && !meshes.includes(valueAt(it, 'sourceMesh') as AbstractMesh),
  );
  if (!instance) return;
  const message = `The mesh "${instance.name}" is an instance, which cannot have its own material. Make it with clone().`;
  throw new PatchError('invalid-argument', message);
}

function samplingOf(texture: BaseTexture): Sampling {
  const { m } = texture.getTextureMatrix();
  return {
    label: labelOf(texture),
    uvSet: texture.coordinatesIndex,
    matrix: [0, 1, 4, 5, 8, 9].map((i) => m[i]),
    repeats: [texture.wrapU === REPEAT, texture.wrapV === REPEAT],
    flipped: texture.getInternalTexture()?.invertY ?? false,
  };
}

function normalFrameOf(mesh: AbstractMesh, material: Material, texture: BaseTexture): NormalFrame {
  const { useObjectSpaceNormalMap, invertNormalMapX, invertNormalMapY } =
    material as StandardMaterial;
  if (useObjectSpaceNormalMap) refuseNormalMap(labelOf(texture), 'is in object space');
  // With tangents, the shader ignores the two inversions.
  if (hasTangents(mesh)) return { axes: 'tangents', signs: [1, 1] };
  // Without, it takes cross products, which point against u and v in a left-handed scene.
  const sign = mesh.getScene().useRightHandedSystem ? 1 : -1;
  return {
    axes: 'transformed-uvs',
    signs: [invertNormalMapX ? -sign : sign, invertNormalMapY ? -sign : sign],
  };
}

export function modelOf(
  engineScene: EngineScene<Node | Scene | BaseTexture, BaseTexture>,
  root: Node | Scene,
): BabylonModel {
  const scene = 'rootNodes' in root ? root : root.getScene();
  const nodes: Node[] = 'rootNodes' in root ? root.meshes : [root, ...root.getDescendants()];
  const all = nodes.filter(hasUvs);
  const meshes = all.filter((it) => !it.hasThinInstances);
  const thin = all.filter((it) => it.hasThinInstances);
  return {
    scene: engineScene,
    meshes,
    instanced: new Map(thin.map((it) => [it, `The mesh "${it.name}" has thin instances`])),
    leftHanded: !scene.useRightHandedSystem,
    hasTangents,
    materialsOf: (mesh) => materialsOf(mesh).filter((it) => it !== null),
    slotOf,
    textureAt,
    createTexture: textureMaker(scene),
    checkCopyable: () => checkCopyable(meshes),
    cloneMaterials: () => cloneMaterials(meshes),
    hitOf,
    shapeOf,
    samplingOf,
    normalFrameOf,
  };
}
