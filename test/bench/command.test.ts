import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { toJson } from '../../bench/report/results.ts';
import { benchmark } from '../../bench/shell/command.ts';
import { readResults } from '../../bench/shell/files.ts';
import { parseFlags } from '../../bench/shell/flags.ts';

const SAMPLE = 'test/bench/results.v1.json';
const folder = fs.mkdtempSync(join(tmpdir(), 'texpatch-bench-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

const node = (...args) => spawnSync(process.execPath, args, { encoding: 'utf8' });
const bench = (...args) => node('--import', 'tsx', 'bench/cli.ts', ...args);
const SHORT = ['large/restore', '--quick', '--side', '256'];

test('it runs in Node, writes its results and compares them with stored ones', () => {
  const json = join(folder, 'new folder', 'node.json');
  const { status, stdout, stderr } = bench(...SHORT, '--json', json, '--compare', SAMPLE);
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/\| large\/restore \(.*\) \| texpatch .* exact/);
  expect(stdout).toMatch(/\| large\/restore \(.*\) \| texpatch .*(faster|slower|within noise)/);
  expect(readResults(json)).toMatchObject({
    command: 'npm run bench -- large/restore --quick --side 256',
    loads: [{ name: 'large/restore', measurements: [{ check: { wrong: 0 } }] }],
    verdicts: [{ load: 'large/restore', outcome: 'not measured' }],
  });
});

test('it runs in headless Chrome', () => {
  const { status, stdout, stderr } = bench(...SHORT, '--on', 'chrome');
  expect(status, stderr).toBe(0);
  expect(stderr).toContain('[1/1] large/restore (scaled to 128² of 256²): texpatch');
  expect(stdout).toMatch(/Headless Chrome[\s\S]*\| large\/restore \(.*\) \| texpatch .* exact/);
});

test('in a browser, the engines lay decals too, and a file that is no model is refused', () => {
  const [model, json] = [join(folder, 'quad.glb'), join(folder, 'decals.json')];
  fs.writeFileSync(model, 'no model');
  const refused = bench('mesh/decals', '--on', 'chrome', '--model', model);
  expect(refused.status).toBe(2);
  expect(refused.stderr).toContain('"quad.glb" cannot be read as a .glb');

  const { status, stderr } = bench('mesh/decals', '--quick', '--on', 'chrome', '--json', json);
  expect(status, stderr).toBe(0);
  const [ours, geometry, renderer] = readResults(json).loads[0].measurements;
  expect(ours.check.wrong).toBe(0);
  expect([geometry.contender, geometry.error, geometry.check]).toEqual([
    'DecalGeometry',
    undefined,
    undefined,
  ]);
  // It starts from the same texels, and differs only under its decals.
  expect(renderer.check.wrong / renderer.check.texels).toSatisfy(
    (share) => share > 0 && share < 0.1,
  );
});

test('the survey is one script, which runs beside the webgpu package alone', () => {
  const script = join(folder, 'survey.mjs');
  expect(node('--import', 'tsx', 'scripts/bundle.ts', 'bench/survey.ts', script).status).toBe(0);
  fs.mkdirSync(join(folder, 'node_modules'));
  fs.symlinkSync(resolve('node_modules/webgpu'), join(folder, 'node_modules/webgpu'), 'junction');
  const survey = (...args) =>
    spawnSync(process.execPath, [script, ...args], { encoding: 'utf8', cwd: folder });

  const { status, stdout, stderr } = survey(...SHORT, 'mips/small', 'refusals:');
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/Conformance: (\d+) of \1 cases passed/);
  expect(stdout).toMatch(/\| Best .*\n.*\n\| chainBlocks/);
  expect(readResults(join(folder, 'texpatch-survey.json'))).toMatchObject({
    command: expect.stringMatching(/--survey .*--budget 480/),
    loads: [{ name: 'large/restore', measurements: [{ check: { wrong: 0 } }] }],
    tuning: expect.arrayContaining([expect.objectContaining({ parameter: 'chainBlocks' })]),
    unfinished: [],
  });

  const refused = survey('strom');
  expect(refused.status).toBe(2);
  expect(refused.stderr).toMatch(/No load of this run has "strom" in its name.* storm\/over/);
});

