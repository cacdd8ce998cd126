// Merges primitives into one geometry, in world space.

import type { UvMapping } from './materials.ts';
import { pose, type VertexTransform } from './pose.ts';
import type { DecodedPrimitive } from './primitive.ts';
import { uvSetOf } from './topology.ts';
import type { Geometry } from './types.ts';

/** A primitive as one node shows it. */
export interface Draw {
  readonly primitive: DecodedPrimitive;
  readonly morphWeights: readonly number[];
  readonly instanceCount: number;
  /** One for each instance. */
  transforms(): Iterable<VertexTransform>;
}

const sum = (draws: readonly Draw[], each: (primitive: DecodedPrimitive) => number): number =>
  draws.reduce((total, draw) => total + each(draw.primitive) * draw.instanceCount, 0);

const vertexCountOf = (draws: readonly Draw[]): number => sum(draws, (it) => it.vertexCount);

export const triangleCountOf = (draws: readonly Draw[]): number =>
  sum(draws, ({ indices }) => indices.length / 3);

/** Joins an attribute that is the same for every instance. */
function mergeAttribute(
  draws: readonly Draw[],
  size: number,
  read: (draw: Draw) => Float32Array,
): Float32Array {
  const merged = new Float32Array(vertexCountOf(draws) * size);
  let at = 0;
  for (const draw of draws) {
    const values = read(draw);
    for (let i = 0; i < draw.instanceCount; i++, at += values.length) merged.set(values, at);
  }
  return merged;
}

function colorsOf({ primitive, morphWeights }: Draw): Float32Array {
  const colors = primitive.read('COLOR_0', 4, morphWeights);
  // The bits of a NaN differ between machines, so none may reach an array that peers hash.
  if (colors) return colors.map((value) => (Number.isFinite(value) ? value : 1));
  return new Float32Array(primitive.vertexCount * 4).fill(1);
}

/** `advance` is told of triangles as they are done. */
export function mergeGeometry(
  draws: readonly Draw[],
  advance: (triangles: number) => void,
): Geometry {
  const merged: Geometry = {
    positions: new Float32Array(vertexCountOf(draws) * 3),
    normals: new Float32Array(vertexCountOf(draws) * 3),
    indices: new Uint32Array(triangleCountOf(draws) * 3),
  };
  let firstVertex = 0;
  let firstIndex = 0;
  for (const { primitive, morphWeights, transforms } of draws) {
    const { indices, vertexCount } = primitive;
    const positions = primitive.read('POSITION', 3, morphWeights) as Float32Array;
    const local = { positions, normals: primitive.read('NORMAL', 3, morphWeights), indices };
    for (const transform of transforms()) {
      const [start, end] = [firstVertex * 3, (firstVertex + vertexCount) * 3];
      const target = {
        positions: merged.positions.subarray(start, end),
        normals: merged.normals.subarray(start, end),
        indices: merged.indices.subarray(firstIndex, firstIndex + indices.length),
      };
      pose(local, transform, target);
      for (let i = 0; i < indices.length; i++) target.indices[i] += firstVertex;
      firstVertex += vertexCount;
      firstIndex += indices.length;
      advance(indices.length / 3);
    }
  }
  if (draws.some(({ primitive }) => 'COLOR_0' in primitive.json.attributes)) {
    merged.colors = mergeAttribute(draws, 4, colorsOf);
  }
  return merged;
}

/** Every draw must have UVs. */
export function mergeUvs(
  draws: readonly Draw[],
  { texCoord, matrix: [a, b, c, d, e, f] }: UvMapping,
  warnings: Set<string>,
): Float32Array {
  return mergeAttribute(draws, 2, ({ primitive, morphWeights }) => {
    const set = uvSetOf(primitive.json, texCoord);
    if (set !== texCoord) warnings.add(`A mesh lacks UV set ${texCoord}, and uses its first.`);
    const uvs = primitive.read(`TEXCOORD_${set}`, 2, morphWeights) as Float32Array;
    for (let i = 0; i < uvs.length; i += 2) {
      const u = uvs[i];
      const v = uvs[i + 1];
      uvs[i] = a * u + b * v + c;
      uvs[i + 1] = d * u + e * v + f;
      if (Number.isFinite(uvs[i] + uvs[i + 1])) continue;
      uvs.fill(0, i, i + 2);
      warnings.add('Some UVs are not finite numbers, and are read as 0.');
    }
    return uvs;
  });
}
