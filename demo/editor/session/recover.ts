// Brings the work back when the GPU has failed it.

import { catchUp } from '../common/catch-up.ts';
import { build } from '../document/build.ts';
import { work } from '../document/work.ts';
import { shortages } from '../feedback/faults.ts';
import { notify } from '../feedback/notices.ts';
import { task, UNWATCHED } from '../feedback/tasks.ts';
import * as pen from '../tools/pen.ts';
import { connect } from './device.ts';
import { persist } from './outage.ts';
import { install, room } from './replace.ts';

/** From the backup that autosave keeps, so it works even where storage does not. */
async function rebuild(cause: string): Promise<void> {
  const [ended, shared] = [work.value, room.value];
  if (!ended) return;
  task.value?.cancel();
  install(undefined, shared);
  const snapshot = { ...(shared?.start ?? ended.snapshot), unexported: ended.unexported.value };
  const next = await persist(`${cause}, but your work is kept`, async () =>
    build(await connect(afterLoss), snapshot, UNWATCHED, { share: shared?.ledgerFor }),
  );
  install(next, shared);
  const detail = 'Your work is back as it was last autosaved, without its undo steps.';
  notify({ tone: 'warning', title: cause, detail });
}

export const afterLoss = (): Promise<void> => rebuild('The graphics device was lost');

/** A shortage takes the texture back to its last good submit, or rarely ends its patcher. */
export function watchShortages(): void {
  catchUp(
    () => [shortages.value || undefined],
    async () => {
      const current = work.value;
      if (!current) return;
      pen.cancel();
      try {
        await current.recount();
        current.look.value++;
      } catch {
        await rebuild('The GPU ran out of memory');
      }
    },
  );
}
