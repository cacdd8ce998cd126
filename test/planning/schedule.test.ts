import { expect, test } from 'vitest';
import { BLENDS } from '../../src/common/blends.ts';
import { record, recordPlain } from '../../src/edit/stages.ts';
import { Planner, patch } from './rig.ts';

const square = (x, y) => ({ from: { x, y, width: 8, height: 8 } });

test('patches for two surfaces in turn make one batch each', () => {
  const planner = new Planner();
  const [a, b, decal] = [planner.surface(256), planner.surface(256), planner.source(8)];
  for (let i = 0; i < 100; i++) record(patch(i % 2 ? b : a, decal, i, i));
  expect(planner.submit()).toEqual(['50 on surface', '50 on surface']);
});

test('dabs that read their own surface share a batch while none reads what another wrote', () => {
  const planner = new Planner();
  const wall = planner.surface(1024);
  for (let i = 0; i < 100; i++) record(patch(wall, wall, 10 * i, 500, square(10 * i, 0)));
  expect(planner.submit()).toEqual(['100 on atlas', '100 on surface']);
});

test.each([
  ['beside', 108, ['2 on atlas', '2 on surface']],
  ['one texel of', 107, ['1 on atlas', '1 on surface', '1 on atlas', '1 on surface']],
])('a dab that reads %s the last one', (_, x, ops) => {
  const planner = new Planner();
  const wall = planner.surface(256);
  record(patch(wall, wall, 100, 100, square(0, 0)));
  record(patch(wall, wall, 200, 200, square(x, 107)));
  expect(planner.submit()).toEqual(ops);
});

test.each([
  ['elsewhere joins its batch', 8, 2],
  ['there waits for the read', 7, 3],
])('after another surface has read a rectangle, a write %s', (_, x, batches) => {
  const planner = new Planner();
  const [a, b, decal] = [planner.surface(256), planner.surface(256), planner.source(8)];
  record(patch(a, decal, 100, 100));
  record(patch(b, a, 0, 0, square(0, 0)));
  record(patch(a, decal, x, 0));
  expect(planner.submit()).toHaveLength(batches);
});

test('a pile of patches ends its batch, and as many that are spread out do not', () => {
  const planner = new Planner();
  const [wall, decal] = [planner.surface(1024), planner.source(8)];
  planner.tuning.depth = 4;
  for (let i = 0; i < 10; i++) record(patch(wall, decal, 0, 0));
  expect(planner.submit()).toEqual(['4 on surface', '4 on surface', '2 on surface']);
  for (let i = 0; i < 10; i++) record(patch(wall, decal, 256 * (i % 4), 256 * (i >> 2)));
  expect(planner.submit()).toEqual(['10 on surface']);
});

test('a run of plain patches shares a stamp, until one is clipped or differs', () => {
  const planner = new Planner();
  const [wall, { region }] = [planner.surface(64), planner.source(8)];
  for (const x of [0, 1, 56, 57, 2, 3]) recordPlain(wall, region, BLENDS.cutout, x, 0);
  recordPlain(wall, region, BLENDS.replace, 4, 0);
  expect([...planner.ops[0].stampIndices.view()]).toEqual([0, 0, 0, 1, 2, 2, 3]);
});

test('a run of plain patches does not pass a read of their surface', () => {
  const planner = new Planner();
  const [a, b, { region }] = [planner.surface(64), planner.surface(64), planner.source(8)];
  recordPlain(a, region, BLENDS.over, 20, 20);
  record(patch(b, a, 0, 0, square(0, 0)));
  for (const x of [30, 0]) recordPlain(a, region, BLENDS.over, x, 0);
  expect(planner.submit()).toEqual(['2 on surface', '1 on surface', '1 on surface']);
});

test('a patch that misses the surface plans nothing', () => {
  const planner = new Planner();
  record(patch(planner.surface(64, 3), planner.source(8), 64, -8));
  expect(planner.submit()).toEqual([]);
});
