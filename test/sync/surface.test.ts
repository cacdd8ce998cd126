import fc from 'fast-check';
import { History } from 'texpatch';
import { PagedSurface } from 'texpatch/paged';
import * as reference from 'texpatch/reference';
import { SharedSurface } from 'texpatch/sync';
import { expect } from 'vitest';
import * as Y from 'yjs';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise, positions } from '../support/images.ts';
import { refuses, rejects, Twin } from '../support/rig.ts';
import { deliver, LOG, meet, peerOf } from './peers.ts';

const test = await useDawn();
const START = noise(150, 100, 1);
const [RED, BLUE] = [noise(40, 40, 2), noise(50, 30, 3)];
const pair = (patcher, start = START) => [peerOf(patcher, start, 1), peerOf(patcher, start, 2)];

function stamp({ shared, surface }, image, options) {
  const source = surface.patcher.createSource(image);
  shared.apply(source, { blend: 'over', ...options });
  source.destroy();
  shared.commit();
}

async function allShow(peers, ...stamps) {
  const expected = reference.crop(START);
  for (const [image, options] of stamps)
    reference.apply(expected, image, { blend: 'over', ...options });
  for (const { surface } of peers) assertTexels(await surface.read(), expected);
}

test('an edit shows at once, and concurrent ones end in one order', async ({ patcher }) => {
  const [a, b] = pair(patcher);
  stamp(b, BLUE, { x: 20 });
  await allShow([b], [BLUE, { x: 20 }]);
  stamp(a, RED);
  await meet(a, b);
  const late = peerOf(patcher, START, 3);
  await meet(a, late);
  await allShow([a, b, late], [RED], [BLUE, { x: 20 }]);
});

test('a peer undoes and redoes only its own work', async ({ patcher }) => {
  const [a, b] = pair(patcher);
  stamp(a, RED);
  await meet(a, b);
  stamp(b, BLUE);
  await meet(a, b);
  expect([await a.shared.undo(), await a.shared.undo()]).toEqual([true, false]);
  await meet(a, b);
  await allShow([a, b], [BLUE]);
  expect([await a.shared.redo(), await a.shared.redo()]).toEqual([true, false]);
  await meet(a, b);
  await allShow([a, b], [BLUE], [RED]);
});

test('an open edit stays on top of arrivals, and can be discarded', async ({ patcher }) => {
  const [a, b] = pair(patcher);
  a.shared.apply(patcher.createSource(RED), { blend: 'over' });
  stamp(b, BLUE);
  await meet(a, b);
  await allShow([a], [BLUE], [RED]);
  expect([a.shared.discard(), a.shared.discard(), a.shared.commit()]).toEqual([true, false, false]);
  await allShow([a, b], [BLUE]);
});

for (const format of ['rgba8unorm', 'bgra8unorm-srgb', 'rg8unorm']) {
  test(`every call and option travels, on ${format}`, async ({ rig, patcher }) => {
    const start = noise(150, 100, 1, format);
    const [a, b] = pair(patcher, start);
    const twin = new Twin(a.shared, reference.crop(start));
    const source = rig.source(noise(30, 20, 2, format));
    const other = rig.surface(noise(90, 90, 3, format));
    const from = { x: -3, y: 4, width: 25, height: 40 };
    const saved = twin.save({ x: 100, y: -5, width: 70, height: 30 });

    twin.fill([1, 2, 3, 4], { x: 90, y: 0, width: 60, height: 60 });
    twin.apply(source, { x: 0.1, y: -7.5, from, blend: 'soft-light', opacity: 0.3, wrap: true });
    twin.apply(source, { x: 50, scale: [2, -1.3], rotation: 1, filter: 'linear', channels: 'gr' });
    twin.apply(other, { x: 60, y: 50, from, tint: Uint8Array.of(9, 8, 7, 200), space: 'linear' });
    twin.apply({ gpu: a.surface, cpu: twin.cpu }, { x: 3, y: 70, blend: 'cutout', threshold: 9 });
    twin.applyMany(source, positions(3, 150, 100, 1), { opacity: [0.1, 1, 0.5] });
    twin.applyMany(other, Float32Array.of(1.5, 2, 80, 9), {
      from,
      scale: [
        [1, 2],
        [0.5, 1],
      ],
    });
    twin.apply(source, {
      x: 70.3,
      y: 40,
      origin: 'center',
      rotation: 2,
      antialias: true,
      normalFormat: 'gl',
    });
    twin.apply(source, {
      y: 30,
      origin: 'corner',
      scale: -0.3,
      antialias: false,
      normalFormat: 'dx',
    });
    twin.fill([9, 200, 77, 100], from, {
      blend: 'screen',
      opacity: 0.6,
      channels: 'r',
      space: 'linear',
    });
    twin.fill([9, 200, 77, 100], { ...from, x: 30 }, { blend: 'cutout', threshold: 99 });
    const rects = [
      { ...from, x: 11 },
      { ...from, width: 0 },
      { x: 5, y: 9, width: 7, height: 6 },
    ];
    const tints = [
      [255, 9, 99, 200],
      [1, 2, 3, 4],
      [40, 250, 0, 255],
    ];
    for (const [i, sheet] of [source, other, { gpu: a.surface, cpu: twin.cpu }].entries()) {
      twin.applyMany(sheet, positions(3, 150, 100, 2 + i), { from: rects, tint: tints });
      twin.applyMany(sheet, positions(3, 150, 100, 5 + i), {
        from: Int16Array.from(rects.flatMap(Object.values)),
        tint: Uint8Array.from(tints.flat()),
      });
      twin.applyMany(sheet, new Int32Array(0), { from: [], tint: [] });
      twin.applyMany(sheet, positions(1, 150, 100, 8 + i), { from: [from], tint: [tints[0]] });
    }
    twin.paintStrips([{ x: 4, height: Infinity, source, u: 0.3, shade: 0.5 }]);
    twin.paintStrips({
      sources: [source, other],
      source: [1, 0],
      height: Int16Array.of(9, 300),
      u: 0.7,
    });
    twin.restore(saved);
    source.gpu.update(noise(30, 20, 7, format));
    twin.apply({ ...source, cpu: noise(30, 20, 7, format) }, { x: 120, y: 60 });
    a.shared.revert({ x: 0, y: 90, width: 20, height: 20 });
    reference.restore(twin.cpu, reference.save(start, { x: 0, y: 90, width: 20, height: 20 }));
    a.shared.commit();
    await meet(a, b);

    expect([b.errors, a.doc.getArray(LOG).length]).toEqual([[], 1]);
    for (const { surface } of [a, b]) assertTexels(await surface.read(), twin.cpu);
  });
}

