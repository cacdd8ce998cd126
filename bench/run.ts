// A run: the benchmark, the tuning sweep or the whole survey. Every host calls this.

import { type Choices, commandFor } from './choices.ts';
import type { Model } from './inputs/jobs.ts';
import { type Scale, sizesFor } from './loads/scale.ts';
import type { Session } from './measure/measure.ts';
import { Rig, UNNAMED } from './measure/rig.ts';
import type { Sampling } from './measure/rounds.ts';
import { IN_FIREFOX } from './measure/wait.ts';
import { type AdapterInfo, FORMAT, type Results, VERSION } from './report/results.ts';
import { judge } from './report/targets.ts';
import { execute, type Progress } from './steps/execute.ts';
import { listSteps } from './steps/list.ts';

/** What a run is asked for. It is plain data, so that it can be sent to another process. */
export interface RunRequest {
  readonly choices: Choices;
  /** When the budget ends, by `Date.now()`. */
  readonly deadline?: number | undefined;
  /** The results of a run that crashed, to go on from. */
  readonly earlier?: Results | undefined;
}

export interface RunOptions extends RunRequest {
  readonly gpu: GPU;
  readonly host: string;
  /** The name of a software adapter that gives none, where the host knows it. */
  readonly driver?: string | undefined;
  /** The contenders that need a browser. */
  readonly peers?: Scale['peers'];
  readonly model?: Promise<Model> | undefined;
  readonly weigh?: Session['weigh'];
  readonly signal?: AbortSignal;
  onProgress?(progress: Progress): void | Promise<void>;
}

const THOROUGH: Sampling = { samples: 9, roundMs: 150 };
/** A software adapter has no clocks to raise, and its batches are long. */
const SOFTWARE: Sampling = { samples: 5, roundMs: 80 };
const QUICK: Sampling = { samples: 3, roundMs: 30 };

export async function run(options: RunOptions): Promise<Results> {
  const { gpu, host, choices, earlier, deadline, signal, peers = [] } = options;
  const model = await options.model;
  const { filter, quick, side } = choices;
  const named = (info: AdapterInfo): AdapterInfo =>
    info.name === UNNAMED && info.software ? { ...info, name: options.driver ?? UNNAMED } : info;
  const adapter = earlier?.adapter ?? named(await Rig.describe(gpu));
  const browser = IN_FIREFOX ? 'firefox' : 'chrome';
  const scale = { ...sizesFor(adapter, quick, side), curves: !quick, peers, model };
  const steps = await listSteps(choices, scale, adapter);
  const start: Results = earlier ?? {
    format: FORMAT,
    version: VERSION,
    date: new Date().toISOString(),
    command: commandFor(choices, peers.length > 0 ? browser : 'node'),
    seconds: 0,
    partSeconds: {},
    host,
    adapter,
    quick,
    loads: [],
    verdicts: [],
    conformance: [],
    tuning: [],
    unfinished: steps.map(({ part, name, size }) => ({ part, name, size, cause: 'not reached' })),
  };

  const timed = steps.filter(({ part }) => part === 'benchmark' || part === 'growth');
  const isJudged = (load: string): boolean =>
    timed.some(({ name }) => filter.length === 0 || name.includes(load));
  const judged = (results: Results): Results => ({
    ...results,
    seconds: Math.round((Date.now() - Date.parse(results.date)) / 1000),
    verdicts: judge(adapter, results.loads).filter(({ load }) => isJudged(load)),
  });

  async function openSession(): Promise<Session> {
    const rig = await Rig.open(gpu);
    // After a GPU is lost, WebGPU may offer a software adapter in its place.
    if (named(rig.info).name !== adapter.name) {
      rig.device.destroy();
      throw new Error(`The adapter has changed to ${rig.info.name}.`);
    }
    const full = adapter.software ? SOFTWARE : THOROUGH;
    return { gpu, rig, weigh: options.weigh, ...(quick ? QUICK : full) };
  }

  const onProgress = (progress: Progress): void | Promise<void> =>
    options.onProgress?.({ ...progress, results: judged(progress.results) });
  return judged(await execute(steps, start, { deadline, signal, openSession, onProgress }));
}
