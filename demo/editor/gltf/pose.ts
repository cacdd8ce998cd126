// Moves a primitive into world space. Peers hash the results, so this uses only + − × ÷ and square
// roots, which every JavaScript engine rounds alike.

import { Matrix4 } from 'three/src/math/Matrix4.js';
import { damaged } from './json.ts';
import type { DecodedPrimitive } from './primitive.ts';
import type { Geometry } from './types.ts';

/** Gives a vertex's matrix, by columns. The array may be reused for the next vertex. */
export type VertexTransform = (vertex: number) => ArrayLike<number>;

/** Blends the matrices of each vertex's joints. Gives nothing if the primitive has no joints. */
export function skinTransform(
  primitive: DecodedPrimitive,
  matrices: readonly Matrix4[],
): VertexTransform | undefined {
  const influences: { joints: Float32Array; weights: Float32Array }[] = [];
  for (let set = 0; ; set++) {
    const joints = primitive.read(`JOINTS_${set}`, 4);
    const weights = primitive.read(`WEIGHTS_${set}`, 4);
    if (!joints || !weights) break;
    influences.push({ joints, weights });
  }
  if (influences.length === 0) return undefined;
  const blend = new Float64Array(16);
  // A vertex with no weights follows the first joint, as in three.js.
  const unweighted = (matrices[0] ?? new Matrix4()).elements;
  return (vertex) => {
    blend.fill(0);
    let total = 0;
    for (const { joints, weights } of influences) {
      for (let i = vertex * 4; i < vertex * 4 + 4; i++) {
        if (weights[i] === 0) continue;
        const joint = matrices[joints[i]]?.elements;
        if (!joint) throw damaged(`a vertex uses joint ${joints[i]} of only ${matrices.length}`);
        for (let e = 0; e < 16; e++) blend[e] += weights[i] * joint[e];
        total += weights[i];
      }
    }
    if (total === 0) return unweighted;
    for (let e = 0; e < 16; e++) blend[e] /= total;
    return blend;
  };
}

/** Stores a vector at unit length. One that has no direction becomes +Z. */
function setUnit(normals: Float32Array, at: number, x: number, y: number, z: number): void {
  const length = Math.sqrt(x * x + y * y + z * z);
  const hasDirection = length > 0 && length < Infinity;
  normals[at] = hasDirection ? x / length : 0;
  normals[at + 1] = hasDirection ? y / length : 0;
  normals[at + 2] = hasDirection ? z / length : 1;
}

/** Gives each vertex the mean of its triangles' normals, weighted by their areas. */
function computeNormals({ positions: p, normals, indices }: Geometry): void {
  const sums = new Float64Array(normals.length);
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [indices[i] * 3, indices[i + 1] * 3, indices[i + 2] * 3];
    for (let axis = 0; axis < 3; axis++) {
      const j = (axis + 1) % 3;
      const k = (axis + 2) % 3;
      const cross =
        (p[b + j] - p[a + j]) * (p[c + k] - p[a + k]) -
        (p[b + k] - p[a + k]) * (p[c + j] - p[a + j]);
      sums[a + axis] += cross;
      sums[b + axis] += cross;
      sums[c + axis] += cross;
    }
  }
  for (let i = 0; i < sums.length; i += 3) setUnit(normals, i, sums[i], sums[i + 1], sums[i + 2]);
}

export interface LocalGeometry {
  readonly positions: Float32Array;
  readonly normals: Float32Array | undefined;
  readonly indices: Uint32Array;
}

/** Fills `target`, whose arrays are as long as those of `local`. */
export function pose(local: LocalGeometry, transform: VertexTransform, target: Geometry): void {
  const { positions: p, normals: n, indices } = local;
  const mirrored = new Uint8Array(p.length / 3);
  for (let vertex = 0, i = 0; i < p.length; vertex++, i += 3) {
    const m = transform(vertex);
    for (let row = 0; row < 3; row++) {
      target.positions[i + row] =
        m[row] * p[i] + m[4 + row] * p[i + 1] + m[8 + row] * p[i + 2] + m[12 + row];
      if (!Number.isFinite(target.positions[i + row])) {
        throw damaged('the position of a vertex is not a finite number');
      }
    }
    // Normals take the cofactor matrix: the inverse transpose times the determinant. Unlike the
    // inverse, it exists for a scale of 0.
    const c00 = m[5] * m[10] - m[6] * m[9];
    const c10 = m[6] * m[8] - m[4] * m[10];
    const c20 = m[4] * m[9] - m[5] * m[8];
    const sign = m[0] * c00 + m[1] * c10 + m[2] * c20 < 0 ? -1 : 1;
    if (sign < 0) mirrored[vertex] = 1;
    if (!n) continue;
    const x = sign * n[i];
    const y = sign * n[i + 1];
    const z = sign * n[i + 2];
    setUnit(
      target.normals,
      i,
      c00 * x + (m[9] * m[2] - m[10] * m[1]) * y + (m[1] * m[6] - m[2] * m[5]) * z,
      c10 * x + (m[10] * m[0] - m[8] * m[2]) * y + (m[2] * m[4] - m[0] * m[6]) * z,
      c20 * x + (m[8] * m[1] - m[9] * m[0]) * y + (m[0] * m[5] - m[1] * m[4]) * z,
    );
  }
  for (let i = 0; i < indices.length; i += 3) {
    const swap = mirrored[indices[i]];
    target.indices[i] = indices[i];
    target.indices[i + 1] = indices[i + 1 + swap];
    target.indices[i + 2] = indices[i + 2 - swap];
  }
  if (!n) computeNormals(target);
}
