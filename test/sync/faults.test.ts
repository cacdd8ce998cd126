// What can go wrong around a log: its sources, this peer's memory, and other code that uses the document.

import { PagedSurface } from 'texpatch/paged';
import * as reference from 'texpatch/reference';
import { SharedSurface } from 'texpatch/sync';
import { expect } from 'vitest';
import * as Y from 'yjs';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise } from '../support/images.ts';
import { refuses, rejects } from '../support/rig.ts';
import { deliver, LOG, meet, peerOf } from './peers.ts';

const test = await useDawn();
const MIB = 2 ** 20;
const START = noise(64, 64, 1);
const DECAL = noise(20, 20, 2);
const STAMPED = reference.crop(START);
reference.apply(STAMPED, DECAL, { blend: 'over' });

function stamp({ shared, surface }) {
  shared.apply(surface.patcher.createSource(DECAL), { blend: 'over' });
  shared.commit();
}

test('a log of 160 sources of 1024² is joined within the budget of 128 MiB', async ({ run }) => {
  const start = { width: 160, height: 1 };
  let update;
  await run(async ({ patcher }) => {
    const { doc, shared } = peerOf(patcher, start, 1);
    for (let x = 0; x < 160; x++) {
      const data = new Uint8Array(4 * MIB).fill(x + 1);
      shared.write({ width: 1024, height: 1024, data }, { x });
      shared.commit();
      await shared.settled();
    }
    update = Y.encodeStateAsUpdate(doc);
  });
  await run(async ({ patcher, meter }) => {
    const { doc, shared, surface, errors } = peerOf(patcher, start, 2);
    await patcher.settled();
    meter.peakBytes = 0;
    const before = meter.bytes;
    Y.applyUpdate(doc, update);
    await shared.settled();
    const expected = Uint8Array.from({ length: 640 }, (_, i) => (i >> 2) + 1);
    expect([errors, await surface.read()]).toEqual([[], expected]);
    // The atlas that holds them grows by whole textures.
    expect(meter.peakBytes - before).toBeLessThan(1.5 * 128 * MIB);
  });
});

