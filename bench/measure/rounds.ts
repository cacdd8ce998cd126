// A round is many batches back to back, and one wait. A sample is one round.

import type { Figures } from '../report/results.ts';
import type { GpuTimer } from './gpu-timer.ts';
import type { TrialScope } from './scope.ts';
import { summarise } from './statistics.ts';
import type { Trial } from './trial.ts';
import { waitFor } from './wait.ts';

export interface Sampling {
  readonly samples: number;
  /** How long a round should last, so that its one wait hardly counts. */
  readonly roundMs: number;
  readonly signal?: AbortSignal | undefined;
}

/** Times are milliseconds a batch. */
export interface Round {
  readonly batches: number;
  readonly js: number;
  readonly sustained: number;
  readonly gpu?: number | undefined;
}

/** A slow contender stops at so many samples, once it has had its share of time. */
const FEWEST_SAMPLES = 3;

async function waitUntilIdle(scope: TrialScope, trial: Trial): Promise<void> {
  trial.finish?.();
  await waitFor(scope.device, scope.device.queue.onSubmittedWorkDone());
}

export async function round(
  scope: TrialScope,
  trial: Trial,
  batches: number,
  timer?: GpuTimer,
): Promise<Round> {
  trial.reset?.();
  await waitUntilIdle(scope, trial);
  const start = performance.now();
  for (let left = batches - 1; left >= 0; left--) trial.batch(timer?.lap(left));
  const js = (performance.now() - start) / batches;
  await waitUntilIdle(scope, trial);
  const sustained = (performance.now() - start) / batches;
  return { batches, js, sustained, gpu: await timer?.read(batches) };
}

const lengthOf = (rounds: readonly Round[]): number =>
  rounds.reduce((sum, { batches, sustained }) => sum + batches * sustained, 0);

/**
 * Warms code and clocks up on growing rounds, until one has about the right length, then takes the
 * samples. A trial has had one batch before this, which is warm-up enough if a batch outlasts a round.
 */
export async function takeSamples(
  { samples, roundMs, signal }: Sampling,
  most: number,
  run: (batches: number) => Promise<Round>,
  fewest = 1,
): Promise<Round[]> {
  const next = (batches: number): Promise<Round> => {
    signal?.throwIfAborted();
    return run(batches);
  };
  const fitting = ({ sustained }: Round): number =>
    Math.max(fewest, Math.min(Math.ceil(roundMs / sustained), most));

  let last = await next(fewest);
  const rounds = lengthOf([last]) >= roundMs ? [last] : [];
  // A coarse clock may see no time pass, so a round counts as a millisecond at least.
  for (let warm = lengthOf([last]); warm < roundMs || fitting(last) >= 2 * last.batches; ) {
    last = await next(Math.min(fitting(last), 8 * last.batches));
    warm += Math.max(lengthOf([last]), 1);
  }
  while (rounds.length < samples) {
    if (rounds.length >= FEWEST_SAMPLES && lengthOf(rounds) > 2 * samples * roundMs) break;
    rounds.push(await next(fitting(last)));
  }
  return rounds;
}

export function summariseRounds(rounds: readonly Round[]): Pick<Figures, keyof Round> {
  const gpu = rounds.flatMap(({ gpu }) => gpu ?? []);
  return {
    batches: rounds[0].batches,
    js: summarise(rounds.map(({ js }) => js)),
    sustained: summarise(rounds.map(({ sustained }) => sustained)),
    gpu: gpu.length > 0 ? summarise(gpu) : undefined,
  };
}
