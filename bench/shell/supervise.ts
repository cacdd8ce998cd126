// Watches a run from another process. A run cannot report its own crash, nor time out a call that
// blocks its thread, so this ends it, blames the step and starts a new worker on the rest.

import { BenchError } from '../measure/rig.ts';
import type { Results, Unfinished } from '../report/results.ts';
import type { RunRequest } from '../run.ts';
import { during, endStep, HANG_MS, outOfTime, timeLimit, waiting } from '../steps/budget.ts';
import type { Progress } from '../steps/execute.ts';

/** What a worker tells its supervisor. An error would lose its class on the way, so it is data. */
export type Message =
  | { readonly kind: 'progress'; readonly progress: Progress }
  | { readonly kind: 'finished'; readonly results: Results }
  | { readonly kind: 'refused'; readonly code: BenchError['code']; readonly message: string }
  | { readonly kind: 'crashed'; readonly message: string };

/** Starts a worker on a request, and gives the function that ends it. */
export type Launch = (
  request: RunRequest,
  send: (message: Message) => void,
) => () => void | Promise<void>;

/** How long after its own time limit a worker may still answer. */
export const GRACE_MS = 1500;

type Fault = { readonly cause: Unfinished['cause']; readonly message: string };

/** A worker's results, or what ended it and the last that it reported. */
type WorkerOutcome =
  Results | (Fault & { readonly last: Progress | undefined; readonly since: number });

async function watch(
  launch: Launch,
  request: RunRequest,
  hangMs: number,
  onProgress: (progress: Progress) => void,
): Promise<WorkerOutcome> {
  let timer: NodeJS.Timeout | undefined;
  let end: ReturnType<Launch> | undefined;
  let ended = false;
  try {
    return await new Promise<WorkerOutcome>((resolve, reject) => {
      let last: Progress | undefined;
      let since = Date.now();
      const giveUp = (fault: Fault): void => resolve({ ...fault, last, since });
      const restartTimer = (): void => {
        if (request.deadline === undefined) return;
        const { ms, ...fault } = timeLimit(request.deadline, hangMs);
        clearTimeout(timer);
        timer = setTimeout(giveUp, ms + GRACE_MS, fault);
      };
      restartTimer();
      end = launch(request, (it) => {
        if (ended) return;
        if (it.kind === 'finished') return resolve(it.results);
        if (it.kind === 'refused') return reject(new BenchError(it.code, it.message));
        if (it.kind === 'crashed') return giveUp({ cause: 'crashed', message: it.message });
        if (it.progress.done !== last?.done) since = Date.now();
        last = it.progress;
        restartTimer();
        onProgress(last);
      });
    });
  } finally {
    ended = true;
    clearTimeout(timer);
    await end?.();
  }
}

export async function supervise(
  launch: Launch,
  request: RunRequest,
  onProgress: (progress: Progress) => void,
  hangMs = HANG_MS,
): Promise<Results> {
  let earlier: Results | undefined;
  for (;;) {
    const outcome = await watch(launch, { ...request, earlier }, hangMs, onProgress);
    if ('format' in outcome) return outcome;
    const { cause, message, last, since } = outcome;
    // If a new worker fails before its first step, that step is marked as failed, so that restarts end.
    const results = last?.results ?? earlier;
    if (!results) throw new BenchError('lost', `The run ended before its first step: ${message}.`);
    const step = last ?? waiting(results)[0];
    const fault = { cause, message: during(last?.activity ?? '', message) };
    earlier = {
      ...endStep(results, step, (Date.now() - since) / 1000, fault),
      seconds: Math.round((Date.now() - Date.parse(results.date)) / 1000),
    };
    if (cause === 'out of time' || waiting(earlier).length === 0) return outOfTime(earlier);
  }
}
