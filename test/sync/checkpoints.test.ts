import { PagedSurface } from 'texpatch/paged';
import { Stroke } from 'texpatch/paint';
import * as reference from 'texpatch/reference';
import { SharedSurface } from 'texpatch/sync';
import { expect } from 'vitest';
import * as Y from 'yjs';
import { splitUpdate } from '../../scripts/relay/updates.ts';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise } from '../support/images.ts';
import { refuses, rejects } from '../support/rig.ts';
import { checkpointsIn, deliver, dot, LOG, meet, paintDots, peerOf } from './peers.ts';

const test = await useDawn();
/** Two blocks, the second of them partial. */
const START = noise(300, 70, 1);
const SHALLOW = { undoDepth: 4 };

function dotted(...ranges) {
  const image = reference.crop(START);
  for (const [first, end] of ranges)
    for (let n = first; n < end; n++) reference.fill(image, ...dot(n, START.width));
  return image;
}

async function allShow(peers, expected) {
  await meet(...peers);
  const late = peerOf(peers[0].surface.patcher, expected.start ?? START, 99);
  await meet(peers[0], late);
  for (const { surface, errors } of [...peers, late]) {
    assertTexels(await surface.read(), expected);
    expect(errors).toEqual([]);
  }
}

test('a late joiner takes as much after 10,000 entries of two peers as after 1,000', async ({
  patcher,
}) => {
  const start = { width: 128, height: 128 };
  const peers = [1, 2].map((id) => peerOf(patcher, start, id));
  for (const [from, to] of [peers, peers.toReversed()])
    from.doc.on('update', (update, origin) => origin !== to && Y.applyUpdate(to.doc, update, from));
  const expected = reference.createImage(start);
  let count = 0;
  async function joinAfter(total) {
    for (; count < total; count++) {
      const { shared } = peers[count % 2];
      // Every tenth brings a source of its own.
      const [image, at] = [
        noise(16, 16, count - (count % 10)),
        { x: (count * 37) % 113, y: (count * 11) % 113 },
      ];
      if (count % 10 === 0) {
        shared.write(image, at);
        reference.apply(expected, image, at);
      } else {
        shared.fill(...dot(count % 16384, 128));
        reference.fill(expected, ...dot(count % 16384, 128));
      }
      shared.commit();
      if (count % 10 === 0) await shared.settled();
    }
    await meet(...peers);
    const update = Y.encodeStateAsUpdate(peers[0].doc);
    const late = peerOf(patcher, start, total);
    let writes = 0;
    const { fill } = late.surface;
    late.surface.fill = (...args) => ++writes && fill.apply(late.surface, args);
    Y.applyUpdate(late.doc, update);
    await late.shared.settled();
    assertTexels(await late.surface.read(), expected);
    const structs = [...late.doc.store.clients.values()].flat().length;
    return { bytes: update.length, structs, writes };
  }
  const [early, late] = [await joinAfter(1000), await joinAfter(10_000)];
  for (const key of ['bytes', 'structs', 'writes'])
    expect(late[key], key).toBeLessThanOrEqual(2 * early[key]);
  expect(peers.flatMap(({ errors }) => errors)).toEqual([]);
});

test('undo reaches the last undoDepth entries, and revert the start', async ({ patcher }) => {
  const a = peerOf(patcher, START, 1, SHALLOW);
  paintDots(a, 0, 400);
  await a.shared.settled();
  expect([checkpointsIn(a.doc), a.shared.undoCount]).toEqual([1, 4]);
  while (await a.shared.undo());
  await allShow([a], dotted([0, 396]));
  await a.shared.redo();
  await allShow([a], dotted([0, 397]));

  const late = peerOf(patcher, START, 2);
  await meet(a, late);
  late.shared.revert({ x: 0, y: 0, width: 300, height: 1 });
  const stroke = new Stroke(late.shared, { mode: 'original', size: 900 });
  stroke.to({ x: 150, y: 1 });
  stroke.end();
  late.shared.commit();
  await allShow([a, late], START);
});

test('a peer that is online takes on a checkpoint without drawing', async ({ patcher }) => {
  const [a, b] = [1, 2].map((id) => peerOf(patcher, START, id, SHALLOW));
  paintDots(a, 0, 7);
  await meet(a, b);
  paintDots(a, 7, 8);
  deliver(a, b);
  await Promise.all([a.shared.settled(), b.shared.settled()]);
  const written = [];
  b.surface.watch((rects) => written.push(...rects));
  await meet(a, b);
  expect([checkpointsIn(b.doc), written]).toEqual([1, []]);
});

