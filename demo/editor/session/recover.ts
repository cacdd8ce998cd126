// Rebuilds the open work after the device is lost or the GPU runs out of memory.

import { rerunOnChange } from '../common/rerun.ts';
import { build } from '../document/build.ts';
import { work } from '../document/work.ts';
import { outOfMemoryCount } from '../feedback/faults.ts';
import { notify } from '../feedback/notices.ts';
import { NO_PROGRESS, task } from '../feedback/tasks.ts';
import * as pen from '../tools/pen.ts';
import { connect } from './device.ts';
import { install, room } from './replace.ts';
import { retryUntilDone } from './retry.ts';

/** From the backup that autosave keeps, so it works even where storage does not. */
async function rebuild(cause: string): Promise<void> {
  const [ended, shared] = [work.value, room.value];
  if (!ended) return;
  task.value?.cancel();
  install(undefined, shared);
  const snapshot = { ...(shared?.start ?? ended.snapshot), unexported: ended.unexported.value };
  const next = await retryUntilDone(`${cause}, but your work is kept`, async () =>
    build(await connect(afterLoss), snapshot, NO_PROGRESS, { share: shared?.editTargetFor }),
  );
  install(next, shared);
  const detail = 'Your work is back as it was last autosaved, without its undo steps.';
  notify({ tone: 'warning', title: cause, detail });
}

export const afterLoss = (): Promise<void> => rebuild('The graphics device was lost');

/**
 * Running out of memory rolls the texture back to its last good submit. If the patcher is destroyed
 * too, this rebuilds.
 */
export function watchOutOfMemory(): void {
  rerunOnChange(
    () => [outOfMemoryCount.value || undefined],
    async () => {
      const current = work.value;
      if (!current) return;
      pen.cancel();
      try {
        await current.refreshUndoStatus();
        current.displayRevision.value++;
      } catch {
        await rebuild('The GPU ran out of memory');
      }
    },
  );
}
