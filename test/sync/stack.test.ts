import fc from 'fast-check';
import { LayerHistory, LayerStack } from 'texpatch/layers';
import { UvMesh } from 'texpatch/mesh';
import { blur, Stroke } from 'texpatch/paint';
import { SharedStack } from 'texpatch/sync/layers';
import { expect } from 'vitest';
import * as Y from 'yjs';
import { useDawn } from '../support/dawn.ts';
import { noise } from '../support/images.ts';
import { refuses } from '../support/rig.ts';
import { checkStack } from '../support/stacks.ts';
import { checkpointsIn, deliver, meet } from './peers.ts';
import { everyCall, pictureOf, stackPeerOf, startStack } from './stack-sample.ts';

const test = await useDawn();
const RED = [200, 0, 0, 255];
const CORNER = { x: 0, y: 0, width: 5, height: 5 };
const names = ({ stack }) => stack.layers.map(({ name }) => name);
const pair = (patcher, options) => [1, 2].map((id) => stackPeerOf(patcher, id, options));

async function allAgree(peers) {
  for (const { shared } of peers) shared.commit();
  await meet(...peers);
  await meet(...peers);
  const late = stackPeerOf(peers[0].stack.patcher, 99);
  await meet(peers[0], late);
  const expected = await pictureOf(late.stack);
  for (const { stack, errors } of [...peers, late]) {
    expect(errors.filter(({ code }) => code !== 'late-undo')).toEqual([]);
    expect(await pictureOf(stack)).toEqual(expected);
  }
  await checkStack(peers[0].stack);
  return expected;
}

for (const undoDepth of [Infinity, 1]) {
  test(`every call gives what it gives alone, with undoDepth ${undoDepth}`, async ({ patcher }) => {
    const alone = startStack(patcher);
    const history = new LayerHistory(alone);
    await everyCall(alone, history, () => history.commit());
    const [a, b] = pair(patcher, { undoDepth });
    await everyCall(a.stack, a.shared, () => a.shared.commit() && meet(a, b));
    expect(checkpointsIn(b.doc, 'stack/main')).toBe(undoDepth === 1 ? 1 : 0);
    expect(await allAgree([a, b])).toEqual(await pictureOf(alone));
  });
}

test('undo takes back structure and paint, and a redo brings the same layer', async ({
  patcher,
}) => {
  const [a, b] = pair(patcher);
  const start = await pictureOf(a.stack);
  await everyCall(a.stack, a.shared, () => a.shared.commit());
  const [end, layers] = [await allAgree([a, b]), a.stack.layers];
  while (await a.shared.undo());
  expect(await allAgree([a, b])).toEqual(start);
  while (await a.shared.redo());
  expect(await allAgree([a, b])).toEqual(end);
  expect(a.stack.layers.every((layer, i) => layer === layers[i])).toBe(true);
});

test("a layer stays the same object when a peer's entry lands before it", async ({ patcher }) => {
  const [a, b] = pair(patcher);
  const mine = b.stack.add({ name: 'B' });
  const mask = mine.addMask();
  const stroke = new Stroke(mine.surface, { color: RED, size: 9 });
  for (const x of [9, 30, 50]) stroke.to({ x, y: 9 });
  a.stack.add({ name: 'A' });
  a.shared.commit();
  let calls = 0;
  b.stack.watch(() => calls++);
  await meet(a, b);
  stroke.to({ x: 90, y: 30 });
  stroke.end();
  mask.fill([9], CORNER);
  await allAgree([a, b]);
  expect([b.stack.layers.includes(mine), mine.mask === mask, calls]).toEqual([true, true, 1]);
  expect(mine.surface.bounds.width).toBe(128);
});

test('paint on a layer that a peer has merged lands on the merged layer', async ({ patcher }) => {
  const [a, b] = pair(patcher);
  a.stack.add({ name: 'Top' });
  await allAgree([a, b]);
  a.stack.merge(a.stack.layers);
  b.stack.layers[1].surface.fill(RED, CORNER);
  await allAgree([a, b]);
  expect(names(b)).toEqual(['Start']);
  expect([...(await b.stack.output.read()).subarray(0, 4)]).toEqual(RED);
});

test('paint on a removed layer comes back with that layer', async ({ patcher }) => {
  const [a, b] = pair(patcher);
  const [layer] = b.stack.layers;
  a.stack.remove(a.stack.layers[0]);
  layer.surface.fill(RED, CORNER);
  await allAgree([a, b]);
  refuses(() => layer.surface.fill(RED), 'wrong-state', /removed/);
  await a.shared.undo();
  await allAgree([a, b]);
  expect([...(await a.stack.output.read()).subarray(0, 4)]).toEqual(RED);
});

test('groups that are moved into each other at once make no cycle', async ({ patcher }) => {
  const [a, b] = pair(patcher);
  for (const name of ['One', 'Two']) a.stack.addGroup({ name });
  await allAgree([a, b]);
  a.stack.move(a.stack.layers[1], { parent: a.stack.layers[2] });
  b.stack.move(b.stack.layers[2], { parent: b.stack.layers[1] });
  await allAgree([a, b]);
  expect(names(b)).toEqual(['Start', 'Two']);
});

