// Long work, which shows its progress and can be cancelled.

import { signal } from '@preact/signals';
import { report } from './faults.ts';
import { dismissTopic } from './notices.ts';

/** What long work is given. Both fields suit the library's options of the same names. */
export interface Progress {
  readonly signal: AbortSignal;
  onProgress(done: number): void;
}

interface TaskInfo {
  /** Only one document is opened at a time. A success withdraws the notices of failures of its kind. */
  readonly kind: 'open' | 'export' | 'stamp' | 'layout';
  /** Says what is going on. */
  readonly label: string;
  /** The title of the notice, should it fail. */
  readonly failure: string;
  /** Whether the document must take no edits meanwhile. */
  readonly locks?: boolean;
}

export interface Task extends TaskInfo {
  /** From 0 to 1, once it is known. */
  readonly done?: number;
  cancel(): void;
}

/** For work that is too short to show or cancel. */
export const NO_PROGRESS: Progress = { signal: new AbortController().signal, onProgress() {} };

/** The progress of one of so many equal parts. */
export const partOf = (
  { signal, onProgress }: Progress,
  index: number,
  count: number,
): Progress => ({
  signal,
  onProgress: (done) => onProgress((index + done) / count),
});

export const tasks = signal<readonly Task[]>([]);

/** Gives nothing if it fails or is cancelled. */
export async function runTask<Result>(
  info: TaskInfo,
  job: (progress: Progress) => Promise<Result>,
): Promise<Result | undefined> {
  if (info.kind === 'open') for (const it of tasks.peek()) if (it.kind === 'open') it.cancel();
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  const onProgress = (done: number): void => {
    tasks.value = tasks.peek().map((it) => (it.cancel === cancel ? { ...it, done } : it));
  };

  tasks.value = [...tasks.peek(), { ...info, cancel }];
  try {
    const result = await job({ signal: controller.signal, onProgress });
    dismissTopic(info.kind);
    return result;
  } catch (error) {
    report(info.failure, error, info.kind);
    return undefined;
  } finally {
    tasks.value = tasks.peek().filter((it) => it.cancel !== cancel);
  }
}

/** Waits for work that cannot be stopped itself, until `signal` says to give up on it. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason));
    work.then(resolve, reject);
  });
}
