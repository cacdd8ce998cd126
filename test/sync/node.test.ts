import fc from 'fast-check';
import { ApplyTextureNode } from 'texpatch/scene';
import { shareNode } from 'texpatch/sync';
import { expect } from 'vitest';
import * as Y from 'yjs';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise } from '../support/images.ts';
import { refuses } from '../support/rig.ts';
import { deliver, meet } from './peers.ts';

const test = await useDawn();
const START = noise(100, 100, 1);

/** A file's name is its seed. */
function loneNode(patcher, loads = []) {
  const surface = patcher.createSurface(START);
  const load = (name) => {
    loads.push(name);
    return patcher.createSource(noise(40, 30, Number(name)));
  };
  const node = new ApplyTextureNode(patcher, { target: surface, load });
  const send = (...lines) => Promise.all(lines.map((line) => node.message(line)));
  return { surface, node, send, loads };
}

function share(peer, id) {
  const doc = new Y.Doc();
  doc.clientID = id;
  const errors = [];
  const shared = shareNode(peer.node, doc, { onError: (error) => errors.push(error) });
  return { ...peer, doc, errors, shared };
}

async function allEqual(peers, { surface, node }) {
  const expected = { ...START, data: await surface.read() };
  for (const peer of peers) {
    expect([peer.errors, peer.node.settings]).toEqual([[], node.settings]);
    assertTexels(await peer.surface.read(), expected);
  }
}

test('every message reaches a peer, which loads no file itself', async ({ patcher }) => {
  const [a, b] = [1, 2].map((id) => share(loneNode(patcher), id));
  const alone = loneNode(patcher);
  for (const line of [
    ...['file 1', 'position 0.1 0.2', 'apply', 'blend', 'threshold 99', 'apply 0 0', 'restore'],
    ...['file 2', 'apply -0.3 0', 'restore true', 'apply', 'clean', 'apply 0.4 0.4', 'reset'],
  ]) {
    await Promise.all([a.send(line), alone.send(line)]);
    await meet(a, b);
    await allEqual([a, b], alone);
  }
  expect(b.loads).toEqual([]);
});

test('concurrent messages run in one order, with earlier settings first', async ({ patcher }) => {
  const early = loneNode(patcher);
  await early.send('file 1', 'blend');
  const [a, b] = [share(early, 1), share(loneNode(patcher), 2)];
  await meet(a, b);
  await b.send('apply 0.1 0', 'restore');
  await a.send('apply 0 0', 'file 2');
  await meet(a, b);
  const alone = loneNode(patcher);
  await alone.send('file 1', 'blend', 'apply 0 0', 'file 2', 'apply 0.1 0', 'restore');
  await allEqual([a, b], alone);
});

test('a node goes on alone after sharing ends', async ({ patcher }) => {
  const { node, surface, shared, send, doc } = share(loneNode(patcher), 1);
  refuses(() => surface.fill([0, 0, 0, 0]), 'wrong-state');
  refuses(() => shareNode(node, doc), 'wrong-state');
  refuses(() => shareNode(surface, doc), 'invalid-argument');
  await send('file 1', 'apply');
  await shared.settled();
  shared.destroy();
  await send('file 2', 'apply 0.2 0.2', 'restore true');
  assertTexels(await surface.read(), START);
  expect(doc.getArray('texpatch/node/main').length).toBe(2);
});

const LINES = [
  ...['file 1', 'file 2', 'apply', 'apply 0.2 0.1', 'apply -0.2 0', 'apply 0 0.3', 'restore'],
  ...['restore', 'restore true', 'blend', 'clean', 'clean off', 'threshold 9', 'reset'],
];

test('any interleaving ends as a replay from the start does', ({ run }) => {
  const play = async (patcher, steps) => {
    const peers = [1, 2, 3].map((id) => share(loneNode(patcher), id));
    await peers[0].send('file 3');
    await meet(...peers);
    for (const [on, what] of steps) {
      if (typeof what === 'number') deliver(peers[what], peers[on]);
      else await peers[on].send(what).catch(({ code }) => expect(code).toBe('wrong-state'));
      if (on === 0) await peers[on].shared.settled();
    }
    await meet(...peers);
    const late = share(loneNode(patcher), 4);
    await meet(peers[0], late);
    await allEqual(peers, late);
  };
  const step = fc.tuple(fc.nat(2), fc.constantFrom(...LINES, 0, 1, 2, 0, 1, 2));
  const steps = fc.noBias(fc.array(step, { minLength: 10, maxLength: 50, size: 'max' }));
  const property = fc.asyncProperty(steps, (all) => run(({ patcher }) => play(patcher, all)));
  return fc.assert(property, { seed: 1, numRuns: Number(process.env.TEXPATCH_RUNS ?? 20) });
});
