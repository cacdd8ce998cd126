// Order, the caller's encoder, reads and lifetimes.

import { assert } from 'chai';
import { History, Patcher } from 'texpatch';
import { crop } from 'texpatch/reference';
import { assertTexels, noise, numbered, reds } from '../support/images.ts';
import { refuses, rejects, USAGE } from '../support/rig.ts';

const dot = (rig, red) => rig.patcher.createSource(numbered(1, [red]));

export const flow = {
  async 'two encodes into one encoder both appear'({ rig, patcher, device }) {
    const wall = patcher.createSurface({ width: 2, height: 1 });
    const encoder = device.createCommandEncoder();
    for (const x of [0, 1]) {
      wall.apply(dot(rig, x + 1), { x });
      patcher.encode(encoder);
    }
    refuses(() => patcher.submit(), 'wrong-state', /submitted\(\)/);
    await rejects(wall.read(), 'wrong-state');
    device.queue.submit([encoder.finish()]);
    patcher.submitted();
    assert.deepEqual(reds(await wall.read()), [1, 2]);
  },

  async 'an await between encode and the submit loses nothing'({ rig, patcher, device }) {
    const wall = rig.surface(noise(70, 70));
    const history = new History(wall.gpu);
    const brief = rig.paged(noise(70, 70));
    brief.fill([1, 1, 1, 1]);
    wall.fill([2, 2, 2, 2]);
    patcher.submit();
    for (const object of [brief.gpu, history]) object.destroy();

    wall.fill([1, 2, 3, 4], { x: 1, y: 1, width: 9, height: 9 });
    const encoder = device.createCommandEncoder();
    patcher.encode(encoder);
    await patcher.settled();
    device.queue.submit([encoder.finish()]);
    patcher.submitted();
    await wall.check();
  },

  async 'a read that is under way costs the caller no frame'({ rig, device }) {
    for (const bands of [1, 40]) {
      for (const awaitsRead of bands === 1 ? [false, true] : [false]) {
        // A new patcher has no buffer to reuse, so the GPU's answer for it is outstanding.
        const own = rig.another();
        own.tuning.bandBytes = (256 * 40) / bands;
        const wall = own.surface(noise(64, 40));
        const before = crop(wall.cpu);
        const reading = wall.gpu.read();
        wall.fill([1, 2, 3, 4]);
        const encoder = device.createCommandEncoder();
        own.patcher.encode(encoder);
        await (awaitsRead ? reading : own.patcher.settled());
        device.queue.submit([encoder.finish()]);
        own.patcher.submitted();
        assertTexels(await reading, before);
        await wall.check();
        own.patcher.destroy();
      }
    }
  },

  async 'a source may be destroyed or updated, and its arguments reused, before the submit'({
    rig,
  }) {
    const wall = rig.patcher.createSurface({ width: 3, height: 1 });
    const [first, xy] = [dot(rig, 1), Int32Array.of(0, 0)];
    wall.applyMany(first, xy);
    first.destroy();
    first.destroy();
    const second = dot(rig, 2);
    wall.applyMany(second, xy.fill(1, 0, 1));
    second.update(Uint8Array.of(3, 0, 0, 0));
    wall.apply(second, { x: 2 });
    assert.deepEqual(reds(await wall.read()), [1, 2, 3]);
    refuses(() => wall.apply(first), 'destroyed');
  },

  async 'recorded commands still reach a wrapped texture after destroy'({ rig, device }) {
    const texture = rig.texture({ size: [1, 1], usage: USAGE.COPY_SRC | USAGE.COPY_DST });
    const patcher = new Patcher(device);
    const wall = patcher.wrap(texture);
    wall.fill([1, 2, 3, 4]);
    wall.preview(patcher.createSource(numbered(1, [9])));
    patcher.destroy();
    patcher.destroy();
    refuses(() => wall.fill([0, 0, 0, 0]), 'destroyed');
    assert.deepEqual([...(await rig.peek(texture))], [1, 2, 3, 4]);
  },

  async 'rows come back without padding'({ rig }) {
    for (const width of [1, 63, 65]) await rig.surface(noise(width, 3)).check();
    const wall = rig.surface(noise(70, 70, 1, 'r8unorm'));
    const rect = { x: 3, y: 60, width: 65, height: 3 };
    assertTexels(await wall.gpu.read({ rect }), crop(wall.cpu, rect));
    assert.lengthOf(await wall.gpu.read({ rect: { ...rect, width: 0 } }), 0);
  },

  async 'a long read reports progress, ignores later writes and can be aborted'({ rig }) {
    rig.tuning.bandBytes = 2560;
    const { gpu: wall, cpu } = rig.surface(noise(64, 40));
    const seen = [];
    const onProgress = (done) => seen.push(done) && wall.fill([0, 0, 0, 0]);
    assertTexels(await wall.read({ onProgress }), cpu);
    assert.deepEqual(seen, [0.25, 0.5, 0.75, 1]);
    const stop = new AbortController();
    const aborted = wall.read({ signal: stop.signal, onProgress: () => stop.abort() });
    assert.strictEqual(await aborted.catch(({ name }) => name), 'AbortError');
  },

  async 'a read outlives its surface'({ rig }) {
    rig.tuning.bandBytes = 1024;
    const { gpu: wall, cpu } = rig.surface(noise(64, 40));
    const reading = wall.read();
    wall.destroy();
    assertTexels(await reading, cpu);
  },

  async 'watch hears of writes and undo, but not of previews'({ rig, patcher }) {
    const wall = patcher.createSurface({ width: 200, height: 200 });
    const history = new History(wall);
    const heard = [];
    const stop = wall.watch((rects) => heard.push(rects));
    for (const act of [
      () => wall.apply(dot(rig, 1), { x: 70, y: 130 }),
      () => wall.preview(dot(rig, 2)),
      () => history.undo(),
      () => [stop(), history.redo()],
    ]) {
      act();
      await wall.read();
    }
    assert.deepEqual(heard, [
      [{ x: 70, y: 130, width: 1, height: 1 }],
      [{ x: 64, y: 128, width: 64, height: 64 }],
    ]);
  },

  async 'two batches are one step, and an open step can be discarded or joined'({ rig, patcher }) {
    const start = noise(100, 100);
    const wall = rig.surface(start, { mips: true });
    const history = new History(wall.gpu);
    const stroke = () => {
      for (const x of [10, 20]) {
        wall.apply(rig.source(noise(60, 60, x)), { x, blend: 'over' });
        patcher.submit();
      }
    };
    stroke();
    await wall.check();
    assert.deepEqual([history.undo(), history.undo(), history.redo()], [true, false, true]);
    const kept = crop(wall.cpu);
    stroke();
    history.revert({ x: 0, y: 0, width: 90, height: 9 }, { commit: false });
    assert.deepEqual([history.discard(), history.discard(), history.redo()], [true, false, false]);
    wall.cpu = kept;
    await wall.check();
    history.undo();
    wall.cpu = start;
    await wall.check();
  },
};
