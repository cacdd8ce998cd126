// A mesh's calls: their cost, odd models, refusals and limits. All that paints here uses one kernel.

import { History, Patcher } from 'texpatch';
import { UvMesh } from 'texpatch/mesh';
import { PagedSurface } from 'texpatch/paged';
import { describe, expect } from 'vitest';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise, random, solid } from '../support/images.ts';
import { ball, FRONT, island, join, sheet, twinMesh, wall } from '../support/meshes.ts';
import { refuses } from '../support/rig.ts';
import { peerOf } from '../sync/peers.ts';

const test = await useDawn();
const START = noise(40, 30);
const QUAD = sheet(wall(), island(0.5, 0.5, 0.6));
const DECAL = { ...FRONT, size: 1.5, blend: 'over' };
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const replaced = (list, index, value) => list.map((it, i) => (i === index ? value : it));

test('1,000 decals take at most 12 dispatches, in one call or in many, also with undo', ({
  patcher,
  meter,
  device,
}) => {
  const mesh = new UvMesh(ball(12));
  const source = patcher.createSource(noise(128, 128));
  const next = random(1);
  const decals = Array.from({ length: 1000 }, () => {
    const normal = [0, 1, 2].map(() => next() - 0.5);
    return {
      ...DECAL,
      normal,
      position: normal.map((it) => it / Math.hypot(...normal)),
      size: 0.1,
    };
  });
  const [plain, undoable] = [0, 1].map(() => patcher.createSurface({ width: 256, height: 256 }));
  const history = new History(undoable);
  patcher.submit();
  for (const [frame, work] of [
    () => mesh.projectMany(plain, source, decals),
    () => mesh.projectMany(plain, source, decals),
    () => decals.map((decal) => mesh.project(undoable, source, decal)),
    // A small source is within the bound even in its first frame.
    () => mesh.projectMany(plain, patcher.createSource(noise(8, 8)), decals),
  ].entries()) {
    const { dispatches, kernels } = meter.during(() => {
      work();
      // It is never submitted, because a software adapter would take a minute to draw it.
      patcher.encode(device.createCommandEncoder());
      patcher.submitted();
    });
    expect(kernels.filter((it) => it.includes('project'))).toHaveLength(1);
    // The first frame also halves the source, which later ones find done.
    if (frame > 0) expect(dispatches).toBeLessThanOrEqual(12);
  }
  expect(history.undoCount).toBe(1);
});

test('a decal that waits keeps the pose that it was projected on', async ({ rig }) => {
  const [mesh, skin, source] = [twinMesh(QUAD), rig.surface(START), rig.source(noise(5, 5))];
  mesh.project(skin, source, DECAL);
  mesh.update({ positions: QUAD.positions.map((it) => it + 0.4) });
  mesh.project(skin, source, DECAL);
  await skin.check();
});

test('a hairline shows once, although its bounds hold texels a thousand of its widths away', async ({
  patcher,
}) => {
  const skin = patcher.createSurface({ width: 64, height: 64 });
  const source = patcher.createSource(solid(1, 1, [255, 255, 255, 255]));
  const hairline = { ...DECAL, size: [0.00108, 2.7] };
  const diagonals = [{ rotation: Math.PI / 4 }, { rotation: -Math.PI / 4 }];
  new UvMesh(sheet(wall(), island(0, 0, 16))).projectMany(skin, source, diagonals, hairline);
  const texels = await skin.read();
  const painted = Array.from({ length: 64 * 64 }, (_, i) => i).filter((i) => texels[4 * i]);
  expect(painted.filter((i) => i % 64 !== i >> 6 && i % 64 !== 63 - (i >> 6))).toEqual([]);
  expect(painted).toHaveLength(128);
});

test('the triangles at the poles of a ball, which have next to no area, hide nothing', async ({
  rig,
}) => {
  const skin = rig.surface(noise(96, 96));
  const transform = [1.6, 0, 0.3, 0, 0.2, 0.7, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 1];
  twinMesh(ball()).project(skin, rig.source(solid(1, 1, [9, 9, 9, 255])), {
    ...DECAL,
    size: 4,
    transform,
  });
  await skin.check();
});

test('a decal on more tiles than one dispatch takes has them all', async ({ patcher }) => {
  // An island of two rows crosses each row of tiles, so there are 33 × 32.
  const [width, height] = [2112, 2048];
  const strips = Array.from({ length: 32 }, (_, row) =>
    sheet(wall(), island(0.5, (row + 0.5) / 32, 1, 2 / height)),
  );
  const skin = patcher.createSurface({ width, height });
  const source = patcher.createSource(solid(1, 1, [255, 255, 255, 255]));
  new UvMesh(join(...strips)).project(skin, source, { ...DECAL, size: 3, padding: 0 });
  const texels = new Int32Array((await skin.read()).buffer);
  for (let y = 0; y < height; y++) {
    const wrong = y % 64 === 31 || y % 64 === 32 ? 0 : -1;
    expect(texels.subarray(y * width, (y + 1) * width).includes(wrong), `row ${y}`).toBe(false);
  }
  skin.destroy();
});

