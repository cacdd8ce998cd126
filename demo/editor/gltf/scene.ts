// Walks the node hierarchy: which nodes the default scene shows, and where each node is.

import { Matrix4 } from 'three/src/math/Matrix4.js';
import { Quaternion } from 'three/src/math/Quaternion.js';
import { Vector3 } from 'three/src/math/Vector3.js';
import type { AccessorReader } from './accessors.ts';
import { damaged, itemOf } from './json.ts';
import type { Gltf, Node } from './schema.ts';

export interface Scene {
  /** The visible nodes of the default scene, parents first. */
  readonly shown: readonly number[];
  /** For every node of the file, since a skin's joints may lie outside the scene. */
  readonly worldMatrices: readonly Matrix4[];
}

type Numbers = ArrayLike<number> | undefined;

const compose = (
  translation: Numbers = [0, 0, 0],
  rotation: Numbers = [0, 0, 0, 1],
  scale: Numbers = [1, 1, 1],
): Matrix4 =>
  new Matrix4().compose(
    new Vector3().fromArray(translation),
    new Quaternion().fromArray(rotation),
    new Vector3().fromArray(scale),
  );

const localMatrix = ({ matrix, translation, rotation, scale }: Node): Matrix4 =>
  matrix ? new Matrix4().fromArray(matrix) : compose(translation, rotation, scale);

export function walkScene(json: Gltf, warnings: Set<string>): Scene {
  const { nodes = [], scenes = [], scene = 0 } = json;
  const shown: number[] = [];
  const worldMatrices: Matrix4[] = new Array(nodes.length);

  // It keeps its own stack, as a long chain of bones would overflow the call stack.
  function walk(root: number, isInScene: boolean): void {
    const pending = [{ index: root, depth: 0, parent: new Matrix4(), visible: isInScene }];
    const ancestors: number[] = [];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { index, depth, parent } = next;
      const node = itemOf(nodes, index, 'node');
      ancestors.length = depth;
      if (worldMatrices[index]) {
        if (!next.visible) continue;
        if (ancestors.includes(index)) throw damaged(`node ${index} is its own ancestor`);
        warnings.add('Some nodes have several parents. Each is shown once.');
        continue;
      }
      ancestors.push(index);
      const world = localMatrix(node).premultiply(parent);
      worldMatrices[index] = world;
      const visible = next.visible && node.extensions?.KHR_node_visibility?.visible !== false;
      if (visible) shown.push(index);
      for (const child of node.children?.toReversed() ?? []) {
        pending.push({ index: child, depth: depth + 1, parent: world, visible });
      }
    }
  }

  const children = new Set(nodes.flatMap((node) => node.children ?? []));
  const parentless = [...nodes.keys()].filter((index) => !children.has(index));
  const roots = scenes.length > 0 ? (itemOf(scenes, scene, 'scene').nodes ?? []) : parentless;
  for (const root of roots) walk(root, true);
  for (const root of [...parentless, ...nodes.keys()]) walk(root, false);
  return { shown, worldMatrices };
}

/** The accessors of EXT_mesh_gpu_instancing. A skin places its mesh alone. */
const instancingOf = ({ skin, extensions }: Node): Record<string, number> =>
  (skin === undefined && extensions?.EXT_mesh_gpu_instancing?.attributes) || {};

export function instanceCount(json: Gltf, node: Node): number {
  const [accessor] = Object.values(instancingOf(node));
  return accessor === undefined ? 1 : itemOf(json.accessors, accessor, 'accessor').count;
}

/** The world matrix of each instance of a node. They are made one by one, as there may be millions. */
export function* instanceMatrices(
  reader: AccessorReader,
  node: Node,
  world: Matrix4,
): Generator<Matrix4> {
  const count = instanceCount(reader.asset.json, node);
  const readers = Object.entries({ TRANSLATION: 3, ROTATION: 4, SCALE: 3 }).map(([name, size]) => {
    const accessor = instancingOf(node)[name];
    const values = accessor === undefined ? undefined : reader.attribute(accessor).values;
    if (values && values.length !== count * size) {
      throw damaged(`a node does not have one ${name} for each of its ${count} instances`);
    }
    return (i: number): Numbers => values?.subarray(i * size, (i + 1) * size);
  });
  const [translation, rotation, scale] = readers;
  for (let i = 0; i < count; i++) {
    yield compose(translation(i), rotation(i), scale(i)).premultiply(world);
  }
}

/** For each joint of a skin, the matrix from the mesh's space to world space. */
export function jointMatrices(reader: AccessorReader, scene: Scene, skin: number): Matrix4[] {
  const { joints, inverseBindMatrices } = itemOf(reader.asset.json.skins, skin, 'skin');
  const inverses =
    inverseBindMatrices === undefined ? undefined : reader.attribute(inverseBindMatrices).values;
  if (inverses && inverses.length < joints.length * 16) {
    throw damaged(`skin ${skin} has fewer inverse bind matrices than joints`);
  }
  return joints.map((joint, i) => {
    const matrix = inverses ? new Matrix4().fromArray(inverses, i * 16) : new Matrix4();
    return matrix.premultiply(itemOf(scene.worldMatrices, joint, 'node'));
  });
}