describe('flags', () => {
  test('take a filter as people type it', () => {
    expect(parseFlags(['Storm,', 'strips,OVER', '--on=Chrome', '--side', '512'])).toMatchObject({
      choices: { filter: ['storm', 'strips', 'over'], quick: false, side: 512 },
      on: 'chrome',
    });
  });

  test('imply a budget and a file for a survey, unless others are given', () => {
    expect(parseFlags(['--sweep'])).toMatchObject({
      choices: { mode: 'sweep', budget: undefined },
      json: undefined,
    });
    expect(parseFlags(['--survey', '--budget', '60', '--json', 'a.json'])).toMatchObject({
      choices: { mode: 'survey', budget: 60 },
      json: 'a.json',
    });
  });

  test.for([
    [['--side', '300'], /--side is "300", but must be one of 256, 512/],
    [['--on', 'safari'], /must be one of node, chrome, firefox/],
    [['--budget', '8m'], /--budget is "8m", but must be a number of seconds/],
    [['--budget', '0'], /from 10 to/],
    [['--model', 'a.glb'], /--model needs a browser/],
    [['--fast'], /Unknown option '--fast'/],
    [['--json'], /--json <value>' argument missing/],
  ])('refuse %j', ([args, message]) => {
    expect(() => parseFlags(args)).toThrow(message);
  });
});

describe('a results file', () => {
  const sample = fs.readFileSync(SAMPLE, 'utf8');
  const saved = (content) => {
    fs.writeFileSync(join(folder, 'saved.json'), content);
    return join(folder, 'saved.json');
  };

  test('of version 1 opens, also with a byte order mark and CRLF', () => {
    const results = readResults(SAMPLE);
    expect(results.loads.map(({ name }) => name)).toEqual(['large/restore', 'scatter/over']);
    expect(readResults(saved(`\ufeff${sample.replaceAll('\n', '\r\n')}`))).toEqual(results);
    expect(readResults(saved(Buffer.from(`\ufeff${sample}`, 'utf16le')))).toEqual(results);
  });

  test('of version 1 keeps every figure, and gains sizes and empty parts', () => {
    const old = JSON.parse(sample);
    const sizes = ['128² of 256²', '10 × 64² on 256²'];
    expect(readResults(SAMPLE)).toEqual({
      ...old,
      version: 2,
      loads: old.loads.map((load, i) => ({ ...load, size: sizes[i] })),
      partSeconds: {},
      conformance: [],
      tuning: [],
      unfinished: [],
    });
  });

  test('of version 2 opens, and is written back as it was', () => {
    const path = 'test/bench/results.v2.json';
    expect(JSON.parse(toJson(readResults(path)))).toEqual(
      JSON.parse(fs.readFileSync(path, 'utf8')),
    );
  });

  test.for([
    ['cut short', sample.slice(0, 500), /is not JSON, or is cut short/],
    ['of another program', '{ "name": "texpatch" }', /is not this benchmark's results/],
    ['of a later version', sample.replace('"version": 1', '"version": 3'), /format version 3/],
    [
      'with text for a time',
      sample.replace(/"median": [\d.]+/, '"median": "1"'),
      /damaged figures \(loads.0.measurements.0.js.median/,
    ],
    ['that is empty', '', /is empty/],
    ['that holds null', 'null', /is not this benchmark's results/],
    ['that is huge', Buffer.alloc(17 * 2 ** 20), /is over 16 MiB/],
  ])('%s is refused with the cause', ([, content, message]) => {
    expect(() => readResults(saved(content))).toThrow(message);
  });

  test.for([
    ['--compare', join(folder, 'missing.json'), /does not exist/],
    ['--json', folder, /cannot be written \(it is a folder\)/],
  ])('that %s cannot use is refused before the run', async ([flag, path, message]) => {
    const launch = () => expect.unreachable('The run started.');
    await expect(benchmark(parseFlags([flag, path]), launch)).rejects.toThrow(message);
  });
});
