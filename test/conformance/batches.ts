// Where work is split, and which kernels run it.

import { assert } from 'chai';
import { History, Patcher } from 'texpatch';
import { requestDevice } from '../support/device.ts';
import { noise, numbered, positions } from '../support/images.ts';
import { Meter } from '../support/meter.ts';
import { Rig, rejects } from '../support/rig.ts';

/** The name of each dispatch's kernel, or of the piece that it paints with. */
const names = ({ kernels }) =>
  kernels.map((label) => [...label.matchAll(/(\w+)\.wgsl/g)].at(-1)[1]);
const count = (cost, name) => names(cost).filter((it) => it === name).length;

/** For a device that has compiled nothing. */
async function onNewDevice({ gpu, device: like }, test, requiredFeatures = []) {
  const featureLevel = like.features.has('core-features-and-limits') ? 'core' : 'compatibility';
  const device = await requestDevice(gpu, { requiredFeatures }, { featureLevel });
  device.pushErrorScope('validation');
  await test(new Rig(gpu, device, new Meter(device)));
  assert.isUndefined((await device.popErrorScope())?.message);
  device.destroy();
}

export const batches = {
  async 'one costly patch does not take thousands of plain ones into its kernel'({
    rig,
    patcher,
    meter,
  }) {
    const dot = rig.source(noise(2, 2));
    const xy = positions(9000, 30, 4090, 1);
    const together = (wall) => wall.applyMany(dot, xy, { blend: 'over' });
    const singly = (wall) => {
      for (let i = 0; i < xy.length; i += 2)
        wall.apply(dot, { x: xy[i], y: xy[i + 1], blend: 'over' });
    };
    const costly = (wall) => wall.apply(dot, { x: 9, y: 9, blend: 'multiply' });
    for (const calls of [
      [together, costly],
      [costly, together],
      [singly, costly],
      [costly, singly],
    ]) {
      const wall = rig.surface(noise(32, 4096));
      for (const call of calls) call(wall);
      const cost = meter.during(() => patcher.submit());
      assert.deepEqual([count(cost, 'paint_plain'), count(cost, 'paint_brush')], [1, 1]);
      await wall.check();
    }
  },

  async 'patches on one tile, and strips in one column, are split by depth'({
    rig,
    patcher,
    meter,
  }) {
    const { depth } = rig.tuning;
    const wall = rig.surface(noise(2, 2));
    const dot = rig.source(noise(1, 1, 3));
    wall.applyMany(dot, new Int32Array(2 * 3 * depth), { blend: 'over' });
    assert.strictEqual(
      count(
        meter.during(() => patcher.submit()),
        'paint_plain',
      ),
      3,
    );

    const sources = [rig.source(numbered(3, [1, 2, 3])), rig.source(noise(1, 1, 1))];
    sources[1].gpu.update(sources[1].cpu.data.fill(0));
    // Only the first strip shows, through all the clear ones.
    const source = new Uint8Array(3 * depth).fill(1, 1);
    const height = new Float32Array(3 * depth).fill(2);
    wall.paintStrips({ sources, source, x: 1, height, u: 0.5, blend: 'cutout' });
    assert.strictEqual(
      count(
        meter.during(() => patcher.submit()),
        'strips',
      ),
      3,
    );
    await wall.check();
  },

  async 'submit splits long work into command buffers, and encode leaves it in one'({
    rig,
    patcher,
    device,
    meter,
  }) {
    Object.assign(rig.tuning, { batchEntries: 64, submitEntries: 128 });
    const wall = rig.surface(noise(128, 128));
    const record = (seed) =>
      wall.applyMany(rig.source(noise(70, 70, seed)), positions(96, 58, 58, seed), {
        blend: 'over',
      });
    record(1);
    assert.strictEqual(meter.during(() => patcher.submit()).submits, 3);
    record(2);
    const encoder = device.createCommandEncoder();
    assert.strictEqual(meter.during(() => patcher.encode(encoder)).submits, 0);
    device.queue.submit([encoder.finish()]);
    patcher.submitted();
    await wall.check();
  },

  async 'timestamps are on passes with work'({ rig }) {
    const adapter = await rig.gpu.requestAdapter();
    assert.isTrue(adapter.features.has('timestamp-query'));
    const test = async (own) => {
      const { patcher, device, meter } = own;
      const querySet = device.createQuerySet({ type: 'timestamp', count: 2 });
      const timestampWrites = { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 };
      own.tuning.cpuEntries = 0;
      // Binned on the GPU; opened and closed by copies; and nothing at all.
      for (const format of ['rgba8unorm', 'rgba8unorm-srgb', undefined]) {
        const wall = format && own.surface(noise(70, 70, 1, format));
        wall?.applyMany(own.source(noise(9, 9)), positions(20, 60, 60, 1));
        const { passes } = meter.during(() => patcher.submit({ timestampWrites }));
        assert.strictEqual(passes[0].timestamps.beginningOfPassWriteIndex, 0);
        assert.strictEqual(passes.at(-1).timestamps.endOfPassWriteIndex, 1);
        for (const { kernels } of passes) assert.isNotEmpty(kernels);
        if (format === 'rgba8unorm') assert.lengthOf(passes, 1);
        await wall?.check();
      }
    };
    await onNewDevice(rig, test, ['timestamp-query']);
  },

  async "a blend reads undo's copies, and saves only the tiles that those lack"({
    rig,
    patcher,
    meter,
  }) {
    const decal = rig.source(noise(40, 40, 2));
    for (const cpuEntries of [Infinity, 0]) {
      rig.tuning.cpuEntries = cpuEntries;
      const start = noise(256, 128);
      const wall = rig.surface(start);
      const history = new History(wall.gpu);
      const frame = (...xy) => {
        wall.applyMany(decal, Int32Array.from(xy), { blend: 'over' });
        return names(meter.during(() => patcher.submit())).filter((it) => !it.startsWith('bin'));
      };
      assert.deepEqual(frame(40, 40), ['save', 'paint_plain']);
      assert.deepEqual(frame(100, 40, 170, 40), ['save', 'paint_plain', 'save', 'paint_plain']);
      await wall.check();
      history.undo();
      wall.cpu = start;
      await wall.check();
    }
  },

  async 'a lone dab runs only the workgroups under it, and no binning'({ rig, patcher, meter }) {
    const wall = rig.surface(noise(300, 300));
    wall.apply(rig.source(noise(20, 14, 2)), { x: 50, y: 50, blend: 'over' });
    const cost = meter.during(() => patcher.submit());
    assert.deepEqual(names(cost), ['save', 'paint_plain']);
    assert.strictEqual(cost.workgroups, 2);
    await wall.check();
  },

  'after prepare, no frame waits for a kernel': ({ rig }) =>
    onNewDevice(rig, async (own) => {
      const { patcher, meter } = own;
      const format = 'bgra8unorm';
      const dab = { blend: 'over', filter: 'linear', opacity: 0.5, scale: 0.3 };
      const uses = [
        { format, blend: 'cutout', strips: true },
        { format, ...dab },
      ];
      let preparing;
      const early = meter.during(() => {
        preparing = patcher.prepare(uses);
      });
      await preparing;
      assert.strictEqual(early.pipelines, 0);

      let wall;
      const cost = meter.during(() => {
        wall = own.surface(noise(256, 256, 1, format), { mips: true });
        const history = new History(wall.gpu);
        const small = own.source(noise(20, 20, 2, format));
        const large = own.source(noise(1030, 9, 3, format));
        const frames = [
          () => wall.apply(small),
          () => wall.apply(small, dab),
          () => wall.apply(small, { blend: 'over' }),
          () => wall.applyMany(small, positions(3000, 256, 256, 1), { blend: 'cutout' }),
          () => [
            wall.fill([1, 2, 3, 4]),
            wall.apply(large, dab),
            wall.apply(small, { blend: 'cutout' }),
          ],
          () =>
            wall.paintStrips([small, large].map((source, x) => ({ x, height: 90, u: 0, source }))),
          () => wall.restore(wall.save()),
        ];
        for (const frame of frames) {
          frame();
          patcher.submit();
          history.commit();
        }
        wall.gpu.fill([0, 0, 0, 0]);
        history.undo();
        patcher.submit();
      });
      assert.strictEqual(cost.pipelines, 0);
      await wall.check();
    }),

  async 'prepare refuses what apply would'({ patcher, device }) {
    await patcher.prepare([]);
    await rejects(patcher.prepare({ blend: 'over' }), 'invalid-argument', /array/);
    await rejects(patcher.prepare([{ blend: 'normal' }]), 'invalid-argument', /'over'/);
    await rejects(patcher.prepare([{ format: 'rgb8' }]), 'invalid-argument', /rgba8unorm/);
    await rejects(patcher.prepare([{}, { blned: 'over' }]), 'invalid-argument', /uses\[1\].*blned/);
    const ended = new Patcher(device);
    ended.destroy();
    await rejects(ended.prepare([]), 'destroyed');
  },
};