test('checkpoints that were made apart keep the layers and the paint of both', async ({
  patcher,
}) => {
  const peers = pair(patcher, { undoDepth: 1 });
  for (const [i, { stack, shared }] of peers.entries()) {
    const layer = stack.add({ name: `Peer ${i}` });
    stack.layers[0][['opacity', 'name'][i]] = [0.5, 'Renamed'][i];
    for (let x = 0; x < 12; x++) {
      layer.surface.fill(RED, { x, y: i, width: 1, height: 1 });
      shared.commit();
    }
    await shared.settled();
    expect(checkpointsIn(peers[i].doc, 'stack/main')).toBe(1);
  }
  await allAgree(peers);
  const [first, ...added] = peers[0].stack.layers;
  expect([first.name, first.opacity]).toEqual(['Renamed', 0.5]);
  for (const { surface } of added)
    expect((await surface.read()).filter((it) => it === 200)).toHaveLength(12);
  expect(added).toHaveLength(2);
});

test('decals and strokes on a mesh reach every map', async ({ patcher }) => {
  const mesh = new UvMesh({
    positions: Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0),
    uvs: Float32Array.of(0, 1, 1, 1, 0, 0),
  });
  const [a, b] = pair(patcher, { meshes: [mesh] });
  const alone = startStack(patcher);
  for (const stack of [a.stack, alone]) {
    const surfaces = Object.values(stack.add().surfaces);
    const source = patcher.createSource(noise(16, 16, 5));
    const at = { position: [0.3, 0.3, 0], normal: [0, 0, 1] };
    mesh.project(
      surfaces.map((surface) => ({ surface, source })),
      { ...at, size: 0.3 },
    );
    const stroke = new Stroke(surfaces, { mesh, size: 0.1, color: RED });
    stroke.to(at);
    stroke.end();
  }
  a.shared.commit();
  await meet(a, b);
  expect([b.errors, await pictureOf(b.stack)]).toEqual([[], await pictureOf(alone)]);
});

test('it refuses floats, a second keeper and its own log again, and ends cleanly', async ({
  patcher,
}) => {
  const { stack, shared, doc } = stackPeerOf(patcher, 1);
  const floats = new LayerStack(patcher, { width: 8, height: 8, format: 'rgba32float' });
  refuses(() => new SharedStack(floats, doc), 'format-mismatch');
  refuses(() => new LayerHistory(stack), 'wrong-state');
  refuses(() => new SharedStack(stack, new Y.Doc()), 'wrong-state');
  refuses(() => new SharedStack(stack, doc, { hostBudget: 0 }), 'invalid-argument');
  stack.layers[0].visible = true;
  expect(shared.commit()).toBe(false);
  const layer = stack.add();
  shared.commit();
  shared.destroy();
  refuses(() => new SharedStack(stack, doc), 'wrong-state', /second time/);
  const history = new LayerHistory(stack);
  blur(layer.surface);
  layer.surface.fill(RED);
  expect([history.undo(), layer.surface.bounds.width]).toEqual([true, 0]);
});

const flat = (layers) => layers.flatMap((it) => [it, ...flat(it.layers ?? [])]);

/** Each takes a stack, one of its layers if it has any, and a number. */
const EDITS = {
  add: (stack, layer, n) => stack[n % 4 ? 'add' : 'addGroup']({ parent: layer?.layers && layer }),
  remove: (stack, layer) => layer && stack.remove(layer),
  move: (stack, layer, n) => {
    const parent = flat(stack.layers).findLast((it) => it.layers && !flat([layer]).includes(it));
    if (layer) stack.move(layer, { parent: (n % 2 && parent) || stack, index: 0 });
  },
  duplicate: (stack, layer) => layer && stack.duplicate(layer),
  merge: (stack) => stack.layers.length > 0 && stack.merge(stack.layers.slice(0, 2)),
  set: (_, layer, n) =>
    Object.assign(
      layer,
      layer.surface && n % 2 ? { alphaLocked: n % 3 === 0 } : { opacity: (n % 9) / 8 },
    ),
  mask: (_, layer, n) => (n % 3 ? layer?.addMask({ value: (n % 2) * 255 }) : layer?.removeMask()),
  paint: (_, layer, n) => {
    const rect = { x: n % 140, y: n % 60, width: 30, height: 30 };
    layer?.surface?.fill([n % 256, 9, 9, 150], rect, { blend: 'over' });
    layer?.mask?.fill([n % 256], rect);
  },
  clear: (_, layer) => layer?.surface?.clear(),
};

test('any interleaving, with checkpoints at any time, ends alike on every peer', ({ run }) => {
  const others = [
    'paint',
    'paint',
    'paint',
    'hear',
    'hear',
    'hear',
    'wait',
    'undo',
    'redo',
    'discard',
  ];
  const step = fc.tuple(fc.constantFrom(...Object.keys(EDITS), ...others), fc.nat(2), fc.nat(999));
  const play = async (patcher, steps, undoDepth) => {
    const peers = [1, 2, 3].map((id) => stackPeerOf(patcher, id, { undoDepth }));
    for (const [kind, on, n] of steps) {
      const { stack, shared } = peers[on];
      const layers = flat(stack.layers);
      if (kind in EDITS) {
        if (layers.length > 0 || kind === 'add') EDITS[kind](stack, layers[n % layers.length], n);
        if (n % 7) shared.commit();
      } else if (kind === 'hear') deliver(peers[n % 3], peers[on]);
      else await shared[kind === 'wait' ? 'settled' : kind]();
    }
    await allAgree(peers);
  };
  const steps = fc.noBias(fc.array(step, { minLength: 40, maxLength: 120, size: 'max' }));
  const property = fc.asyncProperty(steps, fc.constantFrom(1, 2, Infinity), (...args) =>
    run(({ patcher }) => play(patcher, ...args)),
  );
  return fc.assert(property, {
    seed: 1,
    numRuns: Number(process.env.TEXPATCH_RUNS ?? 12),
    endOnFailure: true,
  });
});
