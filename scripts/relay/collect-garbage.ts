// V8 collects when a program allocates. An idle relay does not, and would hold an unloaded room.

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** Rooms that are unloaded within this time share one collection. */
const DELAY_MS = 1000;

setFlagsFromString('--expose-gc');
const collect: () => void = runInNewContext('gc');
let scheduled = false;

export function collectGarbageSoon(): void {
  if (scheduled) return;
  scheduled = true;
  setTimeout(() => {
    scheduled = false;
    collect();
  }, DELAY_MS).unref();
}
