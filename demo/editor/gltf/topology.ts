// What a primitive's JSON tells of its triangles and UVs, and how its indices become a triangle list.

import { damaged, itemOf } from './json.ts';
import type { Gltf, Primitive } from './schema.ts';

const TRIANGLES = 4;
const TRIANGLE_STRIP = 5;
const TRIANGLE_FAN = 6;

export const hasTriangles = ({ mode = TRIANGLES, attributes }: Primitive): boolean =>
  mode >= TRIANGLES && mode <= TRIANGLE_FAN && attributes.POSITION !== undefined;

const trianglesIn = (indexCount: number, mode: number): number =>
  mode === TRIANGLES ? Math.floor(indexCount / 3) : Math.max(indexCount - 2, 0);

export function triangleCount(json: Gltf, primitive: Primitive): number {
  const { indices, attributes, mode = TRIANGLES } = primitive;
  return trianglesIn(
    itemOf(json.accessors, indices ?? attributes.POSITION, 'accessor').count,
    mode,
  );
}

/** The number of the TEXCOORD that is wanted, or of the first if the primitive lacks that one. */
export function uvSetOf({ attributes }: Primitive, wanted = 0): number | undefined {
  if (`TEXCOORD_${wanted}` in attributes) return wanted;
  const sets = Object.keys(attributes).flatMap(
    (name) => /^TEXCOORD_(0|[1-9]\d?)$/.exec(name)?.[1] ?? [],
  );
  return sets.length > 0 ? Math.min(...sets.map(Number)) : undefined;
}

export function triangleList(indices: Uint32Array, mode = TRIANGLES): Uint32Array {
  const count = trianglesIn(indices.length, mode);
  if (mode === TRIANGLES) return indices.subarray(0, count * 3);
  const list = new Uint32Array(count * 3);
  const isStrip = mode === TRIANGLE_STRIP;
  for (let i = 0; i < count; i++) {
    // Every other triangle of a strip runs the other way round.
    const odd = isStrip ? i % 2 : 0;
    list[i * 3] = indices[isStrip ? i : 0];
    list[i * 3 + 1] = indices[i + 1 + odd];
    list[i * 3 + 2] = indices[i + 2 - odd];
  }
  return list;
}

/**
 * The vertices that triangles use, in their order. It renumbers `indices` to match. Many primitives
 * may share one long accessor, and each would otherwise bring all of it.
 */
export function compact(indices: Uint32Array, vertexCount: number): Uint32Array {
  if (indices.length === 0) return new Uint32Array();
  let [first, last] = [indices[0], indices[0]];
  for (let i = 0; i < indices.length; i++) {
    first = Math.min(first, indices[i]);
    last = Math.max(last, indices[i]);
  }
  if (last >= vertexCount) throw damaged(`a triangle uses vertex ${last} of only ${vertexCount}`);
  const renumbered = new Uint32Array(last - first + 1);
  for (let i = 0; i < indices.length; i++) renumbered[indices[i] - first] = 1;
  const used = new Uint32Array(Math.min(renumbered.length, indices.length));
  let count = 0;
  for (let i = 0; i < renumbered.length; i++) {
    if (!renumbered[i]) continue;
    used[count] = first + i;
    renumbered[i] = count++;
  }
  for (let i = 0; i < indices.length; i++) indices[i] = renumbered[indices[i] - first];
  return used.subarray(0, count);
}
