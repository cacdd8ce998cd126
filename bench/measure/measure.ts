// Measures one contender on one load: a first batch that is counted and checked, then the samples.

import type { Tuning } from '../../src/plan/tuning.ts';
import type { Figures, Measurement } from '../report/results.ts';
import { check } from './check.ts';
import { GpuTimer } from './gpu-timer.ts';
import { Rig } from './rig.ts';
import { type Round, round, type Sampling, summariseRounds, takeSamples } from './rounds.ts';
import { TrialScope } from './scope.ts';
import { countCommands } from './spy.ts';
import type { Entry, Load, Trial } from './trial.ts';

export interface Session extends Sampling {
  readonly gpu: GPU;
  readonly rig: Rig;
  /** Values for texpatch in place of its defaults. */
  readonly tuning?: Partial<Tuning>;
  /** Runs a function, and gives the bytes by which JavaScript's memory grew. */
  readonly weigh?: ((work: () => void) => number) | undefined;
}

/** Figures, and the rounds that their times summarise. */
export interface Sampled {
  readonly figures: Figures;
  readonly rounds: readonly Round[];
}

const MOST_BATCHES = 2000;
/** JavaScript alone is timed only after the optimising compiler has had this long. */
const DRY_ROUND_MS = 200;

/** Opens a trial for `use`, frees it after, and throws any WebGPU error that either made. */
async function withTrial<Found>(
  scope: TrialScope,
  entry: Entry,
  use: (trial: Trial) => Promise<Found>,
): Promise<Found> {
  const { device } = scope;
  const scopes = ['validation', 'out-of-memory'] as const;
  for (const scope of scopes) device.pushErrorScope(scope);
  const run = async (): Promise<Found> => {
    const trial = await entry.open(scope);
    return use(trial).finally(() => trial.close?.());
  };
  const [outcome] = await Promise.allSettled([run()]);
  scope.close();
  // Running out of memory comes first: it makes the validation errors that follow it.
  const error = (await Promise.all(scopes.map(() => device.popErrorScope()))).find(Boolean);
  if (error) throw new Error(error.message);
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}

async function firstBatch(
  scope: TrialScope,
  trial: Trial,
  entry: Entry,
): Promise<[Round, Figures]> {
  let commands = 0;
  const batch = (): void => {
    commands = countCommands(scope.device, () => trial.batch()).commands;
  };
  const first = await round(scope, { ...trial, batch }, 1);
  if (scope.dry) return [first, { commands }];
  const checked = trial.read && { check: await check(trial.read, entry.expected()) };
  return [first, { ...checked, first: first.sustained, commands }];
}

async function mostDispatches(scope: TrialScope, trial: Trial, batches: number): Promise<number> {
  let most = 0;
  const batch = (): void => {
    most = Math.max(most, countCommands(scope.device, () => trial.batch()).dispatches);
  };
  await round(scope, { ...trial, batch }, batches);
  return most;
}

function warm(session: Session, load: Load, entry: Entry): Promise<Sampled> {
  const scope = new TrialScope(session.rig, load.mode === 'dry', session.tuning);
  return withTrial(scope, entry, async (trial) => {
    const [, figures] = await firstBatch(scope, trial, entry);
    if (load.weighed && session.weigh) figures.hostBytes = session.weigh(() => trial.batch());
    if (load.counted) figures.dispatches = await mostDispatches(scope, trial, load.counted);
    const timer = session.rig.info.timestamps && !scope.dry ? new GpuTimer(scope) : undefined;
    const sampling = scope.dry ? { ...session, roundMs: DRY_ROUND_MS } : session;
    const rounds = await takeSamples(
      sampling,
      load.most ?? MOST_BATCHES,
      (batches) => round(scope, trial, batches, timer),
      load.fewest,
    ).finally(() => timer?.destroy());
    const { batches, js, ...times } = summariseRounds(rounds);
    const timed = { batches, js, ...(!scope.dry && times) };
    return { figures: { ...figures, ...timed, bytes: scope.peakBytes }, rounds };
  });
}

/** First batches only, each on a device that has compiled nothing. */
async function cold(session: Session, entry: Entry): Promise<Sampled> {
  const rounds: Round[] = [];
  const runs: Figures[] = [];
  while (runs.length < session.samples) {
    session.signal?.throwIfAborted();
    const scope = new TrialScope(await Rig.open(session.gpu), false, session.tuning);
    const [first, figures] = await withTrial(scope, entry, (trial) =>
      firstBatch(scope, trial, entry),
    ).finally(() => scope.device.destroy());
    rounds.push(first);
    runs.push({ ...figures, bytes: scope.peakBytes, pipelines: scope.pipelines });
  }
  const shown = runs.find((run) => run.check?.wrong) ?? runs[0];
  return { figures: { ...shown, ...summariseRounds(rounds) }, rounds };
}

/** A contender that fails gets its error in place of figures. A lost device or an abort throws. */
export async function sample(session: Session, load: Load, entry: Entry): Promise<Sampled> {
  const timing = load.mode === 'cold' ? cold(session, entry) : warm(session, load, entry);
  const sampled = await timing.catch((error: Error | string) => ({
    // Babylon.js throws strings.
    figures: { error: (typeof error === 'string' ? error : error.message).split('\n')[0] },
    rounds: [],
  }));
  session.signal?.throwIfAborted();
  session.rig.checkAlive();
  return sampled;
}

export async function measure(session: Session, load: Load, entry: Entry): Promise<Measurement> {
  const { figures } = await sample(session, load, entry);
  return { contender: entry.name, ...figures };
}
