import type { Model } from './jobs.ts';

/** The share of its cell of the texture that an island fills, on each axis. */
const ISLAND = 0.94;

/** A ball of radius 1 with about so many triangles. It is a cube blown up, whose six faces are islands. */
export function ball(triangles: number): Model {
  const cells = Math.max(1, Math.round(Math.sqrt(triangles / 12)));
  const row = cells + 1;
  const positions = new Float32Array(6 * row * row * 3);
  const uvs = new Float32Array(6 * row * row * 2);
  const indices: number[] = [];
  for (let vertex = 0; vertex < 6 * row * row; vertex++) {
    const face = Math.floor(vertex / (row * row));
    const [column, line] = [vertex % row, Math.floor(vertex / row) % row];
    const [across, down] = [column / cells - 0.5, line / cells - 0.5];
    const [axis, sign] = [face >> 1, face & 1 ? -1 : 1];
    const length = Math.hypot(0.5, across, down);
    positions[3 * vertex + axis] = (sign * 0.5) / length;
    positions[3 * vertex + ((axis + 1) % 3)] = (sign * across) / length;
    positions[3 * vertex + ((axis + 2) % 3)] = down / length;
    uvs[2 * vertex] = ((face % 3) + 0.5 + ISLAND * across) / 3;
    uvs[2 * vertex + 1] = (Math.floor(face / 3) + 0.5 + ISLAND * down) / 2;
    if (column < cells && line < cells)
      indices.push(vertex, vertex + 1, vertex + row + 1, vertex, vertex + row + 1, vertex + row);
  }
  return { name: 'a ball', positions, normals: positions, uvs, indices: new Uint32Array(indices) };
}

/** The direction of that number, in a sequence that spreads evenly over a ball. The first is +Z. */
export function direction(index: number): [number, number, number] {
  const z = 1 - 2 * ((index * Math.SQRT2) % 1);
  const [radius, angle] = [Math.sqrt(1 - z * z), index * Math.PI * (3 - Math.sqrt(5))];
  return [radius * Math.cos(angle), radius * Math.sin(angle), z];
}
