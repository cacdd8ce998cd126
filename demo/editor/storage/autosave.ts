import { computed, type ReadonlySignal, signal } from '@preact/signals';
import { rerunOnChange } from '../common/rerun.ts';
import { isUntouched } from '../document/snapshot.ts';
import { type Work, work } from '../document/work.ts';
import { EDIT_FAILED, isLoss, isOutOfMemory, reportOutOfMemory } from '../feedback/faults.ts';
import { dismiss, notify } from '../feedback/notices.ts';
import { keepStamps } from '../session/stamps.ts';
import { record, room } from '../session/state.ts';
import type { Room } from '../share/room.ts';
import { pressed } from '../tools/pen.ts';
import { causeOf, wipes, wiping } from './database.ts';
import type { SaveRecord } from './record.ts';

const FAILURE = 'Your work is not being saved';

const failed = signal(false);
const retries = signal(0);
const behind = signal<ReadonlySignal<boolean> | undefined>(undefined);

export const saveState = computed(() => {
  if (wiping.value || behind.value?.value !== false) return 'saving';
  return failed.value ? 'failed' : 'saved';
});

/** An unedited sample is not saved, so that a later start restores another tab's real work instead. */
async function store({ snapshot, steps }: Work, record: SaveRecord, shared?: Room): Promise<void> {
  if (!shared && snapshot.basis.origin?.kind === 'bytes' && isUntouched(snapshot))
    return record.clear();
  await record.write(snapshot, shared?.address);
  if (snapshot.unexported) askToPersist();
  if (!shared) return;
  // A held peer has no unsent commits either.
  await steps.settled().catch(() => {});
  await shared.stored();
}

let asked = false;

/** Otherwise the browser may evict the saves when the disk runs low. */
function askToPersist(): void {
  if (!asked) navigator.storage.persist();
  asked = true;
}

async function save(): Promise<void> {
  await keepStamps();
  const [current, own, shared] = [work.value, record.value, room.value];
  if (!current || !own) return;
  try {
    // The first call after the GPU ran out of memory throws, and the next works.
    await current.backup.refresh().catch((error) => {
      if (!isOutOfMemory(error)) throw error;
      reportOutOfMemory(EDIT_FAILED);
      return current.backup.refresh();
    });
    await store(current, own, shared);
    failed.value = false;
    dismiss(FAILURE);
  } catch (error) {
    // Work that has ended is followed by other work, which is saved in turn. A read may hear of a
    // lost device before the editor does, and that ends the work too.
    if (current !== work.value || isLoss(error) || failed.value) return;
    failed.value = true;
    const retry = (): void => {
      failed.value = false;
      retries.value++;
    };
    notify({
      tone: 'warning',
      title: FAILURE,
      detail: `${causeOf(error)} Export your work to keep it.`,
      actions: [{ label: 'Try again', run: retry }],
    });
  }
}

/** Saves after every step, and holds the tab open while there is work that only it has. */
export function startAutosave(): void {
  behind.value = rerunOnChange(
    () => [
      work.value,
      work.value?.revision.value,
      work.value?.unexported.value,
      retries.value,
      wipes.value,
    ],
    save,
    pressed,
  );
  addEventListener('beforeunload', (event) => {
    if (saveState.value !== 'saved' && work.value?.unexported.value) event.preventDefault();
  });
}
