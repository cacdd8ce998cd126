// Reads into the caller's array, and within the caller's frame.
// Firefox answers maps only every 100 ms, so a long read must have several on their way at once.

import { assert } from 'chai';
import { encodePng } from 'texpatch/image';
import * as reference from 'texpatch/reference';
import { assertTexels, noise } from '../support/images.ts';
import { rejects } from '../support/rig.ts';

const BANDS = 32;

function banded(rig, options) {
  rig.tuning.bandBytes = 256 * 2;
  return rig.surface(noise(64, BANDS * 2), options);
}

/** For each map that `work` asks for, how many are then in flight; and how many buffers it maps. */
async function countMaps(device, work) {
  const { createBuffer } = device;
  const [inFlight, used, counts] = [new Set(), new Set(), []];
  device.createBuffer = (descriptor) => {
    const buffer = createBuffer(descriptor);
    const { mapAsync, unmap } = buffer;
    buffer.mapAsync = (...args) => {
      used.add(buffer);
      counts.push(inFlight.add(buffer).size);
      return mapAsync.apply(buffer, args);
    };
    buffer.unmap = () => inFlight.delete(buffer) && unmap.call(buffer);
    return buffer;
  };
  await work().finally(() => Object.assign(device, { createBuffer }));
  return { counts, buffers: used.size };
}

/** The counts of a read that fills its window of `size` maps, and keeps it full. */
const filling = (size) => Array.from({ length: BANDS }, (_, i) => Math.min(i + 1, size));

function encodeFrame({ patcher, device }, during = () => {}) {
  const encoder = device.createCommandEncoder();
  patcher.encode(encoder);
  during();
  device.queue.submit([encoder.finish()]);
  patcher.submitted();
}

const FRAME_ENDS = { submit: ({ patcher }) => patcher.submit(), encode: encodeFrame };

/** How often the queue gets a submit until `work` resolves. */
async function countSubmits({ queue }, work) {
  const { submit } = queue;
  let count = 0;
  queue.submit = (buffers) => {
    count++;
    submit(buffers);
  };
  await work().finally(() => Object.assign(queue, { submit }));
  return count;
}

const joined = Object.entries(FRAME_ENDS).flatMap(([name, endFrame]) => [
  [
    `reads of many bands join one ${name}, and see the texels of their calls`,
    async (context) => {
      const wall = banded(context.rig, { mips: true });
      wall.gpu.preview(context.rig.source(noise(9, 9)).gpu);
      const submits = await countSubmits(context.device, async () => {
        wall.fill([1, 2, 3, 4], { x: 5, y: 5, width: 9, height: 50 });
        const expected = reference.mips(reference.crop(wall.cpu));
        const reads = [0, 1].map((level) => wall.gpu.read({ level, submit: false }));
        wall.fill([5, 6, 7, 8]);
        // The frame need not end in the task that began it.
        await context.device.queue.onSubmittedWorkDone();
        endFrame(context);
        for (const [level, read] of reads.entries()) assertTexels(await read, expected[level]);
      });
      assert.strictEqual(submits, 1);
      await wall.check();
    },
  ],
  [
    `a read in every ${name} is right without a pause, and in steady frames creates nothing`,
    async (context) => {
      const wall = context.patcher.createSurface({ width: 1, height: 1, format: 'r8unorm' });
      const frame = (value) => {
        wall.fill([value]);
        const read = wall.read({ submit: false });
        endFrame(context);
        return read;
      };
      const values = await Promise.all([1, 2, 3].map(frame));
      assert.deepEqual(
        values.map(([it]) => it),
        [1, 2, 3],
      );
      let last;
      const { created, submits } = context.meter.during(() => {
        last = frame(4);
      });
      assert.deepEqual([created, submits, ...(await last)], [0, 1, 4]);
    },
  ],
]);

