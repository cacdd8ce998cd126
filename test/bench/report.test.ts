import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compare } from '../../bench/report/compare.ts';
import { manual } from '../../bench/report/manual.ts';
import { describeFaults, lossTable, timeTable } from '../../bench/report/tables.ts';
import { judge } from '../../bench/report/targets.ts';
import { readResults } from '../../bench/shell/files.ts';

// The figures in these tests are made up.
const time = (median, spread = 0) => ({ median, low: median - spread, high: median + spread });
const exact = { texels: 400, wrong: 0, worst: 0 };
const inexact = { texels: 400, wrong: 1, worst: 9 };
const took = (contender, ms, more = {}) => ({
  contender,
  check: exact,
  sustained: time(ms),
  ...more,
});
const ours = (ms, more) => took('texpatch', ms, more);
const load = (name, ...measurements) => ({ name, detail: 'sizes', full: true, measurements });
const card = { name: 'card', software: false, timestamps: true, maxSide: 16384 };

describe('a verdict', () => {
  const on = (name, loads, adapter = card) =>
    judge(adapter, loads)
      .filter(({ load }) => load === name)
      .map(({ outcome, found }) => `${outcome}: ${found}`);
  const gpu = (ms) => ({ gpu: time(ms) });
  const ceiling = load('large/replace', ours(9, gpu(1.25)), took('bare copy', 9, gpu(1)));
  const sweep = (...costs) =>
    costs.map(([ms, bytes], i) => load(`sweep/count/over/${10 ** i}`, ours(ms, { bytes })));

  test.for([
    ['large/replace', [ceiling], ['missed: 80%']],
    ['large/save', [ceiling, load('large/save', ours(9, gpu(1.1)))], ['met: 90.9%']],
    ['large/threshold', [ceiling, load('large/threshold', ours(9, gpu(3)))], ['met: 3×']],
    [
      'storm/replace',
      [load('storm/replace', ours(1), took('copy per patch', 499))],
      ['missed: 499×'],
    ],
    ['stroke/over', [load('stroke/over', ours(1), took('instanced quads', 10))], ['met: 10×']],
    ['million', [load('million', ours(16.5))], ['missed: 16.5 ms']],
    ['mixed', [load('mixed', ours(1, { commands: 13 }))], ['missed: 13']],
    ['stamp', [load('stamp/1024', ours(0.2)), load('stamp/16384', ours(0.25))], ['missed: 1.25×']],
    [
      'startup',
      [load('startup', ours(20, { first: 160, pipelines: 1 }))],
      ['missed: 160 ms', 'met: 1'],
    ],
    ['sweep/count', sweep([1, 8], [2, 8], [26, 80]), ['missed: 13×', 'met: 10×']],
  ])('on %s follows its figures', ([name, loads, expected]) => {
    expect(on(name, loads)).toEqual(expected);
  });

  test('is never met by wrong texels, a failure, a smaller load or a software adapter', () => {
    const fast = load('million', ours(1));
    expect([
      ...on('million', [fast]),
      ...on('million', [load('million', ours(1, { check: inexact }))]),
      ...on('million', [load('million', { contender: 'texpatch', error: 'No memory.' })]),
      ...on('million', [{ ...fast, full: false }]),
      ...on('million', [fast], { ...card, software: true }),
      ...on('million', []),
    ]).toEqual([
      'met: 1 ms',
      'wrong output: on million',
      'not measured: texpatch failed on million',
      'not measured: million was scaled down',
      'not measured: needs a GPU',
      'not measured: million was not run',
    ]);
  });

  test('on JavaScript time comes from the full-size twin of a scaled-down load', () => {
    const scaled = { ...load('calls', ours(1, { js: time(0.1) })), full: false };
    const twin = load('js/calls', { contender: 'texpatch', js: time(2.5) });
    expect(on('calls', [scaled, twin], { ...card, software: true })).toEqual(['missed: 2.5 ms']);
  });
});

test('a comparison tells a change from noise, and compares only equal sizes', () => {
  const run = (...times) => ({
    loads: times.map((sustained, i) => load(`${i}`, ours(0, { sustained }))),
  });
  const before = run(time(10), time(10), time(10), time(10, 3), time(10));
  const now = run(time(20), time(4), time(10.4), time(14, 2), time(1), time(1));
  now.loads[4].detail = 'others';
  expect(compare(before, now).rows.map((row) => row.at(-1))).toEqual([
    '2× slower',
    '2.5× faster',
    'within noise',
    'within noise',
    'had other sizes: sizes',
    'not in the earlier run',
  ]);
});

test('losses name the fastest rival and the fastest exact one, but no ceiling', () => {
  const quads = took('instanced quads', 2, { check: inexact });
  const loads = [
    load('won', ours(1), quads, took('bare copy', 0.5)),
    load('lost', ours(8), took('copy per patch', 4), quads),
    load('lost to an inexact rival', ours(8), quads),
  ];
  expect(lossTable(loads).rows).toEqual([
    ['lost', 'instanced quads, 4× as fast', 'copy per patch, 2× as fast'],
    ['lost to an inexact rival', 'instanced quads, 4× as fast', 'texpatch'],
  ]);
});

test("a rival's wrong texel is shown, and one of ours is a fault", () => {
  const loads = [
    load('theirs', ours(1), took('Canvas 2D', 1, { check: inexact })),
    load('ours', ours(1, { check: inexact })),
  ];
  expect(timeTable(loads).rows.map((row) => row.at(-1))).toEqual([
    'exact',
    'differs: 0.25% of texels, by up to 9',
    'WRONG: 0.25% of texels, by up to 9',
  ]);
  expect(describeFaults(loads)).toBe('texpatch failed or was wrong on ours.');
  expect(describeFaults(loads.slice(0, 1))).toBe('');
});

describe('the manual', () => {
  const text = (name) => readFileSync(`docs/${name}`, 'utf8').replaceAll('\r\n', '\n');

  test('holds what its results file gives: if not, run bench/publish.ts', () => {
    const files = manual(readResults('docs/performance.json'), text('performance.md'));
    expect(Object.keys(files)).toHaveLength(4);
    for (const [name, generated] of Object.entries(files)) expect(text(name), name).toBe(generated);
  });

  test('labels a software adapter, in its text and its charts', () => {
    const results = readResults('test/bench/results.v1.json');
    const labelled = (adapter) =>
      Object.entries(manual({ ...results, adapter }, text('performance.md')))
        .filter(([, content]) => content.includes('not a GPU'))
        .map(([name]) => name);
    expect(labelled(results.adapter).sort()).toEqual([
      'performance-loads.svg',
      'performance-sweeps.svg',
      'performance.md',
    ]);
    expect(labelled(card)).toEqual([]);
  });
});
