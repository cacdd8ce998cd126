// Decals on meshes against their twin. test/mesh checks that the twin's results are the right ones.

import { assert } from 'chai';
import { History } from 'texpatch';
import * as reference from 'texpatch/reference';
import { noise, random } from '../support/images.ts';
import { ball, FRONT, island, join, sheet, twinMesh, wall } from '../support/meshes.ts';
import { stroke } from '../support/painting.ts';

const SLANTED = { position: [0.1, 0.2, 0.6], normal: [0.3, 0.4, 1], size: 1.5, blend: 'over' };
/** It stretches, shears and mirrors. */
const TRANSFORM = [-1.2, 0.1, 0, 0, 0.2, 0.8, 0.1, 0, 0, 0, 1.1, 0, 0.1, 0, -0.2, 1];

/** A ball, a plate before it whose UVs cross the texture's corner, and one whose UVs overlap the ball's. */
const SCENE = join(
  ball(4),
  sheet(wall(-0.5, 0.6, 0.1, 0.1, 1.1), island(-2.02, 3.01, 0.2, 0.15, 0.4), 2),
  sheet(wall(0.3, -0.1, 0.8, -0.5, 1.05), island(0.3, 0.3, -0.2, 0.2), 2),
);

/** Checks a surface after some work, which must have changed it. */
async function checkAfter(surface, work, tolerance) {
  const before = surface.cpu.data.slice();
  work();
  assert.isTrue(
    surface.cpu.data.some((it, i) => it !== before[i]),
    'the surface has changed',
  );
  await surface.check(tolerance);
}

