// Undo, redo and revert.

import { type Work, work } from '../document/work.ts';
import { attempt } from '../feedback/faults.ts';
import * as pen from '../tools/pen.ts';

function command(failure: string, run: (current: Work) => unknown): () => Promise<void> {
  return () =>
    attempt(failure, async () => {
      const current = work.value;
      if (!current || !pen.ready.value) return;
      pen.rest();
      await run(current);
      await current.refreshUndoStatus();
    });
}

export const undo = command('Undo failed', ({ editTarget }) => editTarget.undo());
export const redo = command('Redo failed', ({ editTarget }) => editTarget.redo());
export const revert = command('Revert failed', (current) => current.step((it) => it.revert()));
