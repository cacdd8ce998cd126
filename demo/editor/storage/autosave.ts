import { computed, type ReadonlySignal, signal } from '@preact/signals';
import { catchUp } from '../common/catch-up.ts';
import { type Work, work } from '../document/work.ts';
import { EDIT_FAILED, isLoss, isShortage, reportShortage } from '../feedback/faults.ts';
import { dismiss, notify } from '../feedback/notices.ts';
import { pressed } from '../tools/pen.ts';
import { causeOf } from './database.ts';
import type { Slot } from './slot.ts';

const FAILURE = 'Your work is not being saved';

const failed = signal(false);
const retries = signal(0);
const behind = signal<ReadonlySignal<boolean> | undefined>(undefined);

export const saveState = computed(() => {
  if (behind.value?.value !== false) return 'saving';
  return failed.value ? 'failed' : 'saved';
});

/** A sample that nobody has touched is not worth coming back to, ahead of another tab's work. */
function store(slot: Slot, { snapshot }: Work): Promise<void> {
  const untouched = snapshot.basis.origin.kind === 'bytes' && snapshot.tiles.length === 0;
  return untouched ? slot.clear() : slot.write(snapshot);
}

async function save(slot: Slot, current: Work): Promise<void> {
  try {
    // The first call after a shortage throws, and the next works.
    await current.backup.refresh().catch((error) => {
      if (!isShortage(error)) throw error;
      reportShortage(EDIT_FAILED);
      return current.backup.refresh();
    });
    await store(slot, current);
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
export function startAutosave(slot: Slot): void {
  behind.value = catchUp(
    () => [work.value, work.value?.revision.value, work.value?.unexported.value, retries.value],
    async () => work.value && save(slot, work.value),
    pressed,
  );
  addEventListener('beforeunload', (event) => {
    if (saveState.value !== 'saved' && work.value?.unexported.value) event.preventDefault();
  });
}
