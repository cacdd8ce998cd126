// log-v1.yjs is a document in which version 1 of the format holds the edits below. It is never rewritten.

import { readFileSync } from 'node:fs';
import * as reference from 'texpatch/reference';
import { ApplyTextureNode } from 'texpatch/scene';
import { shareNode } from 'texpatch/sync';
import { expect } from 'vitest';
import * as Y from 'yjs';
import { BLENDS } from '../conformance/commands.ts';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise } from '../support/images.ts';
import { peerOf } from './peers.ts';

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

const stored = () => readFileSync(new URL('log-v1.yjs', import.meta.url));

test("a surface's log of version 1 opens", async ({ patcher }) => {
  const { doc, shared, surface, errors } = peerOf(patcher, START, 2);
  Y.applyUpdate(doc, stored());
  await shared.settled();
  const expected = reference.crop(START);
  for (const [call, ...args] of editsWith(DECAL)) reference[call](expected, ...args);
  reference.restore(expected, reference.save(START, CORNER));
  expect(errors).toEqual([]);
  assertTexels(await surface.read(), expected);
});

test("a node's log of version 1 opens", async ({ patcher }) => {
  const doc = new Y.Doc();
  Y.applyUpdate(doc, stored());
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
