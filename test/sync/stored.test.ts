// log-v1.yjs and log-v2.yjs are documents in which each version of the format holds the edits below.
// log-v2-checkpoints.yjs and log-v2-stack.yjs have checkpoints and runs too. None is ever rewritten.

import { readFileSync } from 'node:fs';
import { LayerHistory } from 'texpatch/layers';
import * as reference from 'texpatch/reference';
import { ApplyTextureNode } from 'texpatch/scene';
import { shareNode } from 'texpatch/sync';
import { expect } from 'vitest';
import * as Y from 'yjs';
import { decodeEntry } from '../../src/sync/format.ts';
import { BLENDS } from '../conformance/commands.ts';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise } from '../support/images.ts';
import { checkpointsIn, dot, LOG, peerOf } from './peers.ts';
import { everyCall, pictureOf, stackPeerOf, startStack } from './stack-sample.ts';

const test = await useDawn();
const [START, DECAL] = [noise(96, 64, 1), noise(8, 6, 2)];
const CORNER = { x: 0, y: 0, width: 6, height: 5 };
const BRUSH = {
  opacity: 0.7,
  tint: [200, 100, 50, 250],
  channels: 'rga',
  wrap: true,
  from: CORNER,
};

const editsWith = (source) => [
  ['fill', [1, 2, 3, 4], { x: 80, y: 50, width: 9, height: 9 }],
  // Version 1 has the first 17.
  ...BLENDS.slice(0, 17).map((blend, i) => [
    'apply',
    source,
    { x: 5 * i, y: -0.5, blend, threshold: 99 },
  ]),
  ['apply', source, { ...BRUSH, x: -4, y: 20, scale: [3, -2], rotation: 0.3, filter: 'linear' }],
  ['apply', source, { y: 40, blend: 'over', space: 'linear', filter: 'nearest', wrap: false }],
  ['applyMany', source, Int32Array.of(30, 30, 34, 33, 90, 9), { space: 'stored' }],
  ['applyMany', source, Float32Array.of(50.5, 30), { opacity: Float64Array.of(0.1) }],
  ['paintStrips', [{ x: 70, height: 20, source, u: 0.4, shade: 0.5, offset: 3 }]],
  ['paintStrips', { sources: [source], x: [72, 73], height: [9, 99], u: 0.1, blend: 'cutout' }],
];

/** The fields, words and forms that version 2 adds. */
const newEditsWith = (source) => [
  ['fill', [9, 200, 77, 100], CORNER, { blend: 'cutout', threshold: 99, opacity: 0.5 }],
  [
    'fill',
    [9, 200, 77, 100],
    { ...CORNER, x: 9 },
    { blend: 'over', channels: 'rg', space: 'linear' },
  ],
  [
    'apply',
    source,
    { x: 30.25, y: 20, origin: 'center', rotation: 0.3, antialias: true, normalFormat: 'gl' },
  ],
  [
    'apply',
    source,
    { x: 50, origin: 'corner', scale: [-2, 1], antialias: false, normalFormat: 'dx' },
  ],
  [
    'applyMany',
    source,
    Int32Array.of(5, 40, 20, 40),
    { from: [CORNER, { ...CORNER, x: 3 }], tint: [BRUSH.tint, [1, 2, 3, 4]] },
  ],
  [
    'applyMany',
    source,
    Int32Array.of(40, 40, 60, 40),
    { tint: Uint8Array.of(9, 8, 7, 6, 255, 0, 99, 255) },
  ],
];

const stored = (version) => readFileSync(new URL(`log-v${version}.yjs`, import.meta.url));

test("a surface's log of version 1 opens", async ({ patcher }) => {
  const { doc, shared, surface, errors } = peerOf(patcher, START, 2);
  Y.applyUpdate(doc, stored(1));
  await shared.settled();
  const expected = reference.crop(START);
  for (const [call, ...args] of editsWith(DECAL)) reference[call](expected, ...args);
  reference.restore(expected, reference.save(START, CORNER));
  expect(errors).toEqual([]);
  assertTexels(await surface.read(), expected);
});

test("a surface's log of version 2 opens", async ({ patcher }) => {
  const { doc, shared, surface, errors } = peerOf(patcher, START, 2);
  Y.applyUpdate(doc, stored(2));
  await shared.settled();
  const expected = reference.crop(START);
  for (const [call, ...args] of newEditsWith(DECAL)) reference[call](expected, ...args);
  expect(errors).toEqual([]);
  expect(doc.getArray(LOG).map((entry) => decodeEntry(entry).version)).toEqual([2]);
  assertTexels(await surface.read(), expected);
});

test('a log of version 1 goes on in version 2, with the source that it has', async ({
  patcher,
}) => {
  const { doc, shared } = peerOf(patcher, START, 2);
  Y.applyUpdate(doc, stored(1));
  const sources = doc.getMap('texpatch/sources').size;
  shared.apply(patcher.createSource(DECAL));
  shared.commit();
  await shared.settled();
  const versions = doc.getArray(LOG).map((entry) => decodeEntry(entry).version);
  expect(new Set(versions)).toEqual(new Set([1, 2]));
  expect(doc.getMap('texpatch/sources').size).toBe(sources);
});

test("a node's log of version 1 opens", async ({ patcher }) => {
  const doc = new Y.Doc();
  Y.applyUpdate(doc, stored(1));
  const target = patcher.createSurface(START);
  const node = new ApplyTextureNode(patcher, { target, load: () => undefined });
  await shareNode(node, doc).settled();
  const expected = reference.crop(START);
  reference.apply(expected, DECAL, { x: 44, y: 29, blend: 'threshold', threshold: 99 });
  expect(node.settings).toEqual({
    file: 'a.png',
    x: 0.25,
    y: 0.1,
    blend: true,
    threshold: 99,
    clean: false,
  });
  assertTexels(await target.read(), expected);
});

test('a log with two checkpoints that were made apart, and with runs, opens', async ({
  patcher,
}) => {
  const { doc, shared, surface, errors } = peerOf(patcher, START, 9);
  Y.applyUpdate(doc, stored('2-checkpoints'));
  await shared.settled();
  const expected = reference.crop(START);
  for (let n = 0; n < 80; n++) reference.fill(expected, ...dot(n, 96));
  reference.apply(expected, DECAL, { x: 70, y: 50 });
  expect([errors, checkpointsIn(doc)]).toEqual([[], 2]);
  assertTexels(await surface.read(), expected);
});

test("a stack's log opens, as entries and as a checkpoint", async ({ patcher }) => {
  const alone = startStack(patcher);
  await everyCall(alone, new LayerHistory(alone), () => {});
  for (const name of ['entries', 'checkpoint']) {
    const { doc, shared, stack, errors } = stackPeerOf(patcher, 9, { name });
    Y.applyUpdate(doc, stored('2-stack'));
    await shared.settled();
    expect([errors, await pictureOf(stack)]).toEqual([[], await pictureOf(alone)]);
  }
});
