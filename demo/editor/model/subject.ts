// What the 3D view shows: the work's model, or a plain shape.

import { colorSpaceToWorking, materialColor } from 'three/tsl';
import {
  Box3,
  BoxGeometry,
  type BufferGeometry,
  CylinderGeometry,
  Group,
  Mesh,
  MeshStandardMaterial,
  type Object3D,
  RepeatWrapping,
  Sphere,
  SphereGeometry,
  SRGBColorSpace,
  Texture,
} from 'three/webgpu';
import type { Model } from '../document/snapshot.ts';
import type { Shape } from '../view/settings.ts';
import { imageOf, mappable, parseModel } from './file.ts';

export interface Subject {
  /** It fills the sphere of radius 1 about the origin. */
  readonly root: Object3D;
  /** The meshes whose map the work stands for. */
  readonly painted: readonly Mesh[];
}

const GEOMETRIES: Readonly<Record<Shape, () => BufferGeometry>> = {
  cube: () => new BoxGeometry(),
  sphere: () => new SphereGeometry(1, 64, 32),
  cylinder: () => new CylinderGeometry(1, 1, 2.4, 64),
};

/** The scene has no environment map, so a fully metallic material would be black. */
const MAX_METALNESS = 0.3;

/** The shapes of three.js have v upwards, and glTF has it downwards. */
function blankMap(flipY: boolean): Texture {
  const sampling = { wrapS: RepeatWrapping, wrapT: RepeatWrapping };
  return Object.assign(new Texture(), { ...sampling, flipY, colorSpace: SRGBColorSpace });
}

function shapeOf(shape: Shape): Subject {
  const material = new MeshStandardMaterial({ map: blankMap(true), transparent: true });
  const mesh = new Mesh(GEOMETRIES[shape](), material);
  return { root: mesh, painted: [mesh] };
}

async function modelOf({ data, image }: Model): Promise<Subject> {
  const gltf = await parseModel(data);
  const painted = mappable(gltf.scene).filter((mesh) => imageOf(gltf, mesh) === image);
  const blank = blankMap(false);
  for (const { material } of painted) (material as MeshStandardMaterial).map ??= blank;
  gltf.scene.traverse((object) => {
    const { material } = object as Mesh;
    if (!(material instanceof MeshStandardMaterial)) return;
    material.metalness = Math.min(material.metalness, MAX_METALNESS);
  });
  return { root: gltf.scene, painted };
}

export async function loadSubject(wanted: Model | Shape): Promise<Subject> {
  const { root, painted } = typeof wanted === 'string' ? shapeOf(wanted) : await modelOf(wanted);
  const { center, radius } = new Box3().setFromObject(root).getBoundingSphere(new Sphere());
  const unit = new Group().add(root);
  unit.scale.setScalar(1 / radius);
  unit.position.copy(center).divideScalar(-radius);
  unit.updateMatrixWorld(true);
  return { root: unit, painted };
}

/** The GPU has no sRGB format for floats, so the shader decodes those of a 16-bit texture. */
export function decodeSrgb(meshes: readonly Mesh[]): void {
  const colorNode = colorSpaceToWorking(materialColor, SRGBColorSpace);
  for (const { material } of meshes) Object.assign(material, { colorNode });
}
