// What the 3D view shows: the work's model, or a plain shape with its image.

import { type Display, show } from 'texpatch/three';
import {
  colorSpaceToWorking,
  diffuseColor,
  materialColor,
  materialEmissive,
  metalness,
  mix,
  reflectVector,
  roughness,
  smoothstep,
  vec3,
} from 'three/tsl';
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  ClampToEdgeWrapping,
  Color,
  CylinderGeometry,
  DoubleSide,
  FrontSide,
  Group,
  Mesh,
  MeshBasicNodeMaterial,
  MeshStandardNodeMaterial,
  MirroredRepeatWrapping,
  NoColorSpace,
  RepeatWrapping,
  SphereGeometry,
  SRGBColorSpace,
  Texture,
  Vector2,
  type WebGPURenderer,
} from 'three/webgpu';
import { MAP_NAMES, type MapName, SLOTS } from '../document/maps.ts';
import type { Material } from '../document/material.ts';
import type { Model } from '../document/snapshot.ts';
import type { Work } from '../document/work.ts';
import type { Geometry } from '../gltf/index.ts';
import type { Shape } from '../view/settings.ts';
import { factorsOf } from './originals.ts';
import type { Shell } from './shell.ts';
import type { Bounds } from './vector.ts';

/** Of a larger map, the view shows a smaller mip level. */
const MAX_MAP_SIDE = 4096;

const WRAPS = {
  repeat: RepeatWrapping,
  clamp: ClampToEdgeWrapping,
  mirror: MirroredRepeatWrapping,
};
const THREE_SLOTS = {
  color: 'map',
  roughness: 'roughnessMap',
  metalness: 'metalnessMap',
  normal: 'normalMap',
  emissive: 'emissiveMap',
} as const;

const GEOMETRIES: Readonly<Record<Shape, () => BufferGeometry>> = {
  cube: () => new BoxGeometry(),
  sphere: () => new SphereGeometry(1, 64, 32),
  cylinder: () => new CylinderGeometry(1, 1, 2.4, 64),
};

export interface Subject extends Bounds {
  readonly root: Group;
  /** For a shape, the first has its image. */
  readonly displays: readonly Display[];
  /** Shows the lit material, or one map alone. */
  showMap(map: MapName | 'material'): void;
}

/**
 * Metal shows only what it reflects. A filtered environment map takes seconds to make on a weak GPU, so this
 * reflects a bright sky over a dark floor, whose horizon blurs with the roughness.
 */
function litMaterial(): MeshStandardNodeMaterial {
  const blur = roughness.mul(roughness).mul(1.5).add(0.04);
  const sky = mix(
    vec3(0.16, 0.15, 0.14),
    vec3(0.8, 0.85, 0.95),
    smoothstep(blur.negate(), blur, reflectVector.y),
  );
  const emissiveNode = materialEmissive.add(sky.mul(mix(vec3(0.04), diffuseColor.rgb, metalness)));
  return Object.assign(new MeshStandardNodeMaterial(), { emissiveNode });
}

/** The GPU has no sRGB format for floats, and a map of data is to look as it does in the flat view. */
const decodedColour = colorSpaceToWorking(materialColor, SRGBColorSpace);

function geometryOf({ positions, normals, indices, colors }: Geometry): BufferGeometry {
  const geometry = new BufferGeometry()
    .setIndex(new BufferAttribute(indices, 1))
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setAttribute('normal', new BufferAttribute(normals, 3));
  return colors ? geometry.setAttribute('color', new BufferAttribute(colors, 4)) : geometry;
}

