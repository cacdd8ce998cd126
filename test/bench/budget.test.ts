import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Rig } from '../../bench/measure/rig.ts';
import { benchmark } from '../../bench/shell/command.ts';
import { readResults } from '../../bench/shell/files.ts';
import { parseFlags } from '../../bench/shell/flags.ts';
import { forkWorker } from '../../bench/shell/fork.ts';
import { GRACE_MS, supervise } from '../../bench/shell/supervise.ts';
import { execute } from '../../bench/steps/execute.ts';
import { gpu } from './dawn.ts';
import { outcomeOf, passing, startOf } from './steps.ts';

const never = () => new Promise(() => {});
const noDevice = async () => ({ rig: { device: { destroy() {} } } });

/** Runs `body` on a made-up clock that starts at 0. Gives its result and the second at which it ended. */
async function onFakeClock(body) {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => vi.useRealTimers());
  const ending = body().then((results) => [results, Date.now() / 1000]);
  await vi.runAllTimersAsync();
  return ending;
}

describe('a budget', () => {
  const within = (seconds, steps) =>
    onFakeClock(() =>
      execute(steps, startOf(steps), {
        deadline: 1000 * seconds,
        openSession: noDevice,
        onProgress() {},
      }),
    );
  const aSecond = () => new Promise((resolve) => setTimeout(resolve, 1000));

  test.for([
    [[99, 99, 99, 99], { benchmark: 35, conformance: 25, tuning: 35, growth: 5 }],
    [[9, 99, 99, 99], { benchmark: 9, conformance: 35, tuning: 49, growth: 7 }],
    [[99, 2, 3, 4], { benchmark: 91, conformance: 2, tuning: 3, growth: 4 }],
  ])('of 100 s shares out parts that need %j', async ([needs, expected]) => {
    const steps = Object.keys(expected).flatMap((part, i) =>
      Array.from({ length: needs[i] }, (_, n) => passing(`${part} ${n}`, aSecond, part)),
    );
    const [{ partSeconds, conformance, unfinished }, end] = await within(100, steps);
    expect([partSeconds, end]).toEqual([expected, 100]);
    expect(conformance.length + unfinished.length).toBe(steps.length);
    expect(new Set(unfinished.map(({ cause }) => cause))).toEqual(new Set(['out of time']));
  });

  test('gives a hung step a minute, and cuts the last one short', async () => {
    const steps = [passing('a', never), passing('b'), passing('c', never), passing('d')];
    const [results, end] = await within(100, steps);
    expect(end).toBe(100);
    expect(outcomeOf(results)).toEqual({
      passed: ['b'],
      unfinished: [
        'a: hung: no answer in 60 s (at rival)',
        'c: out of time: the budget ran out (at rival)',
        'd: out of time',
      ],
    });
  });

  test('holds for a worker whose thread is blocked, which is ended and replaced', async () => {
    const steps = [passing('a', never), passing('b'), passing('c', never), passing('d')];
    let live = 0;
    // With no deadline of its own, a worker is as silent as one that is blocked.
    const launch = ({ earlier }, send) => {
      const onProgress = (progress) => send({ kind: 'progress', progress });
      execute(steps, earlier ?? startOf(steps), { openSession: noDevice, onProgress });
      live++;
      return () => void live--;
    };
    const [results, end] = await onFakeClock(() => supervise(launch, { deadline: 1e5 }, () => {}));
    expect([end, live]).toEqual([100 + GRACE_MS / 1000, 0]);
    expect(results.conformance).toEqual([{ name: 'b' }]);
    expect(results.unfinished.map(({ cause }) => cause)).toEqual([
      'hung',
      'out of time',
      'out of time',
    ]);
  });
});

test('a step that throws or loses the device costs only itself', async () => {
  const lose = async ({ session: { rig } }) => {
    rig.device.destroy();
    await rig.device.lost;
    rig.checkAlive();
  };
  const steps = [
    passing('throws', () => Promise.reject(new Error('No memory.\nMore.'))),
    passing('loses', lose),
    passing('works', ({ session }) => session.rig.checkAlive()),
  ];
  const openSession = async () => ({ rig: await Rig.open(gpu) });
  expect(outcomeOf(await execute(steps, startOf(steps), { openSession, onProgress() {} }))).toEqual(
    {
      passed: ['works'],
      unfinished: [
        'throws: failed: No memory. (at rival)',
        expect.stringMatching(/^loses: failed: The GPU device was lost/),
      ],
    },
  );
});

test('a process that dies is replaced, and the file is whole all along', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'texpatch-bench-'));
  const json = join(folder, 'results.json');
  vi.stubEnv('NODE_OPTIONS', '--import tsx');
  for (const stream of ['log', 'error']) vi.spyOn(console, stream).mockImplementation(() => {});
  onTestFinished(() => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });

  const atRestarts = [];
  const launch = (request, send) => {
    if (request.earlier) atRestarts.push(outcomeOf(readResults(json)).passed);
    return forkWorker('test/bench/worker.ts')(request, send);
  };
  expect(await benchmark(parseFlags(['a killed b exits c', '--json', json]), launch)).toBe(1);
  expect(atRestarts).toEqual([['a'], ['a', 'b']]);
  expect(outcomeOf(readResults(json))).toEqual({
    passed: ['a', 'b', 'c'],
    unfinished: [
      expect.stringMatching(/^killed: crashed: the process ended/),
      'exits: crashed: the process ended with status 3 (at rival)',
    ],
  });
});
