import { History, Patcher } from 'texpatch';
import { SharedSurface } from 'texpatch/sync';
import { test } from 'vitest';
import * as Y from 'yjs';
import { runtimeOf } from '../../src/api/patcher.ts';
import { gpu } from '../support/dawn.ts';
import { requestDevice } from '../support/device.ts';
import { noise } from '../support/images.ts';
import { refuses, rejects } from '../support/rig.ts';

/** Each starts some work, and gives the promise that must not outlast the device. */
const DURING = {
  'a submit'({ patcher }) {
    patcher.submit();
    return patcher.device.lost.then(() => patcher.settled());
  },
  'a read': ({ wall }) => wall.read(),
  "a read that waits for the caller's encoder"({ patcher, wall }) {
    runtimeOf(patcher).tuning.bandBytes = 1024;
    const reading = wall.read();
    patcher.encode(patcher.device.createCommandEncoder());
    return reading;
  },
  'a spill'({ patcher, wall, decal }) {
    const history = new History(wall, { budget: 0 });
    wall.apply(decal);
    patcher.submit();
    return history.settled();
  },
  "a source's way to peers"({ wall, decal }) {
    const shared = new SharedSurface(wall, new Y.Doc(), { onError() {} });
    shared.apply(decal);
    shared.commit();
    return shared.settled();
  },
};

test.each(Object.keys(DURING))('a device that is lost during %s ends its patcher', async (name) => {
  const device = await requestDevice(gpu);
  const patcher = new Patcher(device);
  const wall = patcher.createSurface(noise(200, 200));
  const decal = patcher.createSource(noise(90, 90));
  wall.apply(decal);
  const pending = DURING[name]({ patcher, wall, decal });
  device.destroy();
  await rejects(pending, 'device-lost', /new device/);
  await device.lost;
  refuses(() => wall.apply(decal), 'device-lost');
  refuses(() => patcher.createSource(noise(1, 1)), 'device-lost');
  refuses(() => patcher.submit(), 'device-lost');
  for (const object of [wall, decal, patcher]) object.destroy();
});
