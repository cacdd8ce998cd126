// What a mesh finds on the CPU, against brute force: rays, islands, and the texels that `pad` copies.

import { UvMesh } from 'texpatch/mesh';
import * as reference from 'texpatch/reference';
import { describe, expect, test } from 'vitest';
import { assertTexels, image, random } from '../support/images.ts';
import { ball, island, join, sheet, twinMesh, wall } from '../support/meshes.ts';
import { distanceTo, dot, hitsOf, minus, trianglesOf, unit } from './geometry.ts';

/** Loose triangles that cross each other, in space and on the texture. */
function soup(count, seed, uvSize = 0.2) {
  const next = random(seed);
  const scatter = (width, spread, size) =>
    Array.from({ length: count }, () => {
      const centre = Array.from({ length: width }, () => spread * (next() - 0.5));
      return [0, 1, 2].flatMap(() => centre.map((it) => it + size * (next() - 0.5)));
    }).flat();
  const indices = Array.from({ length: 3 * count }, (_, i) => i);
  return { positions: scatter(3, 2, 0.9), uvs: scatter(2, 3, uvSize), indices };
}

describe('raycast', () => {
  function expectHits(mesh, data) {
    const [next, triangles] = [random(9), trianglesOf(data)];
    const point = () => [0, 1, 2].map(() => 3 * next() - 1.5);
    let count = 0;
    for (let i = 0; i < 200; i++) {
      const origin = point();
      const direction = i % 4 ? minus(point(), origin) : [0, 0, -2];
      const options = { backFaces: i % 3 === 0, far: i % 5 ? undefined : 1 };
      const expected = hitsOf(triangles, origin, unit(direction)).find(
        ({ normal, distance }) =>
          (options.backFaces || dot(normal, direction) < 0) && !(distance > options.far),
      );
      const hit = mesh.raycast(origin, direction, options);
      expect(hit?.triangle).toBe(expected?.triangle);
      if (!hit) continue;
      count++;
      for (const key of ['distance', 'position', 'normal', 'uv'])
        expect(Math.hypot(...minus([hit[key]].flat(), [expected[key]].flat())), key).toBeLessThan(
          1e-8,
        );
    }
    expect(count).toBeGreaterThan(40);
  }

  test('finds the nearest hit, also in a new pose', () => {
    const data = soup(250, 1);
    const mesh = new UvMesh(data);
    expectHits(mesh, data);
    const { positions } = soup(250, 2);
    mesh.update({ positions });
    expectHits(mesh, { ...data, positions });
  });

  test('lets no ray slip through an edge or a corner', () => {
    const mesh = new UvMesh(sheet(wall(), island(), 8));
    for (let i = 0; i < 17 * 17; i++) {
      const target = [(i % 17) / 8 - 1, Math.floor(i / 17) / 8 - 1, 0];
      for (const origin of [
        [0.3, -0.7, 1.9],
        [target[0], target[1], 1],
      ])
        expect(mesh.raycast(origin, minus(target, origin)), `${target}`).toBeDefined();
    }
  });

  test('takes the first of triangles that lie on each other', () => {
    const mesh = new UvMesh(join(...new Array(40).fill(sheet(wall(), island()))));
    expect(mesh.raycast({ x: -0.5, y: 0.5, z: 3 }, { x: 0, y: 0, z: -1 })).toMatchObject({
      triangle: 0,
      distance: 3,
      uv: [0.25, 0.25],
    });
  });

  test('is not upset by a vertex that lies far off, or by triangles with no area', () => {
    const odd = {
      positions: [0, 0, 0, 3e38, 0, 0, -3e38, 0, 0],
      uvs: [0, 0, 1, 0, 0, 1],
      indices: [0, 1, 2, 0, 0, 0],
    };
    const data = join(soup(250, 3), odd);
    expectHits(new UvMesh(data), data);
  });

  test('uses copies of the arrays, and the vertices in order if there are no indices', () => {
    const [positions, uvs] = [
      Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0),
      Float32Array.of(0, 0, 1, 0, 0, 1),
    ];
    const mesh = new UvMesh({ positions, uvs });
    for (const list of [positions, uvs]) list.fill(9);
    expect(mesh.raycast([0.25, 0.5, 1], [0, 0, -1]).uv).toEqual([0.25, 0.5]);
  });
});

