import { crop, fill } from 'texpatch/reference';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { assertTexels, noise } from '../../support/images.ts';
import { startRelay } from '../../support/relay.ts';
import { file, pngOf, stampAt } from './editor.ts';
import { useEditor } from './site.ts';

const { site, editor: host } = useEditor();
const NAME = '<i>Host</i>';
const decal = noise(15, 10, 2);
const expected = noise(300, 60);
let [relay, guest] = [];

beforeAll(async () => {
  relay = await startRelay();
});
afterAll(() => relay.stop());

async function stamp(at) {
  await host.tap(...at);
  stampAt(expected, decal, at, { blend: 'over' });
}

async function share(address) {
  await host.click('Share');
  await host.type(await host.control('Relay', 'textbox'), address);
  await host.type(await host.control('Your name', 'textbox'), NAME);
  await host.click('Start sharing');
}

async function expectEverywhere(...editors) {
  for (const editor of editors) {
    const check = async () => assertTexels((await editor.exported()).data, expected) ?? true;
    await expect.poll(check, { timeout: 90_000 }).toBe(true);
  }
}

test('a second browser joins by the link, gets the texture as it is, and paints on it too', async () => {
  await host.openImage(expected);
  await host.addStamp(file('decal.png', pngOf(decal)));
  await stamp([255, 20]);
  await share(` 127.0.0.1:${relay.port}/ `);
  const link = await (await host.control('Link', 'textbox')).evaluate(({ value }) => value);
  await host.click('Close');
  await stamp([40, 30]);

  guest = await site.visit({ path: link, lasting: true });
  for (const editor of [guest, host]) await editor.shows('#company', 'Shared with 1 other');
  await guest.click('Brush');
  await guest.set({ Colour: '#fff', Size: 1, Hardness: 100 });
  await guest.drag([
    [20, 30],
    [150, 30],
    [280, 30],
  ]);
  fill(expected, [255, 255, 255, 255], { x: 20, y: 30, width: 261, height: 1 });
  await expectEverywhere(host, guest);
});

test('peers see each other by name, with their cursors and their layers', async () => {
  await host.hover(150, 30);
  expect(await guest.shows('.peer', NAME)).toBe(NAME);
  await guest.click('Add a layer');
  await expect.poll(() => host.layers()).toEqual(['Layer 1', 'Background']);
  await guest.click('Undo');
  await expect.poll(() => host.layers()).toEqual(['Background']);
});

test('Revert asks first, since it takes the work of all', async () => {
  await guest.click('Revert');
  await guest.shows('dialog', 'Revert for everyone?');
  await guest.click('Cancel');
  await expectEverywhere(host);
});

test("Undo and Escape take back only one's own edit", async () => {
  await guest.drag(
    [
      [30, 10],
      [60, 50],
    ],
    { lift: false },
  );
  await host.tap(200, 45);
  await guest.keys('Escape');
  await guest.page.mouse.up();
  await guest.tap(200, 45);
  fill(expected, [255, 255, 255, 255], { x: 200, y: 45, width: 1, height: 1 });
  await host.click('Undo');
  await expectEverywhere(host, guest);
});

test('edits made while the relay is down arrive later, even past a lost device', async () => {
  await relay.stop();
  await host.shows('#company', 'Offline');
  await stamp([100, 30]);
  await host.saved();
  await host.page.evaluate(() => gpu.devices[0].destroy());
  await host.notice('The graphics device was lost');
  relay = await startRelay(relay.port);
  await expectEverywhere(host, guest);
  site.forgive(/^WebSocket/);
});

test('whoever stops sharing keeps the texture, and paints alone', async () => {
  await host.click('Share');
  await host.click('Stop sharing');
  await host.until(() => !location.hash);
  await guest.shows('.notice', `${NAME} has left`);
  await guest.shows('#company', 'nobody else');
  await expectEverywhere(host);
  const shared = crop(expected);
  await stamp([10, 10]);
  await expectEverywhere(host);
  assertTexels((await guest.exported()).data, shared);
  await guest.page.close();
});

test('a relay that is not there is named, and the work is kept', async () => {
  await relay.stop();
  await share(relay.url);
  await host.notice(`No relay answers at ${relay.url}`);
  await expectEverywhere(host);
  site.forgive(/^WebSocket/);
});
