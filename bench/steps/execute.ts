// Runs steps one after another. A step that throws, hangs or loses the device costs only itself.

import type { Session } from '../measure/measure.ts';
import type { Results, Unfinished } from '../report/results.ts';
import {
  during,
  endStep,
  HANG_MS,
  isStep,
  nextStep,
  outOfTime,
  type StepName,
  timeLimit,
  waiting,
} from './budget.ts';
import type { Findings, Step } from './step.ts';

export interface Progress extends StepName {
  /** Steps finished or given up, of `total`. */
  readonly done: number;
  readonly total: number;
  readonly label: string;
  /** The contender or value that starts now. Empty as the step itself starts. */
  readonly activity: string;
  /** Everything so far. The present step is still listed as not reached. */
  readonly results: Results;
}

export interface Execution {
  /** When the run must end, by `Date.now()`. Without one, nothing is given up for its time. */
  readonly deadline?: number | undefined;
  readonly hangMs?: number;
  readonly signal?: AbortSignal | undefined;
  /** Opens a new device. Every fault is followed by one. */
  openSession(): Promise<Session>;
  /** The work waits for this, so that progress is saved before the next thing that could crash. */
  onProgress(progress: Progress): void | Promise<void>;
}

type Fault = Pick<Unfinished, 'cause' | 'message'>;

const merge = (results: Results, found: Findings): Results => ({
  ...results,
  loads: [...results.loads, ...found.loads],
  conformance: [...results.conformance, ...found.conformance],
  tuning: [...results.tuning, ...found.tuning],
});

/** Runs one step until it ends or its time does. Work that is given up stops at its next round. */
async function attempt(
  step: Step,
  { deadline, hangMs = HANG_MS, signal: stop }: Execution,
  open: () => Promise<Session>,
  report: (activity: string, found: Findings) => void | Promise<void>,
): Promise<[Findings, Fault?]> {
  const found: Findings = { loads: [], conformance: [], tuning: [] };
  const timeout = new AbortController();
  const signal = AbortSignal.any(stop ? [stop, timeout.signal] : [timeout.signal]);
  let timer: ReturnType<typeof setTimeout> | undefined;
  let current = '';

  async function announce(activity: string): Promise<void> {
    signal.throwIfAborted();
    current = activity;
    clearTimeout(timer);
    if (deadline !== undefined) {
      const { ms, ...fault } = timeLimit(deadline, hangMs);
      timer = setTimeout(() => timeout.abort(fault), ms);
    }
    await report(activity, found);
  }

  const aborted = new Promise((_, reject) => signal.addEventListener('abort', reject));
  try {
    const work = announce('')
      .then(open)
      .then((session) => step.run({ session: { ...session, signal }, found, announce }));
    await Promise.race([work, aborted]);
    return [found];
  } catch (error) {
    stop?.throwIfAborted();
    const thrown = error instanceof Error ? error.message.split('\n')[0] : String(error);
    const { cause, message } = timeout.signal.reason ?? { cause: 'failed', message: thrown };
    return [{ ...found }, { cause, message: during(current, message) }];
  } finally {
    clearTimeout(timer);
  }
}

/** Runs those of `steps` that `start` lists as not reached. */
export async function execute(
  steps: readonly Step[],
  start: Results,
  execution: Execution,
): Promise<Results> {
  const { deadline = Number.POSITIVE_INFINITY } = execution;
  let results = start;
  let session: Session | undefined;
  let previous: Step | undefined;
  const open = async (): Promise<Session> => (session ??= await execution.openSession());
  const close = (): void => {
    previous?.release?.();
    session?.rig.device.destroy();
    session = undefined;
  };

  try {
    while (Date.now() < deadline) {
      const began = Date.now();
      const next = nextStep(results, (deadline - began) / 1000);
      const step = next && steps.find((it) => isStep(it, next));
      if (!step) break;
      if (previous?.part !== step.part) previous?.release?.();
      previous = step;
      const { part, name, label } = step;
      const total = steps.length;
      const place = { part, name, label, total, done: total - waiting(results).length };
      const [found, fault] = await attempt(step, execution, open, (activity, sofar) =>
        execution.onProgress({ ...place, activity, results: merge(results, sofar) }),
      );
      results = endStep(merge(results, found), step, (Date.now() - began) / 1000, fault);
      if (fault?.cause === 'out of time') break;
      if (fault) close();
    }
    return outOfTime(results);
  } finally {
    close();
  }
}
