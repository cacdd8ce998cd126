import * as THREE from 'three/webgpu';
import { figureData, LIGHT, plainFile } from '../figure.ts';

async function textureOf(colour, { warped, unflipped, clamped, rotated }) {
  const texture = await new THREE.TextureLoader().loadAsync(await plainFile(colour));
  texture.flipY = !unflipped;
  texture.generateMipmaps = false;
  texture.minFilter = texture.magFilter = THREE.NearestFilter;
  if (!clamped) texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
  if (warped) texture.offset.set(0.313, -0.171);
  if (warped) texture.repeat.set(-0.7, 0.6);
  if (rotated) texture.rotation = 0.4;
  return texture;
}

async function materialOf(options) {
  const side = options.behind ? THREE.DoubleSide : THREE.FrontSide;
  if (options.bare) return new THREE.MeshStandardMaterial({ color: 0xb0a090, roughness: 0.8 });
  if (!options.lit)
    return new THREE.MeshBasicMaterial({ side, map: await textureOf([0, 0, 0], options) });
  const normalMap = await textureOf([128, 128, 255], options);
  const material = new THREE.MeshLambertMaterial({ side, normalMap });
  if (options.inverted) material.normalScale.y = -1;
  return material;
}

/** The figure of ../figure.ts, in a page's `view`. */
export async function figureIn(view, options = {}) {
  const data = figureData(options);
  const geometry = new THREE.BufferGeometry().setIndex(data.indices);
  const floats = (values) => new THREE.Float32BufferAttribute(values, values.length / 8);
  geometry.setAttribute('position', floats(data.positions));
  geometry.setAttribute('normal', floats(data.normals));
  geometry.setAttribute('uv', floats(data.uvs));
  if (options.tangents) geometry.setAttribute('tangent', floats(data.tangents));
  geometry.addGroup(0, 6, 0);
  geometry.addGroup(6, 6, 1);
  const materials = [await materialOf(options), await materialOf(options)];

  let mesh = new THREE.Mesh(geometry, materials);
  const bone = new THREE.Bone();
  if (options.posed) {
    geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(data.joints, 4));
    geometry.setAttribute('skinWeight', floats(data.weights));
    geometry.morphAttributes.position = [floats(data.morphed)];
    mesh = new THREE.SkinnedMesh(geometry, materials).add(bone);
    mesh.bind(new THREE.Skeleton([bone]));
  }
  const object = new THREE.Group().add(mesh);
  if (options.split) {
    const other = new THREE.Mesh(geometry.clone(), materials[1]);
    mesh.material = materials[0];
    geometry.setDrawRange(0, 6);
    other.geometry.setDrawRange(6, 6);
    object.add(other);
  }
  if (options.moved) {
    object.position.set(0.1, -0.1, 0.3);
    object.rotation.z = 0.3;
    object.scale.set(1.5, 1.2, 1);
  }
  if (options.mirrored) object.scale.x *= -1;
  if (options.behind) object.rotation.y = Math.PI;

  const shown = view(object);
  const light = new THREE.DirectionalLight('white', 3);
  light.position.set(...LIGHT);
  shown.scene.add(light);
  return {
    ...shown,
    mesh,
    textures: materials.map((it) => it.map),
    async pose(amount) {
      bone.rotation.z = -0.7 * amount;
      bone.position.x = 0.1 * amount;
      mesh.morphTargetInfluences[0] = amount;
      mesh.boundingSphere = null;
      // three.js uploads a skeleton once in each animation frame.
      await new Promise(requestAnimationFrame);
    },
    /** Puts a clone in the figure's place. `back` swaps them again. */
    clone() {
      const twin = object.clone();
      shown.scene.remove(object).add(twin);
      return { twin, back: () => shown.scene.remove(twin).add(object) };
    },
  };
}