test('an edit during a replay in parts lands on top', async ({ patcher }) => {
  const start = { width: 40, height: 1 };
  const [a, b] = [1, 2].map((id) => peerOf(patcher, start, id));
  for (let x = 0; x < 40; x++) {
    a.shared.write({ width: 1024, height: 1024, data: new Uint8Array(4 * MIB).fill(x) }, { x });
    a.shared.commit();
  }
  await a.shared.settled();
  deliver(a, b);
  let [added, done] = [0, false];
  b.shared.settled().then(() => {
    done = true;
  });
  for (; !done && added < 200; added++) {
    b.shared.fill([1, 1, 1, 1], undefined, { blend: 'add', channels: 'a' });
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  b.shared.commit();
  await meet(a, b);
  expect((await b.surface.read())[39 * 4 + 3]).toBe(39 + added);
  expect(await b.surface.read()).toEqual(await a.surface.read());
});

test('a discarded edit holds no source', async ({ patcher, meter }) => {
  const { shared } = peerOf(patcher, START, 1);
  const image = noise(512, 512, 3);
  const cycle = async (count) => {
    for (let i = 0; i < count; i++) {
      const source = patcher.createSource(image);
      shared.apply(source);
      shared.discard();
      source.destroy();
      patcher.submit();
      await patcher.settled();
    }
    return meter.bytes;
  };
  const early = await cycle(20);
  expect(await cycle(580)).toBeLessThanOrEqual(early);
});

function pagedPeer(patcher, id, pages) {
  const options = { width: 256, height: 64, pageSize: 64, budget: pages * 64 * 64 * 4, mips: true };
  const [surface, doc, errors] = [new PagedSurface(patcher, options), new Y.Doc(), []];
  doc.clientID = id;
  const shared = new SharedSurface(surface, doc, { onError: (error) => errors.push(error) });
  const paint = (...indices) => {
    for (const i of indices) shared.fill([9, 9, 9, 255], { x: 64 * i, y: 0, width: 9, height: 9 });
    shared.commit();
  };
  return { surface, doc, shared, errors, paint };
}

test("an undone entry's pages leave the budget", async ({ patcher }) => {
  const [a, b] = [1, 2].map((id) => pagedPeer(patcher, id, 2));
  b.paint(0);
  await meet(a, b);
  await b.shared.undo();
  await meet(a, b);
  a.paint(1, 2);
  await meet(a, b);
  expect([a.errors, b.errors, b.surface.pages().length]).toEqual([[], [], 2]);
  const fresh = pagedPeer(patcher, 3, 2);
  await meet(a, fresh);
  for (const level of [0, 1, 4])
    expect(await b.surface.read({ level })).toEqual(await fresh.surface.read({ level }));
});

test('a peer that is short of pages waits, and does not blame the entry', async ({ patcher }) => {
  const [a, b] = [pagedPeer(patcher, 1, 4), pagedPeer(patcher, 2, 2)];
  a.paint(0, 1, 2);
  deliver(a, b);
  await rejects(b.shared.settled(), 'limit', /budget/);
  refuses(() => b.paint(0), 'limit');
  await a.shared.undo();
  a.paint(3);
  deliver(a, b);
  await meet(a, b);
  expect(b.errors.map(({ code }) => code)).toEqual(['limit']);
  expect(await b.surface.read()).toEqual(await a.surface.read());
});

for (const [name, junk] of Object.entries({
  undefined: undefined,
  text: 'hello',
  bytes: Uint8Array.of(1, 2, 3),
  'no bytes': new Uint8Array(),
})) {
  test(`${name} under a source's key does not keep that image out`, async ({ patcher }) => {
    const [scratch, a, b] = [9, 1, 2].map((id) => peerOf(patcher, START, id));
    stamp(scratch);
    await scratch.shared.settled();
    const [key] = scratch.doc.getMap('texpatch/sources').keys();
    b.doc.getMap('texpatch/sources').set(key, junk);
    await meet(a, b);
    stamp(a);
    await meet(a, b);
    for (const { surface } of [a, b]) assertTexels(await surface.read(), STAMPED);

    b.doc.getMap('texpatch/sources').set(key, junk);
    await meet(a, b);
    for (const { surface } of [a, b]) assertTexels(await surface.read(), START);
    stamp(b);
    await meet(a, b);
    const twice = reference.crop(STAMPED);
    reference.apply(twice, DECAL, { blend: 'over' });
    for (const { surface } of [a, b]) assertTexels(await surface.read(), twice);
  });
}

test('a surface that shows a log is not shared with it again', async ({ patcher }) => {
  const peer = peerOf(patcher, START, 1);
  const { doc, surface } = peer;
  peer.shared.destroy();
  peer.shared = new SharedSurface(surface, doc);
  stamp(peer);
  await peer.shared.settled();
  peer.shared.destroy();
  refuses(() => new SharedSurface(surface, doc), 'wrong-state', /second time/);
  new SharedSurface(surface, doc, { name: 'other' }).destroy();
  new SharedSurface(surface, new Y.Doc()).destroy();
  surface.write(START);
  await new SharedSurface(surface, doc).settled();
  assertTexels(await surface.read(), STAMPED);
});

test('foreign bytes that start like an entry are skipped', async ({ patcher }) => {
  const [a, b] = [1, 2].map((id) => peerOf(patcher, START, id));
  a.doc.getArray(LOG).push([new TextEncoder().encode('TPL hello')]);
  stamp(a);
  await meet(a, b);
  expect(b.errors).toMatchObject([{ code: 'bad-entry' }]);
  assertTexels(await b.surface.read(), STAMPED);
});

test("a document's listener that throws is reported, and sharing goes on", async ({ patcher }) => {
  for (const nth of [1, 2]) {
    const [a, b] = [1, 2].map((id) => peerOf(patcher, START, id));
    let count = 0;
    a.doc.on('update', () => {
      if (++count === nth) throw new Error('no room');
    });
    stamp(a);
    await meet(a, b);
    expect(a.errors).toMatchObject([{ message: 'no room' }]);
    assertTexels(await b.surface.read(), STAMPED);
    await a.shared.undo();
    await meet(a, b);
    assertTexels(await b.surface.read(), START);
  }
});

test('a large source travels in pieces, each an update of its own', async ({ patcher }) => {
  const image = noise(1024, 512, 4);
  const [a, b] = [1, 2].map((id) => peerOf(patcher, { width: 1024, height: 512 }, id));
  const sizes = [];
  a.doc.on('update', (update) => {
    sizes.push(update.length);
    Y.applyUpdate(b.doc, update);
  });
  a.shared.write(image);
  a.shared.commit();
  await meet(a, b);
  expect(sizes.length).toBeGreaterThan(5);
  expect(Math.max(...sizes)).toBeLessThan(2 ** 18 + 100);
  expect(b.errors).toEqual([]);
  assertTexels(await b.surface.read(), image);
});

test("an entry's arrival reads only the log's end", async ({ patcher }) => {
  const [a, b] = [1, 2].map((id) => peerOf(patcher, START, id, { undoDepth: Infinity }));
  const fill = () => {
    a.shared.fill([1, 2, 3, 4], { x: 0, y: 0, width: 1, height: 1 });
    a.shared.commit();
  };
  for (let i = 0; i < 500; i++) fill();
  await meet(a, b);
  const first = b.doc.getArray(LOG)._start;
  const { right } = first;
  let reads = 0;
  Object.defineProperty(first, 'right', { get: () => ++reads && right });
  a.doc.on('update', (update) => Y.applyUpdate(b.doc, update));
  fill();
  await b.shared.settled();
  expect([reads, b.doc.getArray(LOG).length]).toEqual([0, 501]);
});
