// Small models, and a mesh with its twin.

import { UvMesh } from 'texpatch/mesh';
import * as reference from 'texpatch/reference';

/** An argument with each twin in it replaced by one of its sides. */
function on(side, value) {
  if (value?.[side]) return value[side];
  if (Array.isArray(value)) return value.map((it) => on(side, it));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, it]) => [key, on(side, it)]));
}

/** A mesh and its twin in the reference. Each call goes to both, and gives both results. */
export function twinMesh(data) {
  const [gpu, cpu] = [new UvMesh(data), new reference.UvMesh(data)];
  const both =
    (name) =>
    (...args) => ({ gpu: gpu[name](...on('gpu', args)), cpu: cpu[name](...on('cpu', args)) });
  const names = ['update', 'layout', 'project', 'projectMany', 'islandMask', 'pad'];
  return { gpu, cpu, ...Object.fromEntries(names.map((name) => [name, both(name)])) };
}

/** A decal that looks down the Z axis at the origin. */
export const FRONT = { position: [0, 0, 0], normal: [0, 0, 1] };

/**
 * A grid of quads. `pointAt` and `uvAt` take s and t from 0 to 1. From the front, s runs to the right and t
 * runs down.
 */
export function sheet(pointAt, uvAt, columns = 1, rows = columns) {
  const [positions, uvs, indices] = [[], [], []];
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      positions.push(...pointAt(column / columns, row / rows));
      uvs.push(...uvAt(column / columns, row / rows));
      const [at, below] = [row, row + 1].map((it) => it * (columns + 1) + column);
      if (row < rows && column < columns) indices.push(at, below, at + 1, at + 1, below, below + 1);
    }
  }
  return { positions, uvs, indices };
}

/** The points of a rectangle that faces +Z. */
export const wall =
  (left = -1, top = 1, right = 1, bottom = -1, z = 0) =>
  (s, t) => [left + s * (right - left), top + t * (bottom - top), z];

/** UVs round a centre, turned clockwise. A negative side mirrors them. */
export const island =
  (u = 0.5, v = 0.5, width = 1, height = width, turn = 0) =>
  (s, t) => {
    const [x, y] = [(s - 0.5) * width, (t - 0.5) * height];
    return [
      u + x * Math.cos(turn) - y * Math.sin(turn),
      v + x * Math.sin(turn) + y * Math.cos(turn),
    ];
  };

export function join(...parts) {
  const [positions, uvs, indices] = [[], [], []];
  for (const part of parts) {
    indices.push(...part.indices.map((it) => it + positions.length / 3));
    positions.push(...part.positions);
    uvs.push(...part.uvs);
  }
  return { positions, uvs, indices };
}

/** A ball of radius 1 in three islands, which differ in size and direction. One is mirrored. Seams cross its front. */
export function ball(detail = 6) {
  const islands = [
    island(0.27, 0.28, 0.36, 0.4, 0.2),
    island(0.76, 0.3, -0.3, 0.42),
    island(0.5, 0.77, 0.24, 0.7, 1.5),
  ];
  const data = join(
    ...islands.map((uvAt, i) => {
      const pointAt = (s, t) => {
        const [round, down] = [(((i + s) % 3) * 2 * Math.PI) / 3, t * Math.PI];
        return [Math.sin(round) * Math.sin(down), Math.cos(down), Math.cos(round) * Math.sin(down)];
      };
      return sheet(pointAt, uvAt, detail);
    }),
  );
  return { ...data, normals: data.positions };
}
