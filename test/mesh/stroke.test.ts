// Strokes on a mesh, against float geometry. Conformance ties the twin that paints here to the kernel.

import { UvMesh } from 'texpatch/mesh';
import { Stroke } from 'texpatch/paint';
import * as reference from 'texpatch/reference';
import { expect } from 'vitest';
import { useDawn } from '../support/dawn.ts';
import { ball, island, join, sheet, wall } from '../support/meshes.ts';
import { refuses } from '../support/rig.ts';

const test = await useDawn();
const SIDE = 128;

/** Paints on a clear texture. Gives the function that finds the alpha which a ray down the Z axis meets. */
function paint(data, points, options) {
  const image = reference.createImage({ width: SIDE, height: SIDE });
  const stroke = new reference.Stroke(image, { mesh: new reference.UvMesh(data), ...options });
  for (const position of points) stroke.to(position.position ? position : { position });
  stroke.end();
  const mesh = new UvMesh(data);
  return (x, y, from = [x, y, 5], direction = [0, 0, -1]) => {
    const [column, row] = mesh.raycast(from, direction).uv.map((it) => Math.floor(it * SIDE));
    return image.data[4 * (row * SIDE + column) + 3];
  };
}

/** A wall whose halves are islands. The right one is smaller, turned and mirrored. */
const HALVES = join(
  sheet(wall(-1, 1, 0, -1), island(0.25, 0.5, 0.45, 0.9), 3),
  sheet(wall(0, 1, 1, -1), island(0.75, 0.5, -0.25, 0.5, 0.3), 2),
);

test('a stroke keeps its width and its strength across a seam, where no paint is doubled', () => {
  const line = [
    [-0.9, 0, 0],
    [0.9, 0, 0],
  ];
  const hard = paint(HALVES, line, { size: 0.5 });
  const faint = paint(HALVES, line, { size: 0.5, flow: 0.1 });
  for (let x = -0.6; x <= 0.6; x += 0.02) {
    expect([-0.3, -0.2, 0.2, 0.3].map((y) => hard(x, y))).toEqual([0, 255, 255, 0]);
    // Ten dabs cover each point, give or take one at its rim.
    expect(faint(x, 0)).toBeGreaterThanOrEqual(Math.floor(255 * (1 - 0.9 ** 9)));
    expect(faint(x, 0)).toBeLessThanOrEqual(Math.ceil(255 * (1 - 0.9 ** 11)));
  }
});

test('between two far points, a thin stroke stays on a round surface', () => {
  const at = paint(
    ball(10),
    [
      [-0.7, 0, 0.71],
      [0.7, 0, 0.71],
    ],
    { size: 0.2, spacing: 0.25 },
  );
  for (let x = -0.6; x <= 0.6; x += 0.05) expect([at(x, 0), at(x, 0.25)]).toEqual([255, 0]);
});

test('a round dab goes round an edge, but not to the back of a thin wall', () => {
  const data = join(
    sheet(wall(-1, 1, 0, -1), island(0.17, 0.5, 0.25, 0.5)),
    sheet((u, v) => [0, 1 - 2 * v, -u], island(0.5, 0.5, 0.25, 0.5)),
    sheet(wall(0, 1, -1, -1, -0.01), island(0.83, 0.5, 0.25, 0.5)),
  );
  const at = paint(data, [{ position: [-0.05, 0, 0], normal: [0, 0, 1] }], { size: 0.6 });
  expect(at(-0.2, 0)).toBe(255);
  expect([-0.2, -0.4].map((z) => at(0, 0, [5, 0, z], [-1, 0, 0]))).toEqual([255, 0]);
  expect(at(0, 0, [-0.1, 0, -5], [0, 0, 1])).toBe(0);
});

test('what means nothing on a mesh is refused by name', ({ patcher }) => {
  const skin = patcher.createSurface({ width: SIDE, height: SIDE });
  const small = patcher.createSource({ width: 1, height: 1, data: new Uint8Array(4) });
  const mesh = new UvMesh(HALVES);
  for (const [options, cause, code = 'invalid-argument'] of [
    [{ size: undefined }, /^size is missing/],
    [{ size: 500 }, /the mesh's units/, 'limit'],
    [{ mesh: HALVES }, /pass a UvMesh/],
    [{ mesh: undefined, padding: 2 }, /only with a mesh/],
    [{ layout: new UvMesh(HALVES).layout({}) }, /^layout/],
    [{ wrap: true }, /^wrap/],
    [{ symmetry: { mirror: 'x' } }, /^symmetry/],
    [{ mode: 'smudge' }, /^mode/],
    [{ mode: 'flatten' }, /^height/],
    [{ mode: 'clone' }, /^offset is missing/],
    [{ mode: 'clone', offset: { x: 1, y: 1 } }, /^offset.z is missing/],
    [{ mode: 'clone', source: small }, /surface's size/],
  ])
    refuses(() => new Stroke(skin, { mesh, size: 0.1, ...options }), code, cause);
  const stroke = new Stroke(skin, { mesh, size: 0.1 });
  refuses(() => stroke.to({ x: 1, y: 2 }), 'invalid-argument', /^position is missing/);
  refuses(() => stroke.to({ position: [0, Number.NaN, 0] }), 'invalid-argument', /^position.y/);
  stroke.end();
});

test('maps that share their facets, and maps that cannot, each get the stroke that they would alone', async ({
  patcher,
}) => {
  const mesh = new UvMesh(HALVES);
  const turned = mesh.layout({ uvs: HALVES.uvs.map((it) => 1 - it) });
  const maps = [
    [{}, { color: [255, 0, 0, 255] }],
    [{}, { color: [0, 255, 0, 255] }],
    [{}, { padding: 0 }],
    [{}, { layout: turned }],
    [{ height: 2 * SIDE }, {}],
    [{ format: 'rgba16float' }, {}],
  ];
  const targetOf = ([shape, options]) => ({
    surface: patcher.createSurface({ width: SIDE, height: SIDE, ...shape }),
    ...options,
  });
  const draw = (targets) => {
    const stroke = new Stroke(targets, { mesh, size: 0.4, hardness: 0.5 });
    for (const x of [-0.9, -0.2, 0.9]) stroke.to({ position: [x, x / 2, 0] });
    stroke.end();
    return targets;
  };
  const together = draw(maps.map(targetOf));
  for (const [i, map] of maps.entries()) {
    // The first surface measures the path, so it is the same in each stroke.
    const [, alone] = draw([targetOf([{}, { padding: 1 }]), targetOf(map)]);
    const data = await alone.surface.read();
    expect(data.some((it) => it > 0)).toBe(true);
    expect(await together[i].surface.read()).toEqual(data);
  }
});
