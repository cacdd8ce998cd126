// Turns what goes wrong into notices.

import { PatchError } from 'texpatch';
import { notify } from './notices.ts';

/** The GPU had no room for something. */
export class MemoryError extends Error {}

/** An array that cannot be allocated throws a RangeError, of which a worker passes on only the name. */
const isMemoryError = (error: Error): boolean =>
  error instanceof MemoryError || (error.name === 'RangeError' && /alloc/i.test(error.message));

export function reportMemory(detail: string): void {
  const remedy = 'Close other tabs, or use a smaller texture.';
  notify({ tone: 'error', title: 'Not enough memory', detail: `${detail} ${remedy}` });
}

/** `title` says what failed. A cancellation is no fault, and a lost device has a message of its own. */
export function report(title: string, thrown: unknown): void {
  const error = thrown instanceof Error ? thrown : new Error(String(thrown));
  if (error.name === 'AbortError') return;
  if (error instanceof PatchError && error.code === 'device-lost') return;
  if (isMemoryError(error)) reportMemory(`${title}. Your work is unchanged.`);
  else notify({ tone: 'error', title, detail: error.message });
}

/** Runs `work`, and reports what it throws or rejects with. */
export async function attempt(title: string, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    report(title, error);
  }
}
