import { Bone } from '@babylonjs/core/Bones/bone.js';
import { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import { Texture } from '@babylonjs/core/Materials/Textures/texture.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { MorphTarget } from '@babylonjs/core/Morph/morphTarget.js';
import { MorphTargetManager } from '@babylonjs/core/Morph/morphTargetManager.js';
import { figureData, LIGHT, plainFile } from '../figure.ts';

async function textureOf(scene, colour, { warped, unflipped, clamped, rotated }) {
  const texture = new Texture(await plainFile(colour), scene, {
    invertY: !unflipped,
    noMipmap: true,
    samplingMode: Texture.NEAREST_NEAREST,
  });
  if (clamped) texture.wrapU = texture.wrapV = Texture.CLAMP_ADDRESSMODE;
  if (warped) Object.assign(texture, { uOffset: 0.313, vOffset: -0.17, uScale: -0.7, vScale: 0.6 });
  if (rotated) texture.wAng = 0.4;
  return texture;
}

async function materialOf(scene, options) {
  if (options.bare) {
    const material = new PBRMaterial('bare', scene);
    material.albedoColor.set(0.43, 0.35, 0.28);
    return Object.assign(material, { metallic: 0, roughness: 0.8, directIntensity: 3 });
  }
  const material = new StandardMaterial('figure', scene);
  material.backFaceCulling = !options.behind;
  material.twoSidedLighting = Boolean(options.behind);
  material.invertNormalMapY = Boolean(options.inverted);
  material.specularColor.set(0, 0, 0);
  if (options.lit) material.bumpTexture = await textureOf(scene, [128, 128, 255], options);
  else {
    material.diffuseTexture = await textureOf(scene, [0, 0, 0], options);
    material.disableLighting = true;
    material.emissiveColor.set(1, 1, 1);
  }
  return material;
}

/** The figure of ../figure.ts, in a page's `view`. A left-handed scene gets it as it would a glTF. */
export async function figureIn(view, options = {}) {
  const { rightHanded = false } = options;
  const shown = view(rightHanded);
  const { scene } = shown;
  const z = rightHanded ? 1 : -1;
  new DirectionalLight('sun', new Vector3(-LIGHT[0], -LIGHT[1], -z * LIGHT[2]), scene);

  const data = figureData(options);
  const mesh = new Mesh('figure', scene);
  const object = new TransformNode('group', scene);
  mesh.parent = object;
  mesh.setVerticesData('position', data.positions);
  mesh.setVerticesData('uv', data.uvs);
  if (options.tangents) mesh.setVerticesData('tangent', data.tangents);
  mesh.setIndices(data.indices);
  // A `native` figure is as Babylon.js builds its own shapes: it faces -z, and no parent mirrors it.
  const normals = data.normals.map((it) => (options.native ? -it : it));
  mesh.setVerticesData('normal', normals);
  if (!options.native) {
    mesh.sideOrientation = rightHanded ? 1 : 0;
    object.scaling.z = z;
  }
  mesh.subMeshes = [];
  for (const i of [0, 1]) new SubMesh(i, 0, 8, 6 * i, 6, mesh);
  const materials = [await materialOf(scene, options), await materialOf(scene, options)];
  mesh.material = Object.assign(new MultiMaterial('both', scene), { subMaterials: materials });

  if (options.split) {
    [mesh, mesh.clone('other')].forEach((half, i) => {
      half.subMeshes = [];
      new SubMesh(0, 0, 8, 6 * i, 6, half);
      half.material = materials[i];
    });
  }

  const target = new MorphTarget('wide', 0, scene);
  if (options.posed) {
    mesh.setVerticesData('matricesIndices', data.joints);
    mesh.setVerticesData('matricesWeights', data.weights);
    mesh.skeleton = new Skeleton('skeleton', 'skeleton', scene);
    new Bone('bone', mesh.skeleton, null, Matrix.Identity());
    target.setPositions(data.morphed);
    mesh.morphTargetManager = new MorphTargetManager(scene);
    mesh.morphTargetManager.addTarget(target);
  }
  if (options.moved) {
    object.position.set(0.1, -0.1, 0.3);
    object.rotation.z = 0.3;
    object.scaling.multiplyInPlace(new Vector3(1.5, 1.2, 1));
  }
  if (options.mirrored) object.scaling.x *= -1;
  if (options.behind) object.rotation.y = Math.PI;

  return {
    ...shown,
    object,
    mesh,
    textures: materials.map((it) => it.diffuseTexture),
    pose(amount) {
      const [bone] = mesh.skeleton.bones;
      bone.rotation = new Vector3(0, 0, -0.7 * amount);
      bone.position = new Vector3(0.1 * amount, 0, 0);
      target.influence = amount;
      mesh.skeleton.prepare(true);
      mesh.refreshBoundingInfo(true, true);
    },
    /** Puts a clone in the figure's place. `back` swaps them again. */
    clone() {
      const twin = object.clone('twin', null);
      object.setEnabled(false);
      return { twin, back: () => [twin.setEnabled(false), object.setEnabled(true)] };
    },
  };
}
