// Turns what goes wrong into notices.

import { signal } from '@preact/signals';
import { PatchError } from 'texpatch';
import { dismissTopic, notify } from './notices.ts';

/** How often memory has run out. Each time, the open work may have lost its last edit. */
export const outOfMemoryCount = signal(0);

/** An array that cannot be allocated throws a RangeError. From a worker, it keeps only its name. */
export const isOutOfMemory = (error: unknown): boolean =>
  (error instanceof PatchError && error.code === 'out-of-memory') ||
  (error instanceof Error && error.name === 'RangeError' && /alloc/i.test(error.message));

export const isLoss = (error: unknown): boolean =>
  error instanceof PatchError && error.code === 'device-lost';

export function reportOutOfMemory(failure: string): void {
  const detail = `${failure}. Your earlier work is kept. Close other tabs, or use a smaller texture.`;
  notify({ tone: 'error', title: 'Not enough memory', detail });
  outOfMemoryCount.value = outOfMemoryCount.peek() + 1;
}

/** `title` says what failed. A cancellation is no fault, and a lost device has a message of its own. */
export function report(title: string, thrown: unknown, topic = title): void {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  if (error.name === 'AbortError' || isLoss(error)) return;
  if (isOutOfMemory(error)) reportOutOfMemory(title);
  else notify({ tone: 'error', title, detail: error.message, topic });
}

/** Runs `work`, and reports what it throws or rejects with. */
export async function attempt(title: string, work: () => unknown): Promise<void> {
  try {
    await work();
    if (title !== EDIT_FAILED) dismissTopic(title);
  } catch (error) {
    report(title, error);
  }
}

/**
 * The title for a failed edit. GPU errors arrive late, so any later call on the patcher may throw
 * one.
 */
export const EDIT_FAILED = 'That edit could not be made';

/** Apart from running out of memory, a read fails only once its surface is destroyed, which needs no notice. */
export function afterFailedRead(error: unknown): undefined {
  if (isOutOfMemory(error)) reportOutOfMemory(EDIT_FAILED);
}
