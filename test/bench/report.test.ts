import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compare } from '../../bench/report/compare.ts';
import { describeFaults } from '../../bench/report/faults.ts';
import { manual } from '../../bench/report/manual.ts';
import { KINDS, latestOf, stemOf } from '../../bench/report/published.ts';
import { sideBySideTable } from '../../bench/report/side-by-side.ts';
import { lossTable, timeTable } from '../../bench/report/tables.ts';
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
const load = (name, ...measurements) => ({
  name,
  size: '9²',
  detail: 'sizes',
  full: true,
  measurements,
});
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
  const curve = (name, points) =>
    points.map(([at, ms, bytes, dispatches]) =>
      load(`${name}/${at}`, ours(ms, { bytes, dispatches })),
    );

  test.for([
    ['large/replace', [ceiling], ['missed: 80%']],
    ['large/save', [ceiling, load('large/save', ours(9, gpu(1.1)))], ['met: 90.9%']],
    ['large/threshold', [ceiling, load('large/threshold', ours(9, gpu(3)))], ['met: 3×']],
    [
      'storm/replace',
      [load('storm/replace', ours(1, { js: time(0.7) }), took('copy per patch', 499))],
      ['missed: 499×', 'met: 0.7 ms'],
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
    [
      'brush',
      [
        load(
          'brush',
          ours(2, { js: time(0.4), dispatches: 20 }),
          took('texpatch, no mips', 1, { dispatches: 8 }),
        ),
      ],
      ['met: 2 ms', 'missed: 0.4 ms', 'met: 8'],
    ],
    [
      'sweep/brush/frames',
      curve('sweep/brush/frames', [
        [8, 1, 10, 4],
        [128, 1.5, 100, 9],
      ]),
      ['missed: 1.5×', 'missed: 9', 'met: 10×'],
    ],
    [
      'sweep/brush/side',
      curve('sweep/brush/side', [
        [1024, 1, 10, 4],
        [16384, 1.1, 20, 4],
      ]),
      ['met: 1.1×', 'met: 1×', 'missed: 2×'],
    ],
    [
      'sweep/blur',
      curve('sweep/blur', [
        [2, 1],
        [8, 2],
        [32, 12],
      ]),
      ['missed: 6×'],
    ],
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

  const lavapipe = { ...card, name: 'mesa, llvmpipe', software: true };
  const [quads, dispatch] = ['instanced quads', 'dispatch per patch'];

  test.for([
    ['storm/cutout', [took(quads, 20), took(dispatch, 10)], ['met: 2×', 'missed: 1×']],
    ['stroke/over', [took(quads, 5), took(dispatch, 30)], ['missed: 0.5×', 'met: 3×']],
    ['scatter/replace', [took(quads, 8)], ['missed: 1.25×']],
    ['scatter/over', [took(quads, 5)], ['met: 2×']],
    ['storm/history', [took('texpatch, no history', 9)], ['met: 1.11×']],
    ['strips', [took('store only', 7)], ['missed: 1.43×']],
    ['scatter/cutout', [], ['not measured: instanced quads was not run on scatter/cutout']],
  ])('on lavapipe, and only there, holds a scaled %s to its rivals', ([name, rivals, expected]) => {
    const loads = [{ ...load(name, ours(10), ...rivals), full: false }];
    const verdicts = (adapter) =>
      judge(adapter, loads)
        .filter((it) => it.load === name && it.target.startsWith('on lavapipe'))
        .map(({ outcome, found }) => `${outcome}: ${found}`);
    expect(verdicts(lavapipe)).toEqual(expected);
    expect(verdicts({ ...lavapipe, name: 'swiftshader' })).toEqual([]);
  });

  test('on JavaScript time comes from the full-size twin of a scaled-down load', () => {
    const scaled = { ...load('calls', ours(1, { js: time(0.1) })), full: false };
    const twin = load('js/calls', { contender: 'texpatch', js: time(2.5) });
    expect(on('calls', [scaled, twin], { ...card, software: true })).toEqual(['missed: 2.5 ms']);
    const verdicts = judge(card, [scaled, { ...twin, size: '10,000' }]);
    expect(verdicts.find(({ load }) => load === 'calls').size).toBe('10,000');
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
    ['lost (9²)', 'instanced quads, 4× as fast', 'copy per patch, 2× as fast'],
    ['lost to an inexact rival (9²)', 'instanced quads, 4× as fast', 'texpatch'],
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
  const rest = { conformance: [], tuning: [], unfinished: [] };
  expect(describeFaults({ ...rest, loads })).toBe('texpatch failed or was wrong on ours (9²).');
  expect(describeFaults({ ...rest, loads: loads.slice(0, 1) })).toBe('');
});

test('runs side by side share a row only at equal sizes, and wrong output gets no time', () => {
  const run = (name, ...loads) => ({
    name,
    results: { loads, conformance: [], tuning: [], unfinished: [] },
  });
  const small = { ...load('storm', ours(1)), size: '3²', full: false };
  expect(
    sideBySideTable([
      run('a', load('storm', ours(4)), load('brush', ours(2))),
      run('a', small, load('brush', ours(1, { check: inexact }))),
    ]),
  ).toEqual({
    head: ['Milliseconds a batch', '1. a', '2. a'],
    rows: [
      ['storm (9²)', '4 ±0%', ''],
      ['storm (scaled to 3²)', '', '1 ±0%'],
      ['brush (9²)', '2 ±0%', 'wrong output'],
    ],
  });
});

describe('the manual', () => {
  const text = (path) => readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
  const software = readResults('test/bench/results.v1.json');
  const storm = load('storm/over', ours(1.5), took('instanced quads', 39));
  const hardware = { ...software, adapter: card, loads: [storm] };

  test('and the README hold what the stored runs give: if not, run bench/publish.ts', () => {
    const stored = KINDS.map((kind) => `docs/${stemOf(kind)}.json`).filter(existsSync);
    const files = manual(stored.map(readResults), text);
    expect(stored).not.toEqual([]);
    expect(Object.keys(files)).toHaveLength(2 + 3 * stored.length);
    for (const [path, generated] of Object.entries(files)) expect(text(path), path).toBe(generated);
  });

  test('labels a software adapter, in its text and its charts', () => {
    const labelled = (results) =>
      Object.entries(manual([results], text))
        .filter(([, content]) => content.includes('not a GPU'))
        .map(([path]) => path);
    expect(labelled(software).sort()).toEqual([
      'docs/performance-software-node-growth.svg',
      'docs/performance-software-node-loads.svg',
      'docs/performance.md',
    ]);
    expect(labelled(hardware)).toEqual([]);
  });

  test('says that a GPU is not measured until one is, and then puts it first', () => {
    const before = manual([software], text);
    expect(before['README.md']).toContain('Speed on a GPU is not measured');
    expect(before['docs/performance.md']).toContain('gpu -->\n\nNot measured.');
    const after = manual(latestOf([software, { ...hardware, loads: [] }, hardware]), text);
    expect(after['README.md']).toContain('- On card, exact `over` of 9² takes 1.5 ms.');
    expect(after['README.md']).not.toContain('GPU is not measured');
    expect(after['docs/performance.md']).toMatch(
      /### card, in Node[\s\S]*### SwiftShader, in Node/,
    );
  });

  test('quotes no time of wrong output in the README', () => {
    const wrong = { ...hardware, loads: [load('storm/over', ours(1.5, { check: inexact }))] };
    expect(manual([wrong], text)['README.md']).not.toContain('1.5 ms');
  });
});
