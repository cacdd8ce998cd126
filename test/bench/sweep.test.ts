import { afterAll, describe, expect, test } from 'vitest';
import { listLoads } from '../../bench/loads/index.ts';
import { sizesFor } from '../../bench/loads/scale.ts';
import { thresholdLoads } from '../../bench/loads/thresholds.ts';
import { Rig } from '../../bench/measure/rig.ts';
import { describeFaults } from '../../bench/report/faults.ts';
import { rank } from '../../bench/report/ranking.ts';
import { tuningSteps } from '../../bench/steps/tuning.ts';
import { PARAMETERS } from '../../bench/tuning/parameters.ts';
import { sweep } from '../../bench/tuning/sweep.ts';
import { defaultTuning } from '../../src/plan/tuning.ts';
import { gpu } from './dawn.ts';

const rig = await Rig.open(gpu);
afterAll(() => rig.device.destroy());
const session = { gpu, rig, samples: 1, roundMs: 1e-6 };

const small = thresholdLoads({ side: 256, huge: 512, curves: false, peers: [] });
const mips = small.find(({ name }) => name === 'mips/small');

test.for([
  ['a GPU', { software: false, maxSide: 16384 }],
  ['a software adapter', { software: true, maxSide: 8192 }],
])(
  'on %s, every row names loads that exist, and each has a turn before any has two',
  ([, adapter]) => {
    for (const quick of [false, true]) {
      const scale = { ...sizesFor(adapter, quick), curves: !quick, peers: [] };
      const steps = tuningSteps([...listLoads(scale, adapter), ...thresholdLoads(scale)]);
      const names = Object.keys(PARAMETERS);
      expect(steps.slice(0, names.length).map(({ name }) => name.split(' ')[0])).toEqual(names);
    }
  },
);

test('a value reaches the patcher, and is timed and checked forwards and backwards', async () => {
  const announced = [];
  const row = { parameter: 'chainBlocks', values: [0], load: mips };
  const found = await sweep(session, row, async (value) => announced.push(value));
  const shipped = `${defaultTuning().chainBlocks}`;
  expect(announced).toEqual([shipped, '0', '0', shipped]);
  const exact = { check: { wrong: 0 }, sustained: { samples: 2 } };
  expect(found).toMatchObject({ default: shipped, candidates: [exact, exact] });
  // Without chains, each level takes a dispatch of its own.
  expect(found.candidates[1].commands).toBeGreaterThan(found.candidates[0].commands);
});

test('a value that draws a wrong texel in either pass is a fault, and not the best', async () => {
  const [entry] = mips.entries();
  let opened = 0;
  async function open(scope) {
    const trial = await entry.open(scope);
    return ++opened === 3 ? { ...trial, batch() {} } : trial;
  }
  const load = { ...mips, entries: () => [{ ...entry, open }] };
  const tuning = [await sweep(session, { parameter: 'chainBlocks', values: [0], load }, () => {})];
  expect(rank(tuning)[0].best).toBe(tuning[0].default);
  expect(describeFaults({ loads: [], conformance: [], unfinished: [], tuning })).toMatch(
    /wrong on mips\/small .* with chainBlocks 0\.$/,
  );
});

describe('the best value, of made-up times', () => {
  const took = (median, spread = 0, wrong = 0) => ({
    check: { texels: 9, wrong, worst: wrong },
    sustained: { median, low: median - spread, high: median + spread },
  });
  /** A row for each load, of the default `a` and its rival `b`. */
  const ranked = (rows) =>
    rank(
      rows.map(([a, b], i) => ({
        parameter: 'p',
        default: 'a',
        load: { name: `load ${i}` },
        candidates: [
          { value: 'a', ...a },
          { value: 'b', ...b },
        ],
      })),
    );

  test.for([
    ['a', 'the default is the fastest', [[took(1), took(2)]]],
    ['b', '2× as fast as the default; clearly faster on load 0', [[took(2), took(1)]]],
    ['b', 'within noise: 1.04× as fast as the default', [[took(1.04), took(1)]]],
    ['b', 'within noise: 1.5× as fast as the default', [[took(3, 1), took(2, 1)]]],
    [
      'b',
      '2× as fast as the default; clearly faster on load 0; clearly slower on load 1',
      [
        [took(8), took(1)],
        [took(100), took(200)],
      ],
    ],
    [
      'a',
      'the default is the fastest',
      [
        [took(8), took(1)],
        [took(8), { error: 'No memory.' }],
      ],
    ],
    [
      'b',
      'within noise: 1.01× as fast as the default',
      [
        [took(1.1), took(1)],
        [took(1), took(1.08)],
      ],
    ],
    ['b', 'the default was wrong or not timed', [[took(1, 0, 1), took(2)]]],
    [undefined, 'no value was exact and timed on every load', [[took(1, 0, 1), took(2, 0, 1)]]],
  ])('is %s: %s', ([best, finding, rows]) => {
    expect(ranked(rows).map((it) => [it.best, it.finding])).toEqual([[best, finding]]);
  });
});
