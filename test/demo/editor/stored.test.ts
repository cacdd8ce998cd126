// Autosaves and rooms as each version of the editor wrote them. The samples are never rewritten.

import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import WebSocket from 'ws';
import { WebsocketProvider } from 'y-websocket';
import * as Y from 'yjs';
import { assertTexels, solid } from '../../support/images.ts';
import { startRelay } from '../../support/relay.ts';
import { splitGlb } from '../gltf/fixtures.ts';
import { imageOf, stampAt } from './editor.ts';
import { planted } from './saves.ts';
import { useEditorSite } from './site.ts';

const site = useEditorSite();
const stored = (name) => readFileSync(new URL(name, import.meta.url));
const RED = solid(2, 2, [250, 0, 0, 255]);
const stamped = (image, ...places) => places.reduce((it, at) => stampAt(it, RED, at), image);
const strip = (...columns) =>
  stamped(solid(260, 2, [10, 20, 30, 40]), ...columns.map((x) => [x, 1]));
let relay;

beforeAll(async () => {
  relay = await startRelay();
});
afterAll(() => relay.stop());

/** Puts a document on the relay as a released client does, and opens its link. */
async function visitRoom(name, doc) {
  const provider = new WebsocketProvider(relay.url, name, doc, { WebSocketPolyfill: WebSocket });
  await new Promise((resolve) => provider.once('sync', resolve));
  const editor = await site.visit({
    path: `#${new URLSearchParams({ room: name, relay: relay.url })}`,
  });
  await editor.shows('#autosave', 'delivered');
  return [editor, provider];
}

function docOf(name) {
  const doc = new Y.Doc();
  Y.applyUpdate(doc, stored(name));
  return doc;
}

/** The model has two colour maps, of which version 1 painted the second. */
async function expectModel(editor, ...places) {
  const { image } = splitGlb((await editor.download()).bytes);
  assertTexels(imageOf(image(0)).data, solid(8, 4, [1, 2, 3, 255]));
  assertTexels(imageOf(image(1)).data, stamped(solid(12, 4, [10, 20, 30, 255]), ...places));
}

test("a model's autosave of version 1 opens, and again once it is saved as version 2", async () => {
  const editor = await (
    await site.visit({ before: planted(String(stored('autosave-v1-model.json'))) })
  ).ready();
  await expectModel(editor, [3, 1]);
  await editor.saved();
  await editor.reload();
  await expectModel(editor, [3, 1]);
  await editor.click('Revert');
  await expectModel(editor);
});

test('an autosave of version 2 opens', async () => {
  const editor = await (
    await site.visit({ before: planted(String(stored('autosave-v2.json'))) })
  ).ready();
  expect(await editor.layers()).toEqual(['Group 1', ' Layer 1', 'Background']);
  assertTexels((await editor.exported()).data, strip(258, 10));
});

test('a room of version 1 opens, takes layers, and gets what an old editor sends late', async () => {
  const doc = docOf('room-v1.yjs');
  const log = doc.getArray('texpatch/surface/main');
  const late = log.get(1);
  log.delete(1);
  const [editor, provider] = await visitRoom('old', doc);
  assertTexels((await editor.exported()).data, strip(258, 10));
  // An old editor stops at an entry of version 2, and says to update.
  expect(log.map((entry) => entry[3])).toEqual([1, 2]);
  await editor.click('Add a layer');
  await editor.shows('#history', '1 step');
  log.push([late]);
  await editor.notice('An older editor has painted');
  await expect.poll(() => editor.layers()).toEqual(['Layer 1', 'Background']);
  assertTexels((await editor.exported()).data, strip(258, 10, 20));
  provider.destroy();
  doc.destroy();
});

test("a model's room of version 1 opens", async () => {
  const [editor, provider] = await visitRoom('model', docOf('room-v1-model.yjs'));
  await expectModel(editor, [3, 1], [9, 3]);
  provider.destroy();
  provider.doc.destroy();
});

test('a room of version 2 opens', async () => {
  const [editor, provider] = await visitRoom('new', docOf('room-v2.yjs'));
  expect(await editor.layers()).toEqual(['Group 1', ' Layer 2', ' Layer 1', 'Background']);
  assertTexels((await editor.exported()).data, strip(258, 10, 20));
  provider.destroy();
  provider.doc.destroy();
});
