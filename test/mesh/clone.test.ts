// Cloning from one place on a model to another.

import { History } from 'texpatch';
import { UvMesh } from 'texpatch/mesh';
import { Stroke } from 'texpatch/paint';
import * as reference from 'texpatch/reference';
import { expect } from 'vitest';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise } from '../support/images.ts';
import { ball, island, join, sheet, wall } from '../support/meshes.ts';
import { texelsOn } from './geometry.ts';

const test = await useDawn();
const SIDE = 160;

/** A wall of four islands, which differ in size and direction. One is mirrored. */
const QUARTERS = join(
  sheet(wall(-1, 1, 0, 0), island(0.251, 0.252, 0.41), 3),
  sheet(wall(0, 1, 1, 0), island(0.75, 0.25, -0.27, 0.31, 0.3), 2),
  sheet(wall(-1, 0, 0, -1), island(0.25, 0.75, 0.33, 0.37, 1.6)),
  sheet(wall(0, 0, 1, -1), island(1.75, -0.25, 0.23, 0.29, 2.9), 4),
);

function strokeOn(StrokeClass, surface, options, points) {
  const stroke = new StrokeClass(surface, options);
  for (const position of points) stroke.to({ position });
  stroke.end();
}

/** A padded texture whose colour is each texel's place in space. */
function placesOn(data) {
  const image = reference.createImage({ width: SIDE, height: SIDE });
  for (const { x, y, point } of texelsOn(data, SIDE, -1e-3))
    image.data.set([...point.map((it) => Math.round(127.5 * (it + 1))), 255], 4 * (y * SIDE + x));
  new reference.UvMesh(data).pad(image, { padding: 4 });
  return image;
}

/** The place whose colour a ray down the Z axis meets. */
function placeAt(mesh, texels, x, y) {
  const [column, row] = mesh
    .raycast([x, y, 5], [0, 0, -1])
    .uv.map((it) => Math.floor((it - Math.floor(it)) * SIDE));
  return [0, 1, 2].map((i) => texels[4 * (row * SIDE + column) + i] / 127.5 - 1);
}

const expectNear = (place, wanted, within) =>
  expect(Math.hypot(...place.map((it, i) => it - wanted[i]))).toBeLessThan(within);

test('a clone shows the model from an offset away, across the seams of both places', async ({
  patcher,
}) => {
  const [mesh, start] = [new UvMesh(QUARTERS), placesOn(QUARTERS)];
  const skin = patcher.createSurface(start);
  const history = new History(skin);
  const line = [
    [-0.7, 0, 0],
    [0.5, 0, 0],
  ];
  strokeOn(
    Stroke,
    skin,
    { mesh, mode: 'clone', size: 0.5, offset: { x: 0.3, y: 0.1, z: 0 } },
    line,
  );
  const texels = await skin.read();
  for (let x = -0.7; x < 0.5; x += 0.03) {
    for (const y of [-0.15, -0.01, 0.01, 0.15])
      expectNear(placeAt(mesh, texels, x, y), [x + 0.3, y + 0.1, 0], 0.045);
    expectNear(placeAt(mesh, texels, x, 0.4), [x, 0.4, 0], 0.03);
  }
  history.undo();
  assertTexels(await skin.read(), start);
});

for (const [name, offset, turned] of [
  ['side', [1, 0, -1], ([x, y, z]) => [z, y, -x]],
  ['back', [0, 0, -2], ([x, y, z]) => [-x, y, -z]],
])
  test(`a clone from the ${name} of a box-like model turns with the surface`, async ({
    patcher,
  }) => {
    const faces = [(it) => it, turned].map((turn, i) =>
      sheet(
        (s, t) => turn(wall(-0.8, 0.8, 0.8, -0.8, 1)(s, t)),
        island(0.25 + 0.5 * i, 0.5, 0.35, 0.5, i),
        2,
      ),
    );
    const data = join(...faces);
    const [mesh, skin] = [new UvMesh(data), patcher.createSurface(placesOn(data))];
    strokeOn(Stroke, skin, { mesh, mode: 'clone', size: 1, offset }, [[0, 0, 1]]);
    const texels = await skin.read();
    for (const [x, y] of [
      [0, 0],
      [0.3, 0.1],
      [-0.2, 0.3],
      [0.1, -0.4],
    ])
      expectNear(placeAt(mesh, texels, x, y), turned([x, y, 1]), 0.05);
  });

for (const [name, data, points, offset, share] of [
  [
    'a wall',
    QUARTERS,
    [
      [-0.6, -0.3, 0],
      [0.8, 0.2, 0],
    ],
    [0.317, 0.113, 0],
    0.999,
  ],
  [
    'a ball',
    ball(),
    [
      [-0.5, 0.2, 0.8],
      [0.3, 0.1, 0.9],
    ],
    [0.9, 0.1, -0.6],
    0.98,
  ],
])
  test(`on ${name} it gives the texels of the reference, also from a source of another size`, async ({
    patcher,
  }) => {
    const [start, other] = [noise(SIDE, 100), noise(300, 70, 2)];
    for (const source of [undefined, other]) {
      const options = { mode: 'clone', size: 0.5, hardness: 0.5, offset };
      const [skin, twin] = [patcher.createSurface(start), reference.crop(start)];
      strokeOn(
        Stroke,
        skin,
        { ...options, mesh: new UvMesh(data), source: source && patcher.createSource(source) },
        points,
      );
      strokeOn(
        reference.Stroke,
        twin,
        { ...options, mesh: new reference.UvMesh(data), source },
        points,
      );
      const [before, made, wanted] = [start.data, await skin.read(), twin.data].map(
        (it) => new Uint32Array(it.buffer),
      );
      const painted = [...before.keys()].filter(
        (i) => wanted[i] !== before[i] || made[i] !== before[i],
      );
      expect(painted.length).toBeGreaterThan(300);
      expect(painted.filter((i) => made[i] === wanted[i]).length / painted.length).toBeGreaterThan(
        share,
      );
    }
  });