test('a paged surface and a plain one share a log', async ({ patcher }) => {
  const a = peerOf(patcher, START, 1);
  const [surface, doc] = [new PagedSurface(patcher, { ...START, pageSize: 64 }), new Y.Doc()];
  doc.clientID = 2;
  const b = { surface, doc, shared: new SharedSurface(surface, doc) };
  stamp(b, BLUE, { x: 50, y: 50 });
  stamp(a, RED, { x: 40, y: 40 });
  await meet(a, b);
  await allShow([a, b], [RED, { x: 40, y: 40 }], [BLUE, { x: 50, y: 50 }]);
});

test('a reorder replays from a recent step, not from the start', async ({ patcher }) => {
  const [a, b] = pair(patcher);
  const source = patcher.createSource(noise(4, 4));
  for (let i = 0; i < 200; i++) {
    a.shared.apply(source, { x: i % 50, blend: 'over' });
    a.shared.commit();
  }
  await meet(a, b);
  stamp(a, RED, { x: 80 });
  stamp(b, BLUE, { x: 80 });
  await Promise.all([a.shared.settled(), b.shared.settled()]);
  const written = [];
  b.surface.watch((rects) => written.push(...rects));
  await meet(a, b);
  expect(Math.min(...written.map(({ x }) => x))).toBe(64);
  expect(await b.surface.read()).toEqual(await a.surface.read());
});

test('100,000 patches take at most 2.5 MB, and their source travels once', async ({ patcher }) => {
  const { doc, shared } = peerOf(patcher, { width: 8192, height: 8 }, 1, { undoDepth: Infinity });
  const sources = [0, 1].map(() => patcher.createSource(noise(2, 2)));
  const xy = positions(100_000, 8192, 8192, 1);
  for (let i = 0; i < 100_000; i++) {
    shared.apply(sources[i % 2], {
      x: xy[2 * i],
      y: xy[2 * i + 1],
      blend: 'threshold',
      threshold: 200,
    });
    if (i % 100 === 99) shared.commit();
  }
  await shared.settled();
  expect([doc.getArray(LOG).length, doc.getMap('texpatch/sources').size]).toEqual([1000, 1]);
  expect(Y.encodeStateAsUpdate(doc).length).toBeLessThan(2.5e6);
});

test('a shared surface refuses direct writes, floats and a second keeper', async ({ patcher }) => {
  const { surface, shared, doc } = peerOf(patcher, START, 1);
  refuses(() => surface.fill([0, 0, 0, 0]), 'wrong-state', /SharedSurface/);
  refuses(() => new History(surface), 'wrong-state');
  refuses(() => new SharedSurface(surface, doc), 'wrong-state');
  refuses(() => new SharedSurface(surface, {}), 'invalid-argument', /Y.Doc/);
  refuses(() => peerOf(patcher, noise(1, 1, 1, 'r32float'), 2), 'format-mismatch', /8-bit/);
  refuses(() => shared.apply(surface, { x: Number.NaN }), 'invalid-argument');
  refuses(() => shared.apply(patcher.createSource(noise(4097, 1))), 'limit', /4096/);
  expect(shared.commit()).toBe(false);
  await allShow([{ surface }]);
  shared.destroy();
  shared.destroy();
  surface.fill([0, 0, 0, 0]);
  await rejects(shared.undo(), 'destroyed');
  await rejects(shared.settled(), 'destroyed');
});