test('a peer that was offline across checkpoints loses nothing, even if it reloads', async ({
  patcher,
}) => {
  const [a, b] = [1, 2].map((id) => peerOf(patcher, START, id, SHALLOW));
  const decal = noise(9, 9, 2);
  const stamp = ({ shared }, x) => {
    shared.write(decal, { x, y: 50 });
    shared.commit();
  };
  paintDots(a, 0, 20);
  await meet(a, b);
  stamp(a, 0);
  await meet(a, b);
  stamp(b, 20);
  paintDots(b, 1000, 1010);
  await b.shared.settled();
  for (let n = 20; n < 620; n += 100) {
    paintDots(a, n, n + 100);
    await a.shared.settled();
  }
  const reloaded = peerOf(patcher, START, 3, SHALLOW);
  deliver(b, reloaded);
  deliver(a, reloaded);
  const expected = dotted([0, 620], [1000, 1010]);
  for (const x of [0, 20]) reference.apply(expected, decal, { x, y: 50 });
  await allShow([a, reloaded], expected);
});

test('checkpoints that were made apart merge, texel by texel', async ({ patcher }) => {
  const [a, b] = [1, 2].map((id) => peerOf(patcher, START, id, SHALLOW));
  paintDots(a, 0, 700);
  await meet(a, b);
  // Each paints over some of what both had.
  const expected = dotted([0, 700]);
  for (const [{ shared }, colour, first] of [
    [a, [1, 1, 1, 1], 0],
    [b, [2, 2, 2, 2], 1],
  ]) {
    for (let n = first; n < 600; n += 6) {
      shared.fill(colour, dot(n, 300)[1]);
      reference.fill(expected, colour, dot(n, 300)[1]);
      shared.commit();
      if (n % 200 < 6) await shared.settled();
    }
    await shared.settled();
  }
  await meet(a, b);
  expect(checkpointsIn(a.doc)).toBe(2);
  await allShow([a, b], expected);
  paintDots(b, 1000, 1040);
  for (let n = 1000; n < 1040; n++) reference.fill(expected, ...dot(n, 300));
  await allShow([a, b], expected);
  expect(checkpointsIn(a.doc)).toBe(1);
});

test('with confirm, a peer makes no checkpoint while it is offline', async ({ patcher }) => {
  const answers = [];
  const confirm = () => new Promise((resolve) => answers.push(resolve));
  const a = peerOf(patcher, START, 1, { ...SHALLOW, confirm });
  paintDots(a, 0, 100);
  await a.shared.settled();
  expect([checkpointsIn(a.doc), answers.length, a.shared.undoCount]).toEqual([0, 1, 100]);
  answers[0]();
  await expect.poll(() => checkpointsIn(a.doc)).toBe(1);
  await allShow([a], dotted([0, 100]));
});

test('an undo that a checkpoint has overtaken is reported', async ({ patcher }) => {
  for (const heard of [true, false]) {
    const [a, b] = [1, 2].map((id) => peerOf(patcher, START, id, SHALLOW));
    paintDots(a, 0, 1);
    await meet(a, b);
    paintDots(b, 1, 3);
    await meet(a, b);
    await b.shared.undo();
    if (heard) await meet(a, b);
    paintDots(a, 3, 30);
    await meet(a, b);
    const codes = b.errors.splice(0).map(({ code }) => code);
    expect([codes, b.shared.redoCount]).toEqual(heard ? [[], 1] : [['late-undo'], 0]);
    await allShow([a, b], heard ? dotted([0, 2], [3, 30]) : dotted([0, 30]));
  }
});

test('a drift is repaired and reported', async ({ patcher, device }) => {
  const [a, b] = [1, 2].map((id) => peerOf(patcher, START, id, SHALLOW));
  paintDots(a, 0, 3);
  await meet(a, b);
  const corner = { texture: b.surface.texture, origin: [1, 0] };
  device.queue.writeTexture(corner, Uint8Array.of(6, 6, 6, 6), {}, [1, 1]);
  paintDots(a, 3, 8);
  deliver(a, b);
  await meet(a, b);
  expect(b.errors.splice(0)).toMatchObject([
    { code: 'drift', message: expect.stringMatching('agrees again') },
  ]);
  await allShow([a, b], dotted([0, 8]));
});

