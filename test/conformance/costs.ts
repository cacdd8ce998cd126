// What work costs, counted at the device: dispatches, workgroups, bytes and objects.

import { assert } from 'chai';
import { History } from 'texpatch';
import { assertTexels, noise, positions, random } from '../support/images.ts';
import { EXACT_BLENDS } from './commands.ts';

const MIB = 2 ** 20;

export const costs = {
  'a new page and a submit cost no more the 400th time than the 100th, with no await'({
    rig,
    patcher,
    meter,
  }) {
    const map = rig.paged({ width: 1280, height: 1280 }).gpu;
    const copies = Array.from({ length: 400 }, (_, page) => {
      map.fill([1, 2, 3, 4], {
        x: (page % 20) * 64,
        y: Math.floor(page / 20) * 64,
        width: 1,
        height: 1,
      });
      return meter.during(() => patcher.submit()).copies;
    });
    assert.strictEqual(copies[399], copies[99]);
    assert.isAtMost(Math.max(...copies), 64);
  },

  async '5,000 patches of 64 sources and mixed blends take at most 12 dispatches'({
    rig,
    patcher,
    meter,
  }) {
    const wall = rig.surface(noise(1024, 1024));
    const sources = Array.from({ length: 64 }, (_, i) =>
      rig.source(noise(4 + (i % 29), 24 - (i % 17), i)),
    );
    const history = new History(wall.gpu);
    const xy = positions(5000, 1024, 1024, 1, 16);
    for (let i = 0; i < 5000; i++) {
      wall.apply(sources[i % 64], {
        x: xy[2 * i],
        y: xy[2 * i + 1],
        blend: EXACT_BLENDS[(i % 7) % 4],
      });
    }
    history.commit();
    const { dispatches, copies } = meter.during(() => patcher.submit());
    assert.isAtMost(dispatches, 12);
    assert.strictEqual(copies, 0);
    await wall.check();
  },

  async 'a hundred dabs from the surface itself take two dispatches'({ rig, patcher, meter }) {
    const wall = rig.surface(noise(512, 256));
    for (let i = 0; i < 100; i++) {
      wall.apply(wall, { x: 5 * i, y: 150, from: { x: 4 * i, y: i, width: 16, height: 16 } });
    }
    assert.strictEqual(meter.during(() => patcher.submit()).dispatches, 2);
    await wall.check();
  },

  async 'a steady frame creates no buffer, texture or pipeline'({ rig, patcher, meter }) {
    const wall = patcher.createSurface({
      width: 300,
      height: 200,
      format: 'bgra8unorm',
      mips: true,
    });
    const decal = rig.source(noise(20, 20)).gpu;
    const frame = (n) => {
      const saved = wall.save({ x: n, y: 0, width: 50, height: 50 });
      decal.update(noise(20, 20, n).data);
      wall.applyMany(decal, positions(50, 300, 200, n), { blend: 'over' });
      wall.restore(saved);
      saved.destroy();
      wall.paintStrips([{ x: n, height: 40, source: decal, u: 0 }]);
      wall.preview(decal, { x: 9 * n, y: 100 });
      patcher.submit();
    };
    for (let n = 0; n < 3; n++) frame(n);
    const { created, pipelines } = meter.during(() => [3, 4, 5, 6].forEach(frame));
    assert.deepEqual({ created, pipelines }, { created: 0, pipelines: 0 });
    assert.strictEqual(meter.during(() => patcher.submit()).dispatches, 0);
  },

  'a lone patch is one dispatch over its own tiles, and uploads next to nothing'({
    rig,
    patcher,
    meter,
  }) {
    const wall = patcher.createSurface({ width: 4000, height: 4000 });
    const decal = rig.source(noise(64, 64)).gpu;
    const cost = meter.during(() => [wall.apply(decal, { x: 1001, y: 77 }), patcher.submit()]);
    assert.strictEqual(cost.dispatches, 1);
    assert.isAtMost(cost.workgroups, 4 * 8);
    assert.isAtMost(cost.uploaded, 1024);
  },

  async 'history and mips cost the touched tiles, whatever the size'({ rig, patcher, meter }) {
    const decal = rig.source(noise(50, 50)).gpu;
    const wall = patcher.createSurface({ width: 4096, height: 4096, mips: true });
    const history = new History(wall);
    const { workgroups } = meter.during(() => {
      wall.apply(decal, { x: 300, y: 300, blend: 'over' });
      patcher.submit();
    });
    assert.isAtMost(workgroups, 600);
    assert.isAtMost(history.gpuBytes, MIB / 4);
  },

  async 'a thin slanted patch costs the tiles along it, not those of its box'({
    rig,
    patcher,
    meter,
  }) {
    const dot = rig.source(noise(1, 1)).gpu;
    const line = { x: 1024, y: 1024, origin: 'center', scale: [2800, 2], rotation: Math.PI / 4 };
    const wall = patcher.createSurface({ width: 2048, height: 2048 });
    const map = rig.paged({ width: 2048, height: 2048 }).gpu;
    const history = new History(wall);
    const workgroupsOf = (options) =>
      meter.during(() => [wall.apply(dot, options), patcher.submit()]).workgroups;
    const slanted = workgroupsOf(line);
    // It crosses 32 rows of tiles, and at most three tiles of each.
    const tiles = 3 * 32;
    assert.isAtMost(history.gpuBytes, 2 * tiles * 64 * 64 * 4);
    assert.isAtMost(slanted, tiles * workgroupsOf({ x: 1, y: 1, scale: 60 }));
    map.apply(dot, line);
    assert.isAtMost(map.pages().length, tiles);
  },

  async 'a thin patch loses no texel at any angle, wrapped, in pages, or with an overhang'({
    rig,
  }) {
    const decal = rig.source(noise(40, 6));
    const wall = rig.surface(noise(200, 150));
    const map = rig.paged(wall.cpu).gpu;
    const next = random(3);
    for (let i = 0; i < 12; i++) {
      const options = {
        x: 200 * next(),
        y: 150 * next(),
        origin: 'center',
        rotation: i < 3 ? (i * Math.PI) / 2 : 7 * next(),
        ...(i < 5
          ? { from: { x: -90, y: -120, width: 200, height: 240 }, scale: [1.1, -0.9] }
          : { scale: [i % 2 ? 7 : -7, 0.1 + next()] }),
        filter: i % 2 ? 'linear' : 'nearest',
        antialias: i % 4 === 1,
        wrap: i % 4 === 2,
        // So that all twelve share the general kernel.
        channels: 'rga',
      };
      wall.apply(decal, options);
      map.apply(decal.gpu, options);
    }
    await wall.check();
    assertTexels(await map.read(), wall.cpu);
  },

  async 'a preview that wraps many times takes about one copy of the surface'({
    rig,
    patcher,
    meter,
  }) {
    const wall = patcher.createSurface({ width: 256, height: 256 });
    const decal = rig.source(noise(256, 256)).gpu;
    wall.preview(decal, { wrap: true, scale: 1.5 });
    patcher.submit();
    const before = meter.bytes;
    wall.preview(decal, { wrap: true, scale: 8 });
    patcher.submit();
    assert.isAtMost(meter.bytes - before, MIB);
  },

  async 'regional mips equal a full rebuild at odd sizes'({ rig, patcher }) {
    const wall = rig.surface(noise(257, 129), { mips: true });
    patcher.submit();
    wall.apply(rig.source(noise(3, 3, 2)), { x: 63, y: 63 });
    await wall.check();
    await rig.surface(noise(2051, 5), { mips: true }).check();
  },

  async 'a small edit rebuilds four mip levels a dispatch, in every format'({
    rig,
    patcher,
    meter,
  }) {
    for (const format of ['rgba8unorm', 'rgba8unorm-srgb', 'r8unorm', 'rgba16float', 'r32float']) {
      const wall = rig.surface(noise(256, 768, 1, format), { mips: true });
      const decal = rig.source(noise(50, 50, 2, format));
      for (const [x, y] of [
        [-7, -9],
        [101, 333],
        [230, 750],
      ]) {
        patcher.submit();
        wall.apply(decal, { x, y });
        const { dispatches } = meter.during(() => patcher.submit());
        // The patch, eight levels in two, and the last, whose parent's size is odd.
        if (format === 'rgba8unorm')
          assert.strictEqual(dispatches, rig.tuning.chainBlocks ? 4 : 19);
      }
      await wall.check();
    }
  },

  async 'thousands of sources come and go in the same room'({ rig, patcher, meter }) {
    const wall = rig.surface(noise(64, 64));
    const live = [];
    let early;
    for (let i = 0; i < 3000; i++) {
      const [width, height] = [1 + ((i * 37) % 200), 1 + ((i * 53) % 150)];
      live.push(patcher.createSource({ width, height, data: new Uint8Array(width * height * 4) }));
      if (live.length > 40) live.splice((i * 7) % 40, 1)[0].destroy();
      if (i % 20 === 0) wall.apply(rig.source(noise(3, 3, i)), { x: i % 61, y: i % 59 });
      if (i % 20 === 0) patcher.submit();
      if (i === 500) early = meter.bytes;
    }
    assert.isAtMost(meter.bytes, early);
    await wall.check();
  },
};