function meshOf(
  material: Material,
  shell: Shell,
  model: Model,
): Mesh<BufferGeometry, MeshStandardNodeMaterial> {
  const { set } = shell;
  const geometry = geometryOf(set);
  const uvSets = [...new Set(MAP_NAMES.map((map) => shell.uvsOf(map)))];
  for (const [i, uvs] of uvSets.entries())
    geometry.setAttribute(`uv${i || ''}`, new BufferAttribute(uvs, 2));
  const [[red, green, blue, opacity], [rough, metal], [bump], emission] = (
    ['color', 'metallicRoughness', 'normal', 'emissive'] as const
  ).map((slot) => factorsOf(set, slot, model));
  const lit = Object.assign(litMaterial(), {
    color: new Color(red, green, blue),
    opacity,
    roughness: rough,
    metalness: metal,
    // Without tangents, three.js takes green to point along V, and glTF's V runs down.
    normalScale: new Vector2(bump, set.normalFormat === 'gl' ? -bump : bump),
    emissive: new Color().fromArray(emission),
    emissiveIntensity: set.emissiveStrength,
    transparent: set.alphaMode === 'BLEND',
    alphaTest: set.alphaMode === 'MASK' ? set.alphaCutoff : 0,
    side: set.doubleSided ? DoubleSide : FrontSide,
    vertexColors: set.colors !== undefined,
    colorNode: material.depthOf('color') === '16-bit' ? decodedColour : null,
  });
  for (const map of MAP_NAMES) {
    const [wrapS, wrapT] = set.slots[SLOTS[map]].wrap.map((it) => WRAPS[it]);
    const colorSpace = map === 'color' || map === 'emissive' ? SRGBColorSpace : NoColorSpace;
    const channel = uvSets.indexOf(shell.uvsOf(map));
    lit[THREE_SLOTS[map]] = Object.assign(new Texture(), {
      wrapS,
      wrapT,
      colorSpace,
      channel,
      flipY: false,
    });
  }
  return new Mesh(geometry, lit);
}

export function modelSubject(
  renderer: WebGPURenderer,
  work: Work,
  model: NonNullable<Work['model']>,
): Subject {
  const meshes = work.materials.map((it) =>
    meshOf(it, it.shell as Shell, work.basis.model as Model),
  );
  const displays = work.materials.flatMap((material, i) =>
    MAP_NAMES.map((map) =>
      show(renderer, meshes[i], material.output(map), {
        slot: THREE_SLOTS[map],
        maxSize: MAX_MAP_SIDE,
      }),
    ),
  );
  const others = model.others.map(({ color, ...geometry }) => {
    const settings = {
      color: new Color().fromArray(color),
      vertexColors: geometry.colors !== undefined,
    };
    return new Mesh(geometryOf(geometry), Object.assign(litMaterial(), settings));
  });
  // The lit meshes stay in the scene, since `show` finds their textures there.
  const plain = meshes.map(({ geometry }) => new Mesh(geometry, new MeshBasicNodeMaterial()));
  const showMap: Subject['showMap'] = (name) => {
    for (const [i, mesh] of meshes.entries()) {
      mesh.visible = name === 'material';
      plain[i].visible = !mesh.visible;
      if (name === 'material') continue;
      const map = mesh.material[THREE_SLOTS[name]];
      const colorNode =
        map?.colorSpace === SRGBColorSpace ? mesh.material.colorNode : decodedColour;
      plain[i].material.dispose();
      plain[i].material = Object.assign(
        new MeshBasicNodeMaterial({ map, side: mesh.material.side }),
        { colorNode },
      );
    }
  };
  const { centre, radius } = model;
  return {
    root: new Group().add(...meshes, ...plain, ...others),
    displays,
    showMap,
    centre,
    radius,
  };
}

export function shapeSubject(
  renderer: WebGPURenderer,
  { surface, depth }: Work,
  shape: Shape,
): Subject {
  // The shapes of three.js have V upwards.
  const sampling = {
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    flipY: true,
    colorSpace: SRGBColorSpace,
  };
  const material = new MeshStandardNodeMaterial({
    map: Object.assign(new Texture(), sampling),
    transparent: true,
  });
  const mesh = new Mesh(GEOMETRIES[shape](), material);
  const displays = [show(renderer, mesh, surface, { slot: 'map', maxSize: MAX_MAP_SIDE })];
  if (depth === '16-bit') material.colorNode = decodedColour;
  mesh.geometry.computeBoundingSphere();
  const radius = mesh.geometry.boundingSphere?.radius ?? 1;
  return { root: new Group().add(mesh), displays, showMap() {}, centre: [0, 0, 0], radius };
}
