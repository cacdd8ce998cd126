// A Babylon.js mesh's triangles, its pose and the picks on it.

import type { AbstractMesh, InstancedMesh, Material, Mesh, PickingInfo } from '@babylonjs/core';
import type { ModelHit, Part, Shape } from '../adopt/engine-model.ts';
import { refuse } from '../check/values.ts';
import { dot } from '../mesh/vectors.ts';

/** `Material.CounterClockWiseSideOrientation` */
const COUNTER_CLOCKWISE = 1;

export const uvKind = (set: number): string => (set === 0 ? 'uv' : `uv${set + 1}`);
export const UV_KINDS = ['uv', 'uv2', 'uv3', 'uv4', 'uv5', 'uv6'];
const KINDS = ['position', 'normal', 'tangent', ...UV_KINDS];

function partsOf(mesh: Mesh): Part<Material>[] {
  const { useRightHandedSystem } = mesh.getScene();
  const indexed = !mesh.isUnIndexed;
  return (mesh.subMeshes ?? []).flatMap((subMesh) => {
    const material = subMesh.getMaterial();
    if (!material) return [];
    // The orientation is as seen on screen, so its meaning depends on the scene's handedness.
    const orientation = material.sideOrientation ?? mesh.sideOrientation;
    const oneSide = material.cullBackFaces ? 'front' : 'back';
    return {
      material,
      first: Math.floor((indexed ? subMesh.indexStart : subMesh.verticesStart) / 3),
      count: Math.floor((indexed ? subMesh.indexCount : subMesh.verticesCount) / 3),
      clockwise: (orientation === COUNTER_CLOCKWISE) !== useRightHandedSystem,
      sides: material.backFaceCulling ? oneSide : 'both',
    };
  });
}

/** It takes the world matrix as it is, as a pick does. */
export function shapeOf(shown: AbstractMesh): Shape<Material> | undefined {
  const mesh = (shown as InstancedMesh).sourceMesh ?? (shown as Mesh);
  const { geometry } = mesh;
  if (!geometry || shown.isDisposed()) return undefined;
  const buffers = KINDS.map((kind) => geometry.getVertexBuffer(kind));
  // Nothing tells when an updatable buffer has been written.
  const moves = mesh.skeleton || mesh.morphTargetManager || buffers[0]?.isUpdatable();
  const transform = shown.getWorldMatrix().m;
  const { centerWorld, radius } = shown.getBoundingInfo().boundingSphere;
  const scale = Math.max(
    ...[0, 4, 8].map((at) => Math.hypot(transform[at], transform[at + 1], transform[at + 2])),
  );
  const read = (kind: string) => mesh.getVerticesData(kind) ?? undefined;
  return {
    geometry,
    revision: [
      geometry.getIndexBuffer(),
      ...buffers,
      ...buffers.slice(-UV_KINDS.length).map((it) => it?.getData()),
    ],
    transform,
    bounds: moves ? undefined : { centre: centerWorld.asArray(), radius: radius * scale },
    parts: partsOf(mesh),
    pose(withNormals) {
      // A mesh that is skinned on the CPU has its pose in its buffers.
      const skin = mesh.computeBonesUsingShaders;
      return {
        positions: mesh.getPositionData(skin, true) ?? [],
        normals: withNormals ? mesh.getNormalsData(skin, true) : undefined,
      };
    },
    indices: () => (mesh.isUnIndexed ? undefined : (mesh.getIndices() ?? undefined)),
    uvs: (set) => read(uvKind(set)),
    attribute: read,
  };
}

export function hitOf(hit: object): ModelHit<AbstractMesh> | undefined {
  const { pickedMesh, faceId, bu, bv, ray } = hit as PickingInfo;
  if (!(hit as PickingInfo).getTextureCoordinates) refuse('hit', hit, 'a PickingInfo');
  if (!pickedMesh || faceId < 0) return undefined;
  return {
    mesh: pickedMesh,
    triangle: faceId,
    // The picked point may be of an earlier pose. The weights hold in any.
    at: { weights: [bu, bv, 1 - bu - bv] },
    isBehind: (front) => (ray ? dot(front, ray.direction.asArray()) > 0 : false),
  };
}
