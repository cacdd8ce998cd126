import { describe, expect, onTestFinished, test } from 'vitest';
import { copies } from '../../bench/contenders/copies.ts';
import { noise } from '../../bench/inputs/noise.ts';
import { scatter, stroke } from '../../bench/inputs/positions.ts';
import { expectJob } from '../../bench/loads/expected.ts';
import { measure } from '../../bench/measure/measure.ts';
import { Rig } from '../../bench/measure/rig.ts';
import { takeSamples } from '../../bench/measure/rounds.ts';
import { summarise } from '../../bench/measure/statistics.ts';
import { gpu } from './dawn.ts';

describe('a contender', () => {
  const batches = [Int32Array.of(10, 10, 60, 60, 100, 20)];
  const job = { width: 128, height: 128, blend: 'replace', count: 3, source: noise(8, 1), batches };

  async function run(open, signal) {
    const rig = await Rig.open(gpu);
    onTestFinished(() => rig.device.destroy());
    const entry = { name: 'rival', open, expected: () => expectJob(job) };
    return measure({ gpu, rig, signal, samples: 2, roundMs: 1e-6 }, {}, entry);
  }

  test('has its commands, its memory and its GPU time counted', async () => {
    expect(await run((scope) => copies.open(scope, job))).toMatchObject({
      check: { texels: 128 ** 2, wrong: 0, worst: 0 },
      commands: 3,
      bytes: 8 * 8 * 4,
      gpu: { samples: 2 },
    });
  });

  test('that drops a patch is found out', async () => {
    const lazy = { ...job, batches: [batches[0].subarray(2)] };
    expect((await run((scope) => copies.open(scope, lazy))).check.wrong).toBe(64);
  });

  test('that is one off in one channel is found out', async () => {
    const source = { ...job.source, data: job.source.data.with(5, job.source.data[5] ^ 1) };
    const { check } = await run((scope) => copies.open(scope, { ...job, source }));
    expect(check).toMatchObject({ wrong: 3, worst: 1 });
  });

  test('that breaks a rule of WebGPU gets the error, and no times', async () => {
    const outside = { ...job, batches: [Int32Array.of(125, 0)] };
    const found = await run((scope) => copies.open(scope, outside));
    expect(found).toEqual({ contender: 'rival', error: expect.stringMatching(/outside/) });
  });

  test('that throws gets its message', async () => {
    const found = await run(() => Promise.reject(new Error('No context.\nMore.')));
    expect(found).toEqual({ contender: 'rival', error: 'No context.' });
  });

  test('that loses the device gets no figures', async () => {
    const losing = async (scope) => {
      scope.device.destroy();
      await scope.device.lost;
      return copies.open(scope, job);
    };
    await expect(run(losing)).rejects.toMatchObject({ code: 'lost' });
  });

  test('stops when told to', async () => {
    const stopped = run((scope) => copies.open(scope, job), AbortSignal.abort());
    await expect(stopped).rejects.toMatchObject({ name: 'AbortError' });
  });
});

describe('sampling, on a made-up clock', () => {
  /** The batches of every round, and of the rounds that are kept. */
  async function sample(batchMs, waitMs, most = 2000) {
    const all = [];
    const kept = await takeSamples({ samples: 5, roundMs: 100 }, most, async (batches) => {
      all.push(batches);
      return { batches, js: 0, sustained: batchMs + waitMs / batches };
    });
    return { all, kept: kept.map(({ batches }) => batches) };
  }

  test('warms up on growing rounds, until the wait hardly counts', async () => {
    const { all, kept } = await sample(0.25, 3);
    expect(all.slice(0, -5)).toEqual([1, 8, 64, 337]);
    expect(kept).toEqual([387, 387, 387, 387, 387]);
  });

  test("keeps to a load's most batches", async () => {
    const { all, kept } = await sample(1, 0, 8);
    expect(Math.max(...all)).toBe(8);
    expect(kept).toEqual([8, 8, 8, 8, 8]);
  });

  test('gives a slow contender three batches', async () => {
    expect(await sample(900, 3)).toEqual({ all: [1, 1, 1], kept: [1, 1, 1] });
  });

  test('ends on a clock that sees no time pass', async () => {
    expect((await sample(0, 0)).kept).toEqual([2000, 2000, 2000, 2000, 2000]);
  });
});

test('a summary is the median and the quartiles', () => {
  expect(summarise([100, 2, 10, 1, 3])).toEqual({ median: 3, low: 2, high: 10, samples: 5 });
  expect(summarise([4, 8])).toEqual({ median: 6, low: 5, high: 7, samples: 2 });
});

test('positions repeat from run to run, and stay within their room', () => {
  for (const make of [() => scatter(5000, 100), () => stroke(5000, 100, 3)]) {
    expect(make()).toEqual(make());
    expect([Math.min(...make()), Math.max(...make())].map(Math.round)).toEqual([0, 100]);
  }
});
