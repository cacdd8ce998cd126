// A room's work outlasts a bad link, a relay that stops, reloads, and the clearing of site data.

import { afterAll, beforeAll, expect, test } from 'vitest';
import { assertTexels, noise, solid } from '../../support/images.ts';
import { startProxy } from '../../support/proxy.ts';
import { startRelay } from '../../support/relay.ts';
import { riggedModel } from '../gltf/fixtures.ts';
import { file, pngOf, stampAt } from './editor.ts';
import { useEditorSite } from './site.ts';

const site = useEditorSite();
const [expected, decal] = [noise(300, 60), noise(15, 10, 2)];
let [relay, proxy, host, link] = [];

beforeAll(async () => {
  relay = await startRelay();
  proxy = await startProxy(relay.port);
});
afterAll(() => Promise.all([relay.stop(), proxy.close()]));

const saysExactly = (editor, text) =>
  editor.until((text) => document.querySelector('#autosave')?.textContent === text, text);

async function stamp(at) {
  await host.click('decal.png', 'radio');
  await host.tap(...at);
  stampAt(expected, decal, at, { blend: 'over' });
}

async function share(editor) {
  await editor.click('Share');
  await editor.type(await editor.control('Relay', 'textbox'), proxy.url);
  await editor.click('Start sharing');
  const made = await (await editor.control('Link', 'textbox')).evaluate(({ value }) => value);
  await editor.click('Close');
  await saysExactly(editor, 'Saved and delivered');
  return made;
}

async function expectForNewcomer() {
  await saysExactly(host, 'Saved and delivered');
  const guest = await site.visit({ path: link });
  await guest.shows('#autosave', 'delivered');
  assertTexels((await guest.exported()).data, expected);
  await guest.page.close();
  site.forgive(/^WebSocket/);
}

test('a stroke that a stalled relay never got is "saved here", and merges when its tab is back', async () => {
  host = await (await site.visit({ lasting: true })).ready();
  await host.openImage(expected);
  await host.addStamp(file('decal.png', pngOf(decal)));
  link = await share(host);
  proxy.stall();
  await stamp([40, 30]);
  await saysExactly(host, 'Saved here');
  const context = host.page.browserContext();
  await host.page.close();
  await relay.kill();
  proxy.drop();
  proxy.resume();
  relay = await startRelay(relay.port);
  // Without the link, the newest document leads back to its room.
  host = await (await site.visit({ context, lasting: true })).ready();
  await expectForNewcomer();
  expect(host.page.url()).toBe(link);
});

test('with the relay down, a reload keeps the link and the work, and both go on later', async () => {
  await relay.stop();
  await host.shows('#company', 'Offline');
  await stamp([100, 30]);
  await saysExactly(host, 'Saved here');
  await host.reload();
  await host.shows('#company', 'Offline');
  expect(host.page.url()).toBe(link);
  await stamp([160, 30]);
  relay = await startRelay(relay.port);
  await expectForNewcomer();
});

test('after site data is cleared, all is saved again', async () => {
  const storage = await host.page.createCDPSession();
  await storage.send('Storage.clearDataForOrigin', {
    origin: new URL(site.url).origin,
    storageTypes: 'indexeddb',
  });
  await relay.stop();
  await stamp([220, 30]);
  await saysExactly(host, 'Saved here');
  await host.reload();
  await host.control('decal.png', 'radio');
  await expect
    .poll(async () => assertTexels((await host.exported()).data, expected) ?? true, {
      timeout: 60_000,
    })
    .toBe(true);
  relay = await startRelay(relay.port);
  await expectForNewcomer();
});

test('opening another file says that it leaves the room, which Documents leads back to', async () => {
  await stamp([280, 30]);
  const name = await host.text('#name');
  await host.pick('Open', file('other.png', pngOf(solid(8, 8, [1, 2, 3, 4]))));
  await host.shows('dialog', 'You will leave the room');
  await host.click('Keep for later');
  await host.shows('.notice', 'You have left the room');
  await host.click('Documents');
  await host.click(`Open ${name}`);
  await expectForNewcomer();
});

test('a model is shared whole, and comes with progress over a slow link', async () => {
  await host.openModel(file('rigged.glb', riggedModel()));
  await host.dismiss('Not all of');
  await host.click('3D view', 'checkbox');
  await host.addStamp(file('large.png', pngOf(noise(400, 400))));
  link = await share(host);
  await host.click('Emit: write emission');
  await host.click('Handles', 'checkbox');
  await host.click('3D view', 'checkbox');
  await host.page.mouse.click(...(await host.modelMiddle()));
  await host.shows('#history', '1 step');
  await saysExactly(host, 'Saved and delivered');
  proxy.down.stallAfter = proxy.down.bytes + 400_000;
  const guest = await site.visit({ path: link });
  await guest.until(
    () => document.querySelector('[aria-label="Getting the shared document"]')?.value > 0,
  );
  proxy.resume();
  await guest.shows('#autosave', 'delivered');
  const [own, theirs] = [await host.download(), await guest.download()];
  expect([own.bytes.equals(theirs.bytes), own.bytes.equals(riggedModel())]).toEqual([true, false]);
  await host.page.close();
});
