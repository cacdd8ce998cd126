// Firefox answers maps only every 100 ms, so a long read must have several on their way at once.

import { assert } from 'chai';
import { encodePng } from 'texpatch/image';
import { assertTexels, noise } from '../support/images.ts';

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

export const reads = {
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
