import type { Snapshot } from '../document/snapshot.ts';
import { notify } from '../feedback/notices.ts';
import { SaveRecord } from '../storage/record.ts';

interface Save {
  readonly record: SaveRecord;
  readonly snapshot: Snapshot;
}

function offer(name: string): void {
  notify({
    tone: 'warning',
    title: `${name} has an autosave too`,
    detail: 'It is from a tab that was closed, and has changes that were never exported.',
    actions: [
      { label: 'Restore in a new tab', run: () => open(location.pathname, '', 'noopener') },
    ],
  });
}

/**
 * Claims the save that this tab should go on with. Of the others that no tab has, those with
 * unexported changes are offered, and the rest are deleted.
 */
export async function findSave(): Promise<Save | undefined> {
  let found: Save | undefined;
  let taken: string | undefined;
  // If storage cannot be used at all, the first autosave says why.
  for (const { id, name, unexported } of await SaveRecord.list().catch(() => [])) {
    const record = await SaveRecord.claim(id);
    if (!record) {
      taken ??= name;
    } else if (found) {
      if (unexported) offer(name);
      else await record.clear().catch(() => {});
      record.release();
    } else {
      const snapshot = await record.read().catch(() => undefined);
      found = snapshot && { record, snapshot };
    }
  }
  if (taken && !found) {
    const detail = 'This tab starts afresh, with an autosave of its own.';
    notify({ tone: 'hint', title: `${taken} is open in another tab`, detail });
  }
  return found;
}