test('a peer that started from other texels is told', async ({ patcher }) => {
  const other = reference.crop(START);
  reference.fill(other, [0, 0, 0, 0], { x: 290, y: 60, width: 1, height: 1 });
  const [a, b] = [peerOf(patcher, START, 1, SHALLOW), peerOf(patcher, other, 2, SHALLOW)];
  paintDots(a, 0, 8);
  await meet(a, b);
  expect(b.errors).toMatchObject([
    { code: 'drift', message: expect.stringMatching('did not start alike') },
  ]);
});

for (const format of ['bgra8unorm-srgb', 'r8unorm', 'rg8unorm']) {
  for (const budgets of [{}, { budget: 0, hostBudget: 0 }]) {
    test(`checkpoints hold ${format}, with ${JSON.stringify(budgets)}`, async ({ patcher }) => {
      const start = noise(300, 70, 1, format);
      const peers = [1, 2].map((id) => peerOf(patcher, start, id, { ...SHALLOW, ...budgets }));
      const expected = reference.crop(start);
      for (let i = 0; i < 30; i++) {
        const { shared } = peers[i % 2];
        const [image, options] = [noise(40, 30, i, format), { x: i * 9, y: i, opacity: 0.5 }];
        shared.write(image, options);
        reference.apply(expected, image, options);
        shared.commit();
        await meet(...peers);
      }
      expect(checkpointsIn(peers[0].doc)).toBe(1);
      await allShow(peers, Object.assign(expected, { start }));
    });
  }
}

test('a peer that only watches writes nothing, and skipped entries are never deleted', async ({
  patcher,
}) => {
  const a = peerOf(patcher, START, 1, { undoDepth: Infinity });
  paintDots(a, 0, 100);
  const watcher = peerOf(patcher, START, 2, SHALLOW);
  const stranger = peerOf(patcher, noise(20, 20), 3, SHALLOW);
  await meet(a, watcher, stranger);
  expect(watcher.doc.store.clients.has(2)).toBe(false);
  paintDots(stranger, 0, 50);
  await meet(a, stranger);
  expect(checkpointsIn(a.doc)).toBe(1);
  assertTexels(await a.surface.read(), dotted([0, 100]));
});

test('a compacted log stops a reader of version 1, and a newer checkpoint stops this one', async ({
  patcher,
}) => {
  const a = peerOf(patcher, START, 1, SHALLOW);
  for (const first of [0, 20, 40]) {
    paintDots(a, first, first + 20);
    await a.shared.settled();
  }
  expect(a.doc.getArray(LOG).map((entry) => entry[3])).toEqual([2]);
  const head = new TextEncoder().encode(
    `\0${JSON.stringify({ version: 3, width: 300, height: 70 })}`,
  );
  a.doc.getArray('texpatch/checkpoints/surface/main').push([head]);
  await rejects(a.shared.settled(), 'newer-format');
});

test('junk among the checkpoints and the runs is skipped', async ({ patcher }) => {
  const [a, b] = [1, 2].map((id) => peerOf(patcher, START, id, SHALLOW));
  const junk = () => [
    'text',
    Uint8Array.of(0, 1),
    Uint8Array.of(1, 200),
    new Uint8Array(),
    new Y.Map(),
  ];
  b.doc.getArray('texpatch/checkpoints/surface/main').push(junk());
  b.doc.getArray('texpatch/runs/surface/main').push([...junk(), Y.Array.from(junk())]);
  await meet(a, b);
  paintDots(a, 0, 40);
  await meet(a, b);
  expect(new Set(b.errors.map(({ code }) => code))).toEqual(new Set(['bad-entry']));
  assertTexels(await b.surface.read(), dotted([0, 40]));
});

test('undoDepth and confirm are checked', async ({ patcher }) => {
  for (const options of [{ undoDepth: 0 }, { undoDepth: 1.5 }, { confirm: true }])
    refuses(() => peerOf(patcher, START, 1, options), 'invalid-argument');
});

test('an entry follows those that the document has, even before they are drawn', async ({
  patcher,
}) => {
  const [a, b] = [2, 1].map((id) => peerOf(patcher, START, id, SHALLOW));
  paintDots(a, 0, 20);
  await a.shared.settled();
  paintDots(a, 20, 22);
  deliver(a, b);
  b.shared.fill([1, 2, 3, 4]);
  b.shared.commit();
  const expected = reference.crop(START);
  reference.fill(expected, [1, 2, 3, 4]);
  await allShow([a, b], expected);
});