test('decals that wait are still drawn after a full budget, and after their source or surface is gone', async ({
  patcher,
}) => {
  const white = patcher.createSource(solid(1, 1, [255, 255, 255, 255]));
  const mesh = new UvMesh(sheet(wall(), island()));
  const huge = new PagedSurface(patcher, { width: 65536, height: 65536, budget: 2 ** 24 });
  const dots = Array.from({ length: 99 }, (_, i) => ({ position: [i / 100 - 0.5, 0, 0] }));
  const dot = { ...DECAL, size: 1e-4 };
  refuses(() => mesh.projectMany(huge, white, dots, dot), 'limit', /budget/);
  mesh.project(huge, white, { ...dot, position: [-0.5, 2e-4, 0] });
  const gone = patcher.createSurface(START);
  mesh.project(gone, white, DECAL);
  gone.destroy();
  white.destroy();
  for (const y of [32768, 32761]) {
    const rect = { x: 16384, y, width: 1, height: 1 };
    expect([...(await huge.read({ rect }))]).toEqual([255, 255, 255, 255]);
  }
  huge.destroy();
});

describe('odd models', () => {
  const triangle = (positions, uvs) => ({ positions, uvs, indices: [0, 1, 2] });
  const [POINTS, UVS] = [
    [-1, -1, 0, 1, -1, 0, 0, 1, 0],
    [0, 0.1, 0.1, 0.1, 0, 0],
  ];

  test('what has no area, or misses the box, gets no paint and makes no undo step', async ({
    rig,
    patcher,
    meter,
  }) => {
    const [{ gpu: skin }, { gpu: source }] = [rig.surface(START), rig.source(noise(5, 5))];
    const history = new History(skin);
    patcher.submit();
    const { dispatches } = meter.during(() => {
      for (const [data, options] of [
        [{ positions: [], uvs: [] }],
        [{ ...QUAD, indices: [] }],
        [{ ...QUAD, indices: [0, 0, 0, 0, 1, 1] }],
        [triangle([-1, 0, 0, 0, 0, 0, 1, 0, 0], UVS)],
        [triangle(POINTS, [0.5, 0.5, 0.5, 0.5, 0.5, 0.5])],
        [triangle(POINTS, [0, 0, 0.5, 0.5, 1, 1])],
        [triangle(POINTS, [3e38, 3e38, 3e38, 3e38, 3e38, 3e38])],
        [QUAD, { position: [1e300, 0, 0] }],
        [QUAD, { size: 1e-300 }],
        // Less than a third of a texel.
        [QUAD, { size: 0.025 }],
        [QUAD, { transform: replaced(IDENTITY, 0, 0) }],
        [QUAD, { clip: { x: 0, y: 0, width: 0, height: 0 } }],
      ])
        new UvMesh(data).project(skin, source, { ...DECAL, ...options });
      new UvMesh(QUAD).projectMany(skin, source, []);
      patcher.submit();
    });
    expect([dispatches, history.undoCount]).toEqual([0, 0]);
    assertTexels(await skin.read(), START);
  });

  test('an empty mesh has no hits, no islands and nothing to pad', async ({ rig }) => {
    const [mesh, skin] = [new UvMesh({ positions: [], uvs: [] }), rig.surface(START)];
    mesh.update({ positions: [] });
    expect(mesh.raycast([0, 0, 1], [0, 0, -1])).toBeUndefined();
    expect([...mesh.islandMask({ width: 2, height: 1, padding: 4 }).data]).toEqual([0, 0]);
    mesh.pad(skin.gpu);
    await skin.check();
  });

  test('a decal is the same at any scale, far from the origin, and beside triangles with no area', async ({
    rig,
  }) => {
    const [expected, source] = [rig.surface(START), rig.source(noise(5, 5))];
    const data = join(QUAD, sheet(wall(0, 0.5, 0.5, 0, 0.25), island(0.9, 0.9, 0.1)));
    twinMesh(data).project(expected, source, DECAL);
    expect(expected.cpu.data).not.toEqual(START.data);
    const moved = (move) => ({ ...data, positions: data.positions.map(move) });
    for (const [model, options] of [
      [moved((it) => it * 2 ** 120), { size: 1.5 * 2 ** 120 }],
      [moved((it) => it * 2 ** -120), { size: 1.5 * 2 ** -120 }],
      [moved((it) => it + 2 ** 20), { position: [2 ** 20, 2 ** 20, 2 ** 20] }],
      [data, { normal: [0, 0, 1e300], up: [0, 1e-300, 0] }],
      [join(triangle([0, 0, 0.5, 3e38, 0, 0.5, -3e38, 0, 0.5], new Array(6).fill(0)), data)],
    ]) {
      const { gpu: skin } = rig.surface(START);
      new UvMesh(model).project(skin, source.gpu, { ...DECAL, ...options });
      assertTexels(await skin.read(), expected.cpu);
    }
  });

  test('a box that is far larger than the model paints all of it', async ({ rig }) => {
    const [{ gpu: skin }, red] = [rig.surface(START), [255, 0, 0, 255]];
    const mesh = new UvMesh(sheet(wall(), island()));
    mesh.project(skin, rig.source(solid(2, 2, red)).gpu, { ...DECAL, size: 1e6 });
    assertTexels(await skin.read(), solid(40, 30, red));
  });
});