describe('islandMask', () => {
  test.each([0, 3])('has the texels within %d of a triangle or of its repeats', (padding) => {
    const [width, height, data] = [70, 45, soup(12, 4, 0.4)];
    const shapes = trianglesOf(data).map(({ uvs }) => {
      const [left, top] = uvs[0].map(Math.floor);
      return uvs.map(([u, v]) => [(u - left) * width, (v - top) * height]);
    });
    const mask = new UvMesh(data).islandMask({ width, height, padding });
    const wrong = [...mask.data.keys()].filter((i) => {
      const centres = [-1, 0, 1].flatMap((down) =>
        [-1, 0, 1].map((across) => [
          (i % width) + 0.5 + across * width,
          Math.floor(i / width) + 0.5 + down * height,
        ]),
      );
      const distance = Math.min(
        ...shapes.flatMap((shape) => centres.map((it) => distanceTo(shape, it))),
      );
      return Math.abs(distance - padding) > 0.01 && mask.data[i] !== (distance < padding ? 255 : 0);
    });
    expect(wrong).toEqual([]);
    expect(new Set(mask.data)).toEqual(new Set([0, 255]));
  });

  test.each([
    [1, 1, 0],
    [5, 3, 12],
    [130, 65, 0],
    [130, 65, 7],
    [200, 9, 12],
  ])('equals its twin at %d × %d, with a padding of %d', (width, height, padding) => {
    for (const data of [ball(), soup(30, 5), soup(3, 6, 2.5), soup(100, 7, 0.01)]) {
      const mesh = twinMesh(data);
      for (const layout of [undefined, mesh.layout({ first: 1, count: 2 })]) {
        const { gpu, cpu } = mesh.islandMask({ width, height, padding, layout });
        assertTexels(gpu.data, cpu);
      }
    }
  });

  test('gives a texel on an edge to the triangle that lies right of it, or below', () => {
    const mesh = new UvMesh(sheet(wall(), island(0.375, 0.375, 0.5)));
    const { data } = mesh.islandMask({ width: 4, height: 4 });
    expect([...data.keys()].filter((i) => data[i])).toEqual([0, 1, 4, 5]);
  });

  test('is full if a triangle spans more than 64 repeats, unless it has no area', () => {
    const maskOf = (uvs) =>
      new Set(
        new UvMesh({ positions: new Array(9).fill(0), uvs }).islandMask({ width: 8, height: 8 })
          .data,
      );
    expect(maskOf([0, 0, 64, 0, 0, 0.2])).toEqual(new Set([0, 255]));
    expect(maskOf([0, 0, 65, 0, 0, 0.2])).toEqual(new Set([255]));
    expect(maskOf([0, 0, 1e30, 0, 0, 0])).toEqual(new Set([0]));
  });
});

test.each([
  [undefined, 16],
  [3, 3],
  [0, 0],
])('pad with a padding of %s copies the nearest texel of an island', (padding, reach) => {
  const side = 60;
  const mesh = new reference.UvMesh(
    join(sheet(wall(), island(0.1, 0.2, 0.15, 0.2, 0.4)), sheet(wall(), island(0.5, 0.3, 0.1))),
  );
  // Each texel holds its own place.
  const places = Array.from({ length: side * side }, (_, i) => [i % side, Math.floor(i / side)]);
  const skin = image(side, places, 'rg8unorm');
  const mask = mesh.islandMask({ width: side, height: side }).data;
  const inside = places.filter((_, i) => mask[i]);
  mesh.pad(skin, { padding });
  const wrong = places.filter(([x, y], i) => {
    const least = Math.min(...inside.map(([column, row]) => (column - x) ** 2 + (row - y) ** 2));
    const [column, row] = skin.data.subarray(2 * i, 2 * i + 2);
    if (least > reach * reach) return column !== x || row !== y;
    return !mask[row * side + column] || (column - x) ** 2 + (row - y) ** 2 !== least;
  });
  expect(inside.length).toBeGreaterThan(100);
  expect(wrong).toEqual([]);
});
