// A three.js mesh's triangles, its pose and the hits on it.

import {
  BackSide,
  type BufferAttribute,
  DoubleSide,
  type InterleavedBufferAttribute,
  type Intersection,
  type Material,
  type Mesh,
  type SkinnedMesh,
  type Sphere,
  Vector3,
} from 'three/webgpu';
import type { ModelHit, Part, Shape } from '../adopt/engine-model.ts';
import { refuse } from '../check/values.ts';

type Attribute = BufferAttribute | InterleavedBufferAttribute;

const uvName = (set: number): string => (set === 0 ? 'uv' : `uv${set}`);
const ATTRIBUTES = ['position', 'normal', 'tangent', ...[0, 1, 2, 3].map(uvName)];

const versionOf = (it: Attribute | null | undefined): number | undefined =>
  it ? ('data' in it ? it.data : it).version : undefined;

/** An attribute may be interleaved or normalised. */
function valuesOf(attribute: Attribute | undefined, width: number): Float32Array | undefined {
  if (!attribute) return undefined;
  const values = new Float32Array(width * attribute.count);
  return values.map((_, i) => attribute.getComponent(Math.floor(i / width), i % width));
}

function posed(mesh: Mesh, name: 'position' | 'normal'): Float32Array | undefined {
  const attribute = mesh.geometry.getAttribute(name);
  if (!attribute) return undefined;
  const [values, vertex] = [new Float32Array(3 * attribute.count), new Vector3()];
  for (let i = 0; i < attribute.count; i++)
    mesh.getVertexAttribute(name, i, vertex).toArray(values, 3 * i);
  return values;
}

function partsOf({ geometry, material }: Mesh): Part<Material>[] {
  const { index, attributes, drawRange } = geometry;
  const end = Math.min((index ?? attributes.position).count, drawRange.start + drawRange.count);
  const groups = Array.isArray(material) ? geometry.groups : [{ start: 0, count: end }];
  return groups.flatMap((group) => {
    const own = Array.isArray(material) ? material[group.materialIndex ?? 0] : material;
    const first = Math.floor(Math.max(group.start, drawRange.start) / 3);
    const count = Math.floor(Math.min(group.start + group.count, end) / 3) - first;
    if (!own || count <= 0) return [];
    const sides = own.side === DoubleSide ? 'both' : own.side === BackSide ? 'back' : 'front';
    return { material: own, first, count, clockwise: false, sides };
  });
}

function boundsOf(mesh: Mesh): Shape<Material>['bounds'] {
  const { geometry, morphTargetInfluences } = mesh;
  if ((mesh as SkinnedMesh).isSkinnedMesh || morphTargetInfluences?.some(Boolean)) return undefined;
  if (!geometry.boundingSphere) geometry.computeBoundingSphere();
  const sphere = (geometry.boundingSphere as Sphere).clone().applyMatrix4(mesh.matrixWorld);
  return { centre: sphere.center.toArray(), radius: sphere.radius };
}

/** It takes the world matrices as they are, as a raycast does. */
export function shapeOf(mesh: Mesh): Shape<Material> | undefined {
  const { geometry } = mesh;
  const { index, attributes } = geometry;
  if (!attributes.position) return undefined;
  const arrays = [index, ...ATTRIBUTES.map((name) => attributes[name])];
  return {
    geometry,
    revision: [...arrays, ...arrays.map(versionOf)],
    transform: mesh.matrixWorld.elements,
    bounds: boundsOf(mesh),
    parts: partsOf(mesh),
    pose: (withNormals) => ({
      positions: posed(mesh, 'position') as Float32Array,
      normals: withNormals ? posed(mesh, 'normal') : undefined,
    }),
    indices: () => index?.array,
    uvs: (set) => valuesOf(attributes[uvName(set)], 2),
    attribute: (name) => valuesOf(attributes[name], name === 'tangent' ? 4 : 3),
  };
}

export function hitOf(hit: object): ModelHit<Mesh> | undefined {
  const { object, point, face, faceIndex, normal } = hit as Intersection;
  if (!object?.isObject3D || !point?.isVector3)
    refuse('hit', hit, "one of a raycast's intersections, such as the first");
  if (!face || typeof faceIndex !== 'number') return undefined;
  return {
    mesh: object as Mesh,
    triangle: faceIndex,
    at: { point: point.toArray() },
    // A raycast turns `normal` to the ray, and leaves the face's as it is.
    isBehind: () => (normal?.dot(face.normal) ?? 0) < 0,
  };
}
