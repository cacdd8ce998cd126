// Finds the vertices on the borders of a mesh's UV islands, without a table of its edges.

/** Twice the area of the triangle with its UVs at these places. Its sign is the triangle's winding. */
export const uvArea = (uvs: Float32Array, a: number, b: number, c: number): number =>
  (uvs[b] - uvs[a]) * (uvs[c + 1] - uvs[a + 1]) - (uvs[c] - uvs[a]) * (uvs[b + 1] - uvs[a + 1]);

function hash(vertex: number): number {
  const bits = Math.imul(vertex + 1, 0x9e3779b1);
  return Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
}

/**
 * For each vertex, 0 if triangles lie all round it on the texture. Each triangle adds a hash of the neighbour at
 * which it ends there, and takes off that of the one at which it starts, so a closed fan cancels out.
 */
export function bordersOf(
  uvs: Float32Array,
  indices: Uint32Array,
  first: number,
  end: number,
): Int32Array {
  const sums = new Int32Array(uvs.length / 2);
  for (let at = 3 * first; at < 3 * end; at += 3) {
    const a = indices[at],
      b = indices[at + 1],
      c = indices[at + 2];
    const winding = Math.sign(uvArea(uvs, 2 * a, 2 * b, 2 * c));
    sums[a] += winding * (hash(c) - hash(b));
    sums[b] += winding * (hash(a) - hash(c));
    sums[c] += winding * (hash(b) - hash(a));
  }
  return sums;
}