test("peers' entries and sources wait for the caller's encoder", async ({ patcher, device }) => {
  const [a, b] = pair(patcher);
  stamp(a, RED);
  const encoder = device.createCommandEncoder();
  patcher.encode(encoder);
  await new Promise((resolve) => setTimeout(resolve));
  device.queue.submit([encoder.finish()]);
  patcher.submitted();
  await meet(a, b);
  await allShow([a, b], [RED]);
});

const step = fc.record({
  kind: fc.constantFrom(
    'edit',
    'edit',
    'edit',
    'commit',
    'commit',
    'undo',
    'redo',
    'discard',
    'hear',
    'hear',
    'wait',
  ),
  on: fc.nat(2),
  n: fc.nat(1000),
});

test('any interleaving ends with the bytes of a replay from the start', ({ run }) => {
  const play = async (patcher, steps, budgets) => {
    const peers = [1, 2, 3].map((id) => peerOf(patcher, START, id, budgets));
    const sources = [RED, BLUE].map((image) => patcher.createSource(image));
    for (const { kind, on, n } of steps) {
      const { shared, surface } = peers[on];
      if (kind === 'edit')
        shared.apply(sources[n % 3] ?? surface, { x: n % 130, y: n % 70, blend: 'over' });
      else if (kind === 'hear') deliver(peers[n % 3], peers[on]);
      else if (kind === 'wait') await shared.settled();
      else await shared[kind]();
    }
    for (const { shared } of peers) shared.commit();
    await meet(...peers);
    const late = peerOf(patcher, START, 4);
    await meet(peers[0], late);
    const expected = { ...START, data: await late.surface.read() };
    for (const { surface, errors } of peers) {
      expect(errors).toEqual([]);
      assertTexels(await surface.read(), expected);
    }
  };
  const budgets = fc.constantFrom({}, { budget: 0 }, { budget: 0, hostBudget: 0 });
  const steps = fc.array(step, { minLength: 10, maxLength: 60, size: 'max' });
  const property = fc.asyncProperty(fc.noBias(steps), budgets, (...args) =>
    run(({ patcher }) => play(patcher, ...args)),
  );
  return fc.assert(property, { seed: 1, numRuns: Number(process.env.TEXPATCH_RUNS ?? 25) });
});

test("keys of the caller's own in a rectangle stay out of the log", async ({ patcher }) => {
  const logs = [];
  for (const own of [{}, { id: 7, name: 'glyph', offset: null, source: { rect: { rect: {} } } }]) {
    const [a, b] = pair(patcher);
    const rect = { x: 3, y: 4, width: 20, height: 10, ...own };
    a.shared.fill([1, 2, 3, 4], rect);
    a.shared.revert({ ...rect, width: 5 });
    const other = patcher.createSurface(BLUE);
    for (const [x, source] of [patcher.createSource(RED), a.surface, other].entries()) {
      a.shared.apply(source, { x: 30 * x, y: 30, from: rect });
      a.shared.applyMany(source, Int32Array.of(30 * x, 60), { from: rect });
    }
    a.shared.commit();
    await meet(a, b);
    expect(b.errors).toEqual([]);
    expect(await b.surface.read()).toEqual(await a.surface.read());
    logs.push(b.doc.getArray(LOG).toArray());
  }
  expect(logs[1]).toEqual(logs[0]);
});

test('an empty source draws nothing on any peer', async ({ patcher }) => {
  const [a, b] = pair(patcher);
  const [empty, red] = [noise(0, 9), RED].map((it) => patcher.createSource(it));
  const strip = { x: 1, height: 50, u: 0 };
  a.shared.apply(empty);
  a.shared.paintStrips([
    { ...strip, source: red },
    { ...strip, source: empty },
  ]);
  a.shared.commit();
  await meet(a, b);
  const expected = reference.crop(START);
  reference.paintStrips(expected, [{ ...strip, source: RED }]);
  for (const { surface, errors } of [a, b]) {
    expect(errors).toEqual([]);
    assertTexels(await surface.read(), expected);
  }
});

test('revert joins the open edits, or with commit is an entry of its own', async ({ patcher }) => {
  for (const [options, count] of [
    [undefined, 1],
    [{ commit: false }, 1],
    [{ commit: true }, 2],
  ]) {
    const peer = peerOf(patcher, START, 1);
    peer.shared.fill([1, 2, 3, 4]);
    peer.shared.revert(undefined, options);
    expect([peer.shared.undoCount, peer.shared.commit()]).toEqual([count, count === 1]);
    await peer.shared.settled();
    await allShow([peer]);
  }
});

test('options that a call does not take are refused', async ({ patcher }) => {
  const { shared } = peerOf(patcher, START, 1);
  const [source, odd] = [patcher.createSource(RED), { blend: 'over' }];
  for (const [method, ...args] of [
    ['apply', source, {}],
    ['applyMany', source, Int32Array.of(0, 0), {}],
    ['paintStrips', []],
    ['save', undefined],
    ['restore', shared.save()],
    ['revert', undefined],
    ['fill', [1, 2, 3, 4], undefined, {}],
  ]) {
    await rejects((async () => shared[method](...args, odd))(), 'invalid-argument', /"blend"/);
  }
  expect(shared.undoCount).toBe(0);
});