test('a checkpoint whose link fails after confirm merges exactly with one that others make', async ({
  patcher,
}) => {
  const answers = [];
  const confirm = () => new Promise((resolve) => answers.push(resolve));
  const [a, b] = [1, 2].map((id) => peerOf(patcher, START, id, { ...SHALLOW, confirm }));
  const expected = reference.crop(START);
  const count = async ({ shared }, times) => {
    for (let i = 0; i < times; i++) {
      const call = [[1, 0, 0, 255], { x: 0, y: 0, width: 20, height: 1 }, { blend: 'add' }];
      shared.fill(...call);
      reference.fill(expected, ...call);
      shared.commit();
    }
    await shared.settled();
  };
  await count(a, 9);
  deliver(a, b);
  await count(a, 9);
  await count(b, 9);
  for (const answer of answers.splice(0)) answer();
  await expect.poll(() => checkpointsIn(a.doc) + checkpointsIn(b.doc)).toBe(2);
  await allShow([a, b], expected);
});

test('of two checkpoints, one that holds all of the other wins, even where it undid a change', async ({
  patcher,
}) => {
  for (const painted of [0, 20]) {
    const [a, b] = [1, 2].map((id) => peerOf(patcher, START, id, SHALLOW));
    const corner = { x: 290, y: 60, width: 5, height: 5 };
    if (painted) a.shared.fill([7, 7, 7, 7], { ...corner, x: 280 });
    paintDots(a, 0, painted);
    await meet(a, b);
    a.shared.fill([255, 0, 0, 255], corner);
    paintDots(a, painted, 40);
    // B has the entries, but not the checkpoint that A goes on to make of them.
    deliver(a, b);
    await a.shared.settled();
    b.shared.revert(corner);
    paintDots(b, 40, 80);
    const expected = dotted([0, 80]);
    if (painted) reference.fill(expected, [7, 7, 7, 7], { ...corner, x: 280 });
    await allShow([a, b], expected);
  }
});

test('a download that is cut anywhere loses nothing that the peer had, and draws nothing twice', async ({
  patcher,
}) => {
  const [a, b] = [1, 2].map((id) => peerOf(patcher, { width: 300, height: 1 }, id, SHALLOW));
  const paint = async (first, end) => {
    for (let x = first; x < end; x++) {
      a.shared.fill([1, 0, 0, 255], { x: 7 * x, y: 0, width: 1, height: 1 }, { blend: 'add' });
      a.shared.commit();
    }
    await a.shared.settled();
  };
  await paint(0, 20);
  await paint(20, 22);
  await meet(a, b);
  await paint(22, 42);
  const pieces = [...splitUpdate(Y.encodeStateAsUpdate(a.doc, Y.encodeStateVector(b.doc)), 1)];
  expect(pieces.length).toBeGreaterThan(5);
  for (const { piece } of pieces) {
    Y.applyUpdate(b.doc, piece);
    const reloaded = peerOf(patcher, { width: 300, height: 1 }, 3);
    deliver(b, reloaded);
    for (const { shared, surface, errors } of [b, reloaded]) {
      await shared.settled();
      const reds = (await surface.read()).filter((_, i) => i % 28 === 0);
      expect([reds.subarray(0, 22).every(Boolean), Math.max(...reds), errors]).toEqual([
        true,
        1,
        [],
      ]);
    }
  }
  expect(await b.surface.read()).toEqual(await a.surface.read());
});

test('a peer that lacks the pages for a checkpoint waits for one that needs fewer', async ({
  patcher,
}) => {
  const size = { width: 256, height: 64 };
  const a = peerOf(patcher, size, 1, SHALLOW);
  const [surface, doc] = [
    new PagedSurface(patcher, { ...size, pageSize: 64, budget: 2 * 64 * 64 * 4 }),
    new Y.Doc(),
  ];
  const b = { doc, shared: new SharedSurface(surface, doc, { onError() {} }) };
  a.shared.fill([9, 9, 9, 9]);
  paintDots(a, 0, 10);
  await a.shared.settled();
  deliver(a, b);
  await rejects(b.shared.settled(), 'limit', /budget/);
  a.shared.revert();
  paintDots(a, 0, 10);
  await a.shared.settled();
  deliver(a, b);
  await b.shared.settled();
  expect(await surface.read()).toEqual(await a.surface.read());
});
