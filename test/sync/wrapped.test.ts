// Short entries that stand for very many wrapped copies.

import * as reference from 'texpatch/reference';
import { expect } from 'vitest';
import { runtimeOf } from '../../src/api/patcher.ts';
import { MAX_WRAPPED_COPIES } from '../../src/common/limits.ts';
import { encodeEntry } from '../../src/sync/format.ts';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise } from '../support/images.ts';
import { LOG, peerOf } from './peers.ts';

const test = await useDawn();
const START = noise(2, 1, 5);
/** The surface's second texel, at 64 times the surface's size: 4,096 copies. */
const HUGE = { source: 0, from: { x: 1, y: 0, width: 1, height: 1 }, scale: [128, 64], wrap: true };
const PAST_THE_LIMIT = Math.floor(MAX_WRAPPED_COPIES / 4095) + 1;

async function replay(patcher, version, ops, start = START) {
  const peer = peerOf(patcher, start, 1);
  // The fourth byte is the version.
  peer.doc.getArray(LOG).push([encodeEntry({ ...start, hashes: [], ops }).with(3, version)]);
  await peer.shared.settled();
  return peer;
}

/** Lists how many copies each submit has, and drops them: a software adapter would take minutes to draw them. */
function countCopies(patcher) {
  const runtime = runtimeOf(patcher);
  const submit = runtime.submit.bind(runtime);
  const counts = [];
  runtime.submit = (...args) => {
    const batches = runtime.schedule.ops.filter((op) => op.brushes?.length > 0);
    counts.push(sum(batches.map(({ count }) => count)));
    for (const batch of batches) batch.reset(batch.target);
    submit(...args);
  };
  return counts;
}

const sum = (values) => values.reduce((total, it) => total + it, 0);
const oneCall = [
  { call: 'applyMany', values: { ...HUGE, xy: new Int32Array(2 * PAST_THE_LIMIT) } },
];
const manyCalls = new Array(PAST_THE_LIMIT).fill({ call: 'apply', values: HUGE });

for (const [name, version, ops] of [
  ['a call of version 1 past the limit', 1, oneCall],
  ['an entry of many calls within the limit', 2, manyCalls],
]) {
  test(`${name} replays whole, a few patches at a time`, async ({ patcher }) => {
    const counts = countCopies(patcher);
    const { errors } = await replay(patcher, version, ops);
    expect(errors).toEqual([]);
    expect(sum(counts)).toBe(PAST_THE_LIMIT * 4096);
    expect(Math.max(...counts)).toBeLessThanOrEqual(4 * 4096);
  });
}

test('a call of version 2 past the limit is skipped', async ({ patcher }) => {
  const { surface, errors } = await replay(patcher, 2, oneCall);
  expect(errors).toMatchObject([
    { code: 'bad-entry', message: expect.stringMatching('copies that wrap adds') },
  ]);
  assertTexels(await surface.read(), START);
});

test('a wrapped call of version 1 keeps its lists, and reads the surface as it was', async ({
  patcher,
}) => {
  const start = noise(20, 10, 1);
  const xy = Float32Array.of(3, 4, -7.5, 2, 15, 9);
  const options = {
    blend: 'over',
    wrap: true,
    opacity: [1, 0.5, 0.8],
    scale: [1, 2, -0.7],
    rotation: [0, 1, 0],
  };
  const op = { call: 'applyMany', values: { source: 0, xy, ...options } };
  const { surface, errors } = await replay(patcher, 1, [op], start);
  const expected = reference.crop(start);
  reference.applyMany(expected, expected, xy, options);
  expect(errors).toEqual([]);
  assertTexels(await surface.read(), expected);
});
