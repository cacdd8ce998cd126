// Long work, which shows its progress and can be cancelled. One task runs at a time.

import { signal } from '@preact/signals';
import { report } from './faults.ts';

/** What long work is given. Both fields suit the library's options of the same names. */
export interface Progress {
  readonly signal: AbortSignal;
  onProgress(done: number): void;
}

interface TaskInfo {
  /** Says what is going on. */
  readonly label: string;
  /** The title of the notice, should it fail. */
  readonly failure: string;
  /** Whether the texture is about to be replaced, so that an edit made meanwhile would be lost. */
  readonly replaces?: boolean;
}

interface Task extends TaskInfo {
  /** From 0 to 1, once it is known. */
  readonly done?: number;
  cancel(): void;
}

/** For work that is too short to show or cancel. */
export const NO_PROGRESS: Progress = { signal: new AbortController().signal, onProgress() {} };

export const task = signal<Task | undefined>(undefined);

/** Cancels the running task for this one. Gives nothing if it fails or is cancelled in turn. */
export async function runTask<Result>(
  info: TaskInfo,
  job: (progress: Progress) => Promise<Result>,
): Promise<Result | undefined> {
  task.peek()?.cancel();
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  const isCurrent = (): boolean => task.peek()?.cancel === cancel;
  const onProgress = (done: number): void => {
    if (isCurrent()) task.value = { ...info, done, cancel };
  };

  task.value = { ...info, cancel };
  try {
    return await job({ signal: controller.signal, onProgress });
  } catch (error) {
    report(info.failure, error);
    return undefined;
  } finally {
    if (isCurrent()) task.value = undefined;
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
