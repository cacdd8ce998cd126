import type { Rect, Size } from '../common/rect.ts';
import { checkInside } from './geometry.ts';
import { callback, type Fields, fields, flag, integer, keys, refuse } from './values.ts';

export const PROGRESS_KEYS = keys('signal', 'onProgress');
const READ = keys('rect', 'level', 'into', 'submit', ...PROGRESS_KEYS);

/** How the caller follows long work, and ends it. */
export interface Progress {
  readonly signal: AbortSignal | undefined;
  readonly onProgress: ((done: number) => void) | undefined;
}

export interface CheckedRead extends Progress {
  readonly rect: Rect;
  readonly level: number;
  /** False if the read waits for the caller's submit. */
  readonly submit: boolean;
  /** The caller's array, which is not checked yet. */
  readonly into: unknown;
}

/** Also throws the signal's reason, if it is aborted already. */
export function checkProgress(options: Fields<'signal' | 'onProgress'>): Progress {
  const { signal, onProgress } = options as Progress;
  if (signal !== undefined && !(signal instanceof AbortSignal)) {
    refuse('signal', signal, 'an AbortSignal');
  }
  signal?.throwIfAborted();
  return { signal, onProgress: callback('onProgress', onProgress) };
}

export function checkRead(value: unknown, levels: readonly Size[]): CheckedRead {
  const options = fields('options', value, READ);
  const { level: wanted = 0, submit = true, into } = options;
  const level = integer('level', wanted, 0, levels.length - 1);
  return {
    level,
    rect: checkInside('rect', options.rect, levels[level]),
    submit: flag('submit', submit),
    into,
    ...checkProgress(options),
  };
}
