// Sizes at which memory and limits matter.

import { assert } from 'chai';
import { History } from 'texpatch';
import { PagedSurface } from 'texpatch/paged';
import * as reference from 'texpatch/reference';
import { assertTexels, noise, numbered, positions } from '../support/images.ts';

const MIB = 2 ** 20;
const largestSide = (device) => Math.min(device.limits.maxTextureDimension2D, 8192);

export const large = {
  async '1,000 steps all undo under a 32 MiB budget'({ patcher, device, meter }) {
    const side = largestSide(device);
    const wall = patcher.createSurface({ width: side, height: side });
    const band = { x: 0, y: side - 400, width: side, height: 400 };
    const start = noise(side, 400);
    const backdrop = patcher.createSource(start);
    wall.apply(backdrop, { y: band.y });
    const decal = patcher.createSource(noise(64, 64, 2));
    patcher.submit();
    const before = meter.bytes;
    const history = new History(wall, { budget: 32 * MIB });
    const xy = positions(1000, side - 64, 336, 1);
    for (let i = 0; i < 1000; i++) {
      wall.apply(decal, { x: xy[2 * i], y: band.y + xy[2 * i + 1], blend: 'over' });
      history.commit();
      if (i % 20 < 19) continue;
      patcher.submit();
      await history.settled();
      assert.isAtMost(history.gpuBytes, 32 * MIB);
      assert.isAtMost(meter.bytes - before, 36 * MIB);
    }
    assert.isAbove(history.hostBytes, 16 * MIB);
    const edited = { ...start, data: await wall.read({ rect: band }) };
    for (let i = 0; i < 1000; i++) assert.isTrue(history.undo());
    assertTexels(await wall.read({ rect: band }), start);
    while (history.redo());
    assertTexels(await wall.read({ rect: band }), edited);
  },

  '100 small steps hold at most 6.25 MiB'({ patcher, device }) {
    const side = largestSide(device);
    const wall = patcher.createSurface({ width: side, height: side });
    const history = new History(wall);
    const xy = positions(100, side, side, 1);
    for (let i = 0; i < 200; i += 2) {
      wall.fill([1, 2, 3, 4], { x: xy[i], y: xy[i + 1], width: 16, height: 16 });
      history.commit();
    }
    assert.isAtMost(history.gpuBytes, 6.25 * MIB);
  },

  async 'past hostBudget the oldest steps go, and revert still works'({ rig, patcher }) {
    const start = noise(256, 256);
    const wall = patcher.createSurface(start);
    const history = new History(wall, { budget: 0, hostBudget: MIB / 4 });
    const states = [];
    for (let i = 0; i < 20; i++) {
      states.push({ ...start, data: await wall.read() });
      wall.apply(rig.source(noise(60, 60, i)).gpu, { x: 10 * i, y: 30, blend: 'over' });
      history.commit();
      patcher.submit();
      await history.settled();
    }
    assert.isAtMost(history.hostBytes, MIB / 4);
    const kept = history.undoCount;
    assert.isTrue(kept > 1 && kept < 20);
    while (history.undo());
    assertTexels(await wall.read(), states[20 - kept]);
    history.revert();
    assertTexels(await wall.read(), start);
  },

  async 'a stroke across 65536² stays under 1 GiB, and is exact'({ patcher, meter }) {
    const before = meter.bytes;
    const map = new PagedSurface(patcher, { width: 65536, height: 65536, mips: true });
    const history = new History(map);
    const decal = noise(64, 64);
    const xy = new Int32Array(2000).map((_, i) => 65500 - 64 * (i >> 1) + 9 * (i % 2));
    map.applyMany(patcher.createSource(decal), xy, { blend: 'over' });
    const rect = { x: 65536 - 1024, y: 65536 - 1024, width: 1024, height: 1024 };
    const expected = reference.createImage(rect);
    reference.applyMany(
      expected,
      decal,
      xy.map((it) => it - rect.x),
      { blend: 'over' },
    );
    assertTexels(await map.read({ rect }), expected);
    const corner = { x: 8192 - 128, y: 8192 - 128, width: 128, height: 128 };
    assertTexels(await map.read({ rect: corner, level: 3 }), reference.mips(expected)[3]);
    assert.isBelow(meter.bytes - before, 1024 * MIB);
    history.undo();
    assertTexels(await map.read({ rect }), reference.createImage(rect));
  },

  async 'a surface larger than maxBufferSize is read in chunks'({ patcher, device, meter }) {
    const size = { width: 4096, height: 4096 + 64 };
    const paged = device.limits.maxTextureDimension2D < size.height;
    const options = { ...size, format: 'rgba32float' };
    const wall = paged ? new PagedSurface(patcher, options) : patcher.createSurface(options);
    wall.fill([1, 2, 3, 4], { x: 4095, y: 0, width: 1, height: size.height });
    // Pages take their memory at the submit, and are no part of what the read costs.
    patcher.submit();
    const before = meter.bytes;
    const texels = await wall.read({
      onProgress: () => assert.isBelow(meter.bytes - before, 64 * MIB),
    });
    assert.isAbove(texels.byteLength, 256 * MIB);
    for (let y = 1; y <= size.height; y++) {
      assert.deepEqual([...texels.subarray(y * 16384 - 5, y * 16384)], [0, 1, 2, 3, 4]);
    }
  },

  async 'a million patches on one tile are split, and none is dropped'({ rig, patcher, meter }) {
    const wall = rig.surface(noise(8, 4));
    // A workgroup of just these texels, since every invocation walks the million.
    rig.tuning.blendShape = [8, 1, 4];
    const dot = rig.source(numbered(1, [7]));
    const xy = new Int32Array(2e6);
    // Each of these few is alone on its texel, and lies in another part of the call.
    for (let i = 1; i < 32; i++) xy.set([i % 8, i >> 3], 2 * 32_000 * i);
    wall.gpu.applyMany(dot.gpu, xy, { blend: 'over' });
    reference.fill(wall.cpu, [7, 0, 0, 255]);
    assert.isAtLeast(meter.during(() => patcher.submit()).dispatches, 8);
    await wall.check();
  },

  async 'thousands of patches that each cover the surface are split'({ rig, patcher, meter }) {
    const wall = rig.surface(noise(1024, 1024));
    const cover = rig.source(noise(1030, 1030, 2));
    const xy = positions(5000, 0, 0, 1, 6);
    wall.gpu.applyMany(cover.gpu, xy);
    reference.applyMany(wall.cpu, cover.cpu, xy.subarray(-2));
    const before = meter.bytes;
    assert.isAtLeast(meter.during(() => patcher.submit()).dispatches, 10);
    assert.isBelow(meter.bytes - before, 16 * MIB);
    await wall.check();
  },
};