describe('refusals', () => {
  const invalid = (call, words) => refuses(call, 'invalid-argument', words);

  test('of a mesh, a pose and a layout', () => {
    const { positions, uvs, indices } = QUAD;
    for (const [data, words] of [
      [{ positions: undefined }, /^positions/],
      [{ positions: positions.slice(1) }, /^positions/],
      [{ positions: replaced(positions, 4, Number.NaN) }, /^positions\[4\]/],
      [{ positions: replaced(positions, 4, 1e39) }, /^positions\[4\]/],
      [{ positions: replaced(positions, 4, '1') }, /^positions\[4\]/],
      [{ uvs: uvs.slice(2) }, /^uvs/],
      [{ uvs: replaced(uvs, 1, Infinity) }, /^uvs\[1\]/],
      [{ normals: [0, 0, 1] }, /^normals/],
      [{ indices: 6 }, /^indices/],
      [{ indices: [0, 1] }, /number of indices/],
      [{ indices: undefined }, /number of vertices/],
      ...[4, -1, 0.5, Number.NaN].map((it) => [
        { indices: replaced(indices, 2, it) },
        /^indices\[2\]/,
      ]),
      [{ uv: uvs }, /uv/],
    ])
      invalid(() => new UvMesh({ ...QUAD, ...data }), words);

    const mesh = new UvMesh(QUAD);
    const away = positions.map((it) => it + 9);
    invalid(() => mesh.update({ positions: away.slice(3) }), /^positions/);
    invalid(() => mesh.update({ positions: replaced(away, 11, Number.NaN) }), /^positions\[11\]/);
    invalid(() => mesh.update({ positions: away, normals: [1] }), /^normals/);
    expect(mesh.raycast([0, 0, 1], [0, 0, -1]).distance).toBe(1);

    invalid(() => mesh.layout({ first: 3 }), /^first/);
    invalid(() => mesh.layout({ first: 1, count: 2 }), /^count/);
    invalid(() => mesh.layout({ uvs: [0, 0] }), /^uvs/);
    expect(mesh.layout({ first: 1 })).toEqual({ first: 1, count: 1 });
  });

  test('of a ray, a mask and a padding', ({ patcher, device }) => {
    const mesh = new UvMesh(QUAD);
    invalid(() => mesh.raycast([0, 0], [0, 0, 1]), /^origin/);
    invalid(() => mesh.raycast([0, 0, 1], [0, 0, 0]), /^direction/);
    invalid(() => mesh.raycast([0, 0, 1], [0, 0, -1], { far: Number.NaN }), /^far/);
    invalid(() => mesh.islandMask({ width: 0, height: 1 }), /^width/);
    refuses(() => mesh.islandMask({ width: 1, height: 16385 }), 'limit', /^height/);
    refuses(() => mesh.islandMask({ width: 1, height: 1, padding: 65 }), 'limit', /^padding/);
    expect(mesh.islandMask({ width: 1, height: 16384, padding: 64 }).data).toHaveLength(16384);
    refuses(() => mesh.pad(patcher.createSurface(START), { padding: 65 }), 'limit', /^padding/);
    const wide = new PagedSurface(patcher, {
      width: device.limits.maxTextureDimension2D + 1,
      height: 1,
    });
    refuses(() => mesh.pad(wide), 'limit', /longer side/);
  });

  test('of a decal, which leave every map as it was', async ({ rig, patcher, device }) => {
    const [mesh, source] = [new UvMesh(QUAD), patcher.createSource(noise(5, 5))];
    const skins = [rig.surface(START), rig.surface(START)];
    const [surface, second] = skins.map(({ gpu }) => gpu);
    const history = new History(surface);
    for (const [options, words, code = 'invalid-argument'] of [
      [{ position: [0, Number.NaN, 0] }, /^position\.y/],
      [{ position: [0, 0] }, /^position/],
      [{ normal: [0, 0, 0] }, /^normal/],
      [{ up: [0, 0, -2] }, /^up/],
      ...[0, -1, Number.NaN, [1], [1, 0]].map((size) => [{ size }, /^size/]),
      ...[0, -1, Infinity].map((depth) => [{ depth }, /^depth/]),
      [{ rotation: Number.NaN }, /^rotation/],
      [{ transform: IDENTITY.slice(1) }, /^transform/],
      [{ transform: replaced(IDENTITY, 5, Number.NaN) }, /^transform\[5\]/],
      [{ transform: replaced(IDENTITY, 11, -1) }, /last row/],
      [{ occlude: 1 }, /^occlude/],
      ...[1, [1, 1], [1, 0.5], [0, 2], [Number.NaN, 1]].map((fade) => [{ fade }, /^fade/]),
      ...[-1, 1.5].map((padding) => [{ padding }, /^padding/]),
      [{ padding: 65 }, /^padding/, 'limit'],
      [{ layout: new UvMesh(QUAD).layout({}) }, /^layout/],
      [{ from: { x: 1, y: 0, width: 5, height: 5 } }, /^from/],
      [{ blend: 'under' }, /^blend/],
      [{ scale: 2 }, /scale/],
    ]) {
      refuses(() => mesh.project(surface, source, { ...DECAL, ...options }), code, words);
      refuses(() => mesh.projectMany(surface, source, [{}, options], DECAL), code, words);
    }
    invalid(() => mesh.project(surface, source), /^position/);
    invalid(() => mesh.project([], DECAL), /^maps/);
    invalid(() => mesh.projectMany(surface, source, DECAL), /^decals/);

    const other = new Patcher(device);
    const gone = patcher.createSource(noise(5, 5));
    gone.destroy();
    for (const [map, code] of [
      [{ size: 1 }, 'invalid-argument'],
      [{ opacity: 2 }, 'invalid-argument'],
      [{ source: undefined }, 'invalid-argument'],
      [{ source: gone }, 'destroyed'],
      [{ source: other.createSource(noise(5, 5)) }, 'wrong-owner'],
      [{ mask: source }, 'format-mismatch'],
    ])
      refuses(
        () =>
          mesh.project(
            [
              { surface, source },
              { surface: second, source, ...map },
            ],
            DECAL,
          ),
        code,
      );
    other.destroy();

    expect(history.undoCount).toBe(0);
    for (const skin of skins) await skin.check();
    mesh.project(surface, source, DECAL);
    expect(history.undoCount).toBe(1);
  });

  test('of a shared surface, written directly or through a mesh that peers lack', async ({
    patcher,
  }) => {
    const { shared, surface } = peerOf(patcher, START, 1);
    const [mesh, source] = [new UvMesh(QUAD), patcher.createSource(noise(5, 5))];
    refuses(() => mesh.project(surface, source, DECAL), 'wrong-state', /shared/);
    refuses(() => mesh.pad(surface), 'wrong-state', /shared/);
    invalid(() => mesh.project(shared, source, DECAL), /the option meshes/);
    assertTexels(await surface.read(), START);
  });

  test('past the limits on triangles, parts and repeats', async ({ rig, patcher }) => {
    const [skin, source] = [rig.surface(START), patcher.createSource(noise(5, 5))];
    const project = (data, options) =>
      new UvMesh(data).project(skin.gpu, source, { ...DECAL, ...options });
    /** So many copies of a sheet's first triangle. */
    const copies = (data, count) => ({
      ...data,
      indices: new Uint8Array(3 * count).map((_, i) => data.indices[i % 3]),
    });
    refuses(
      () => new UvMesh({ ...QUAD, indices: new Uint8Array(3 * (2 ** 23 + 1)) }),
      'limit',
      /triangles is 8388609/,
    );
    refuses(() => project(copies(QUAD, 2 ** 19 + 1)), 'limit', /triangles in the decal's box/);
    refuses(
      () => project(copies(sheet(wall(), island(0, 0, 60)), 300), { size: 2, padding: 0 }),
      'limit',
      /parts/,
    );
    refuses(() => project(sheet(wall(), island(0, 0, 65, 1)), { size: 2 }), 'limit', /repeat/);
    refuses(() => project(sheet(wall(), island(0, 0, 1e30))), 'limit', /repeat/);
    await skin.check();
    project(sheet(wall(), island(0, 0, 64, 1)), { size: 2 });
    expect(await skin.gpu.read()).not.toEqual(START.data);
  });
});
