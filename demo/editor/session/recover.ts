// Rebuilds the open work after the device is lost, the GPU runs out of memory, or an old editor has added to its room.

import { rerunOnChange } from '../common/rerun.ts';
import { build } from '../document/build.ts';
import { work } from '../document/work.ts';
import { outOfMemoryCount } from '../feedback/faults.ts';
import { notify } from '../feedback/notices.ts';
import { NO_PROGRESS, tasks } from '../feedback/tasks.ts';
import * as pen from '../tools/pen.ts';
import { connect } from './device.ts';
import { install } from './replace.ts';
import { retryUntilDone } from './retry.ts';
import { room } from './state.ts';

/** From the backup that autosave keeps, so it works even where storage does not. */
async function rebuild(cause: string): Promise<void> {
  const [ended, shared] = [work.value, room.value];
  if (!ended) return;
  for (const { cancel } of tasks.value) cancel();
  install({ room: shared });
  const snapshot = { ...(shared?.start ?? ended.snapshot), unexported: ended.unexported.value };
  const next = await retryUntilDone(`${cause}, but your work is kept`, async () =>
    build(await connect(afterLoss), snapshot, NO_PROGRESS, { share: shared }),
  );
  install({ work: next, room: shared });
  const detail = 'Your work is back as it was last autosaved, without its undo steps.';
  notify({ tone: 'warning', title: cause, detail });
}

export const afterLoss = (): Promise<void> => rebuild('The graphics device was lost');

/**
 * Running out of memory rolls the texture back to its last good submit. If the patcher is destroyed
 * too, this rebuilds.
 */
function watchOutOfMemory(): void {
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

export function watchForRebuilds(): void {
  watchOutOfMemory();
  rerunOnChange(
    () => [room.value?.oldEdits.value || undefined],
    async () => {
      if (room.value?.oldEdits.value) await rebuild('An older editor has painted in this room');
    },
  );
}