export const meshes = {
  async 'seams, overlaps, occlusion and fades, with mips'({ rig }) {
    const mesh = twinMesh(SCENE);
    const skin = rig.surface(noise(100, 80), { mips: true });
    const source = rig.source(noise(90, 37, 2));
    const project = (options) =>
      checkAfter(skin, () => mesh.project(skin, source, { ...SLANTED, ...options }));
    await project({});
    await project({ ...FRONT, size: 2.5, padding: 0 });
    await project({ occlude: false, size: [-1.7, 0.9], rotation: 2, padding: 11 });
    await project({ fade: [0.3, 1.1], opacity: 0.8, up: [1, 1, 0], depth: 0.7 });
    const positions = SCENE.positions.map(
      (it, i) => it + 0.1 * Math.sin(5 * SCENE.positions[i - (i % 3)]),
    );
    mesh.update({ positions, normals: SCENE.positions });
    await project({ fade: [0.4, 0.9], transform: TRANSFORM });
    await project({ position: [0, 0.9, 0], normal: [0, 1, 0], fade: [0.9, 0.9001] });
  },

  async 'strokes with round and image tips, on two maps and across pages'({ rig, patcher }) {
    const mesh = twinMesh(SCENE);
    const [skin, half] = [rig.paged(noise(100, 80)), rig.surface(noise(40, 50, 3))];
    const layout = mesh.layout({ first: 7, uvs: SCENE.uvs.map((it) => 0.9 - it) });
    const targets = [{ surface: skin }, { surface: half, layout, padding: 2, opacity: 0.6 }];
    const histories = [new History(skin.gpu), new reference.History(skin.cpu)];
    const points = [
      [-0.81, 0.2],
      [-0.13, -0.31],
      [0.32, 0.43],
      [0.77, 0.09],
    ].map(([x, y], i) => ({
      ...mesh.gpu.raycast([x, y, 3], [0, 0, -1]),
      pressure: 1 - i / 7,
    }));
    for (const options of [
      { size: 0.6, hardness: 0.3, flow: 0.4, jitter: { position: 0.3, size: 0.4 } },
      { size: 0.02, spacing: 1.1, curve: false },
      { size: 0.5, tip: rig.source(noise(30, 19, 5)), followPath: true, rotation: 0.4 },
      { size: 0.4, mode: 'clone', source: rig.source(noise(100, 80, 6)) },
      { size: 0.7, mode: 'original', mask: rig.source(noise(90, 70, 7, 'r8unorm')) },
    ]) {
      const all = { mesh, color: [220, 40, 10, 255], spacing: 0.4, ...options };
      await checkAfter(skin, () =>
        stroke(options.mode ? skin : targets, points, all, () => options.tip && patcher.submit()),
      );
      for (const history of histories) history.commit();
      await half.check();
    }
  },

  async 'repeating UVs, on textures of any size'({ rig }) {
    const source = rig.source(noise(20, 30, 2));
    for (const [width, height, uvAt, options] of [
      [70, 20, island(0.1, -7, 2.6, 1.7, 0.3), { size: 1.6 }],
      [3, 2, island(0.5, 0.5, 0.4), { size: 2.2 }],
      [67, 9, island(0.9, 0.1, 0.3, 0.5), { size: 2.2, padding: 64 }],
      [70, 50, island(0, 0, 1001, 900, 0.7), { size: 0.001 }],
    ]) {
      const skin = rig.surface(noise(width, height));
      const decal = { ...FRONT, blend: 'over', ...options };
      await checkAfter(skin, () => twinMesh(sheet(wall(), uvAt)).project(skin, source, decal));
    }
  },

  async 'every option on several maps and layouts, across pages, with undo'({ rig }) {
    const mesh = twinMesh(SCENE);
    const [colour, normals] = [
      rig.paged(noise(90, 70), { mips: true }),
      rig.surface(noise(40, 50, 2)),
    ];
    const packed = rig.surface({ ...noise(70, 30, 3), alpha: 'data' });
    const histories = [new History(colour.gpu), new reference.History(colour.cpu)];
    const [source, grey] = [noise(50, 60, 4), noise(90, 70, 5, 'r8unorm')].map((it) =>
      rig.source(it),
    );
    const second = mesh.layout({ uvs: SCENE.uvs.map((it) => 0.9 - it), first: 10, count: 90 });
    for (const options of [
      { mask: grey, clip: { x: 13, y: 5, width: 70, height: 66 }, space: 'linear' },
      { blend: 'multiply', tint: [200, 90, 255, 180], channels: 'rba', size: [1.4, -1.9] },
      { blend: 'cutout', threshold: 90, filter: 'nearest', transform: TRANSFORM, fade: [0.2, 1.3] },
      { blend: 'replace', from: { x: 7, y: 9, width: 33, height: 41 }, rotation: -1 },
    ]) {
      const normalFormat = options.size ? 'dx' : 'gl';
      const maps = [
        { surface: colour, source },
        { surface: normals, source, blend: 'normal-map', normalFormat, padding: 2 },
        { surface: packed, source: grey, as: options.mask ? 'coverage' : 'gray', layout: second },
      ];
      await checkAfter(colour, () => mesh.project(maps, { ...SLANTED, ...options }));
      for (const map of [normals, packed]) await map.check();
      for (const history of histories) history.commit();
    }
    for (const move of ['undo', 'undo', 'redo'])
      await checkAfter(colour, () => histories.map((history) => history[move]()));
  },

  async 'many decals keep their order among other edits, and may read surfaces'({ rig }) {
    const mesh = twinMesh(ball(3));
    const [skin, other] = [1, 2].map((seed) => rig.surface(noise(70, 66, seed)));
    const sources = [3, 4, 5, 6, 7].map((seed) => rig.source(noise(9, 14, seed)));
    const mask = rig.surface(noise(60, 66, 8, 'r8unorm'));
    const next = random(1);
    const decals = Array.from({ length: 12 }, () => {
      const normal = [next() - 0.5, next() - 0.5, next() - 0.3];
      const position = normal.map((it) => (0.9 * it) / Math.hypot(...normal));
      return { position, normal, size: 0.3 + next(), rotation: 6 * next() };
    });
    mesh.projectMany(skin, sources[0], decals, { blend: 'over', padding: 2 });
    skin.fill([9, 99, 199, 255], { x: 10, y: 10, width: 30, height: 9 });
    for (const [i, source] of sources.entries())
      mesh.project(i % 2 ? other : skin, source, { ...decals[i], opacity: 0.6 });
    mesh.project(other, skin, SLANTED);
    mesh.project(skin, sources[1], SLANTED);
    other.apply(skin, { x: 40, y: 30 });
    mesh.projectMany(skin, skin, decals.slice(0, 2), { size: 2 });
    mesh.project(skin, sources[2], { ...SLANTED, mask });
    mask.fill([0]);
    mesh.project(other, sources[3], SLANTED);
    sources[3].gpu.update(noise(9, 14, 9).data);
    for (const surface of [skin, other]) await surface.check();
  },

  async 'a source whose halvings lie on more textures than one dispatch binds'({
    rig,
    patcher,
    meter,
  }) {
    // Each halving gets a texture of its own.
    rig.tuning.atlasSide = 1;
    // The islands overlap, so a triangle must keep its texels from those of a later dispatch.
    const strips = [2, 4, 8, 16, 32, 64].map((texels, i) =>
      sheet(wall(i / 3 - 1, 1, (i + 1) / 3 - 1, -1), island(0.5, 0.5, texels / 200, texels / 70)),
    );
    const skin = rig.surface(noise(70, 70));
    const [source, mask] = [noise(128, 128, 2), noise(70, 70, 3, 'r8unorm')].map((it) =>
      rig.source(it),
    );
    patcher.submit();
    const { kernels } = meter.during(() => {
      twinMesh(join(...strips)).project(skin, source, { ...FRONT, size: 2, blend: 'over', mask });
      patcher.submit();
    });
    assert.isAbove(kernels.filter((label) => label.includes('project')).length, 1);
    await skin.check();
  },

  async 'a float surface'({ rig }) {
    const mesh = twinMesh(SCENE);
    const skin = rig.surface(noise(70, 66, 1, 'rgba32float'));
    for (const [source, options] of [
      [noise(60, 20, 2, 'rgba32float'), { fade: [0.3, 1.2], opacity: 0.9 }],
      [noise(9, 9, 3), { normalFormat: 'gl', blend: 'replace' }],
    ])
      await checkAfter(
        skin,
        () => mesh.project(skin, rig.source(source), { ...SLANTED, ...options }),
        1e-4,
      );
  },

  async 'pad, across pages and after a decal that waits'({ rig }) {
    const mesh = twinMesh(SCENE);
    for (const [skin, options] of [
      [rig.surface(noise(100, 80), { mips: true }), undefined],
      [rig.paged(noise(100, 80)), { padding: 5, layout: mesh.layout({ first: 32 }) }],
    ]) {
      const histories = [new History(skin.gpu), new reference.History(skin.cpu)];
      mesh.project(skin, rig.source(noise(9, 9, 2)), SLANTED);
      for (const history of histories) history.commit();
      await checkAfter(skin, () => mesh.pad(skin, options));
      for (const history of histories) history.commit();
      await checkAfter(skin, () => histories.map((history) => history.undo()));
    }
  },
};