export const reads = {
  ...Object.fromEntries(joined),

  async 'a joined read between encode and submitted waits for the next frame'(context) {
    const wall = context.rig.surface(noise(9, 9));
    let read;
    encodeFrame(context, () => {
      read = wall.gpu.read({ submit: false });
    });
    const late = context.device.queue.onSubmittedWorkDone().then(() => 'waiting');
    assert.strictEqual(await Promise.race([read, late]), 'waiting');
    wall.gpu.destroy();
    encodeFrame(context);
    assertTexels(await read, wall.cpu);
  },

  async "a joined read ends with no submit on an abort, or at the patcher's end"({ rig, patcher }) {
    const wall = rig.surface(noise(9, 9));
    const stop = new AbortController();
    const aborted = wall.gpu.read({ submit: false, signal: stop.signal });
    stop.abort();
    assert.strictEqual(await aborted.catch(({ name }) => name), 'AbortError');
    await wall.check();
    const orphan = wall.gpu.read({ submit: false });
    patcher.destroy();
    await rejects(orphan, 'destroyed');
  },

  async "a read fills the caller's array, and nothing around it"({ rig }) {
    const rect = { x: 1, y: 2, width: 5, height: 3 };
    for (const [format, Kind] of [
      ['rgba8unorm', Uint8ClampedArray],
      ['bgra8unorm', Uint8Array],
      ['rg8unorm', Uint8Array],
      ['rgba16float', Float32Array],
    ]) {
      const wall = rig.surface(noise(9, 9, 1, format));
      const { data } = reference.crop(wall.cpu, rect);
      const room = new Kind(data.length + 2).fill(7);
      const into = room.subarray(1, -1);
      assert.strictEqual(await wall.gpu.read({ rect, into }), into);
      assert.deepEqual([...room], [7, ...data, 7]);
      await rejects(wall.gpu.read({ rect, into: room }), 'invalid-argument', /^into.*5 × 3 texels/);
      await rejects(
        wall.gpu.read({ rect, into: new Uint16Array(data.length) }),
        'invalid-argument',
        /^into is a Uint16Array/,
      );
    }
  },

  async "where there is no page, the caller's array gets zeros"({ rig }) {
    rig.tuning.bandBytes = 512 * 32;
    const map = rig.paged({ width: 128, height: 128 });
    map.fill([1, 2, 3, 4], { x: 70, y: 70, width: 9, height: 9 });
    assertTexels(await map.gpu.read({ into: new Uint8Array(128 * 128 * 4).fill(7) }), map.cpu);
  },

  async 'a read keeps eight maps in flight, in eight buffers'({ rig, device }) {
    const { gpu: wall, cpu } = banded(rig);
    const maps = await countMaps(device, async () => assertTexels(await wall.read(), cpu));
    assert.deepEqual(maps, { counts: filling(8), buffers: 8 });
  },

  async 'an export keeps four maps in flight, in four buffers'({ rig, device }) {
    const wall = banded(rig).gpu;
    const maps = await countMaps(device, () => encodePng(wall));
    assert.deepEqual(maps, { counts: filling(4), buffers: 4 });
  },

  async 'an export that reads twice shares its four buffers'({ rig, device }) {
    const wall = banded(rig, { components: 3 }).gpu;
    const { counts, buffers } = await countMaps(device, () => encodePng(wall));
    assert.deepEqual([counts.length, Math.max(...counts), buffers], [2 * BANDS, 4, 4]);
    // Only the very first map is alone.
    assert.strictEqual(counts.lastIndexOf(1), 0);
  },

  async 'an abort with maps in flight frees their buffers, and the next read is right'({
    rig,
    meter,
  }) {
    const wall = banded(rig);
    const stop = new AbortController();
    const aborted = wall.gpu.read({ signal: stop.signal, onProgress: () => stop.abort() });
    assert.strictEqual(await aborted.catch(({ name }) => name), 'AbortError');
    const mapped = [...meter.live.keys()].filter((it) => it.size && it.mapState !== 'unmapped');
    assert.isEmpty(mapped);
    await wall.check();
  },
};
