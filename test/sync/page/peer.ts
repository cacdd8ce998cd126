import { Patcher } from 'texpatch';
import { SharedSurface } from 'texpatch/sync';
import { WebsocketProvider } from 'y-websocket';
import * as Y from 'yjs';
import { requestDevice } from '../../support/device.ts';
import { noise } from '../../support/images.ts';

const patcher = new Patcher(await requestDevice(navigator.gpu));
const surface = patcher.createSurface(noise(128, 96, 1));
const doc = new Y.Doc();
const relay = new URLSearchParams(location.search).get('relay');
const provider = new WebsocketProvider(relay, 'wall', doc, { disableBc: true });
const shared = new SharedSurface(surface, doc, { onError: console.error });

window.peer = {
  provider,
  shared,
  log: doc.getArray('texpatch/surface/main'),
  async stamp(seed, x, y) {
    shared.apply(patcher.createSource(noise(30, 30, seed)), { x, y, blend: 'over' });
    shared.commit();
    await shared.settled();
  },
  async texels() {
    await shared.settled();
    return [...(await surface.read())];
  },
};
