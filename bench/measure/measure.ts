// Times one contender on one load: a first batch that is checked, a warm-up, then the samples.

import type { Measurement } from '../report/results.ts';
import { check } from './check.ts';
import { Rig } from './rig.ts';
import { Stage } from './stage.ts';
import { summarise } from './statistics.ts';
import { Stopwatch } from './stopwatch.ts';
import type { Entry, Load, Trial } from './trial.ts';

export interface Effort {
  readonly samples: number;
  /** How long a round should last, so that its one wait hardly counts. */
  readonly roundMs: number;
}

export interface Session extends Effort {
  readonly gpu: GPU;
  readonly rig: Rig;
  readonly signal?: AbortSignal | undefined;
}

type Figures = Omit<Measurement, 'contender'>;

/** Milliseconds a batch. */
interface Round {
  readonly js: number;
  readonly sustained: number;
}

const MOST_BATCHES = 2000;
/** A slow contender stops at so many samples, once it has had twice its share of time. */
const FEWEST_SAMPLES = 3;

async function settle(stage: Stage, trial: Trial): Promise<void> {
  trial.finish?.();
  await stage.device.queue.onSubmittedWorkDone();
}

/** Many batches back to back, and one wait. */
async function round(
  stage: Stage,
  trial: Trial,
  batches: number,
  watch?: Stopwatch,
): Promise<Round> {
  trial.reset?.();
  await settle(stage, trial);
  const start = performance.now();
  for (let left = batches - 1; left >= 0; left--) trial.batch(watch?.lap(left));
  const issued = performance.now();
  await settle(stage, trial);
  return { js: (issued - start) / batches, sustained: (performance.now() - start) / batches };
}

/** Runs growing rounds until code and clocks are warm, and gives the batches that fill a round. */
async function warmUp(session: Session, stage: Stage, trial: Trial, most: number): Promise<number> {
  const start = performance.now();
  for (let batches = 1; ; ) {
    session.signal?.throwIfAborted();
    const { sustained } = await round(stage, trial, batches);
    const fitting = Math.min(Math.ceil(session.roundMs / sustained), most);
    if (fitting < 2 * batches && performance.now() - start >= session.roundMs) return fitting;
    batches = Math.min(fitting, 8 * batches);
  }
}

async function sample(session: Session, stage: Stage, trial: Trial, load: Load): Promise<Figures> {
  const batches = await warmUp(session, stage, trial, load.most ?? MOST_BATCHES);
  const watch = session.rig.info.timestamps && !stage.dry ? new Stopwatch(stage) : undefined;
  const deadline = performance.now() + 2 * session.samples * session.roundMs;
  const rounds: Round[] = [];
  const gpu: number[] = [];
  try {
    while (rounds.length < session.samples) {
      if (rounds.length >= FEWEST_SAMPLES && performance.now() > deadline) break;
      session.signal?.throwIfAborted();
      rounds.push(await round(stage, trial, batches, watch));
      const time = await watch?.read(batches);
      if (time !== undefined) gpu.push(time);
    }
  } finally {
    watch?.destroy();
  }
  const { js, sustained } = summariseRounds(rounds);
  if (stage.dry) return { batches, js };
  return { batches, js, sustained, gpu: gpu.length > 0 ? summarise(gpu) : undefined };
}

const summariseRounds = (rounds: Round[]): Required<Pick<Figures, keyof Round>> => ({
  js: summarise(rounds.map(({ js }) => js)),
  sustained: summarise(rounds.map(({ sustained }) => sustained)),
});

/** Opens a trial and checks its first batch, hands it to `time`, and throws any WebGPU error. */
async function withTrial(
  rig: Rig,
  load: Load,
  entry: Entry,
  time: (stage: Stage, trial: Trial, first: Round) => Promise<Figures>,
): Promise<Figures> {
  const stage = new Stage(rig, load.mode === 'dry');
  let trial: Trial | undefined;
  const run = async (): Promise<Figures> => {
    trial = await entry.open(stage);
    const first = await round(stage, trial, 1);
    if (stage.dry) return time(stage, trial, first);
    const checked = { check: await check(trial, entry.expected()), first: first.sustained };
    const times = await time(stage, trial, first);
    return { ...checked, ...times, bytes: stage.peakBytes, pipelines: stage.pipelines };
  };

  const scopes = ['validation', 'out-of-memory'] as const;
  for (const scope of scopes) rig.device.pushErrorScope(scope);
  const [outcome] = await Promise.allSettled([run()]);
  const errors = await Promise.all(scopes.map(() => rig.device.popErrorScope()));
  try {
    trial?.close?.();
  } finally {
    stage.close();
    rig.checkAlive();
  }
  // Running out of memory comes first: it makes the validation errors that follow it.
  const error = errors.find(Boolean);
  if (error) throw new Error(error.message);
  if (outcome.status === 'rejected') throw outcome.reason;
  return outcome.value;
}

/** First batches only, each on a device that has compiled nothing. */
async function cold(session: Session, load: Load, entry: Entry): Promise<Figures> {
  const rounds: Round[] = [];
  const runs: Figures[] = [];
  while (runs.length < session.samples) {
    session.signal?.throwIfAborted();
    const rig = await Rig.open(session.gpu);
    const keep = async (_stage: Stage, _trial: Trial, first: Round): Promise<Figures> => {
      rounds.push(first);
      return { batches: 1 };
    };
    runs.push(await withTrial(rig, load, entry, keep).finally(() => rig.device.destroy()));
  }
  return { ...(runs.find((run) => run.check?.wrong) ?? runs[0]), ...summariseRounds(rounds) };
}

/** A contender that fails gets its error in place of figures. A lost device or an abort ends the run. */
export async function measure(session: Session, load: Load, entry: Entry): Promise<Measurement> {
  const { rig, signal } = session;
  try {
    const figures = await (load.mode === 'cold'
      ? cold(session, load, entry)
      : withTrial(rig, load, entry, (stage, trial) => sample(session, stage, trial, load)));
    return { contender: entry.name, ...figures };
  } catch (error) {
    signal?.throwIfAborted();
    rig.checkAlive();
    return { contender: entry.name, error: (error as Error).message.split('\n')[0] };
  }
}
