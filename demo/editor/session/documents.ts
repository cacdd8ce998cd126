// The documents that this browser has saved.

import { build } from '../document/build.ts';
import { work } from '../document/work.ts';
import { attempt } from '../feedback/faults.ts';
import { hint } from '../feedback/notices.ts';
import { runTask } from '../feedback/tasks.ts';
import { databaseOf } from '../share/link.ts';
import type { Head } from '../storage/database.ts';
import { type Save, SaveRecord } from '../storage/record.ts';
import { type Opened, replace } from './replace.ts';
import { rejoin } from './sharing.ts';

const inOtherTab = (name: string, detail: string): void =>
  hint(`${name} is open in another tab`, detail);

/** Claims the save that this tab should go on with: its own, or else the newest that no tab has. */
export async function findSave(): Promise<Save | undefined> {
  // If storage cannot be used at all, the first autosave says why.
  const heads = await SaveRecord.list().catch(() => []);
  for (const { id } of heads) {
    const save = await (await SaveRecord.claim(id))?.read().catch(() => undefined);
    if (save) return save;
  }
  if (heads.length > 0)
    inOtherTab(heads[0].name, 'This tab starts afresh, with an autosave of its own.');
  return undefined;
}

/** One that was shared goes back to its room. If that cannot be had, it opens as it was last saved. */
export function reopen(
  device: GPUDevice,
  { record, snapshot, room }: Save,
): Promise<Opened | undefined> {
  const { name } = snapshot.basis;
  const info = {
    kind: 'open',
    label: `Restoring ${name}`,
    failure: `${name} could not be restored`,
  } as const;
  return runTask(info, async (progress) => {
    const shared = room && (await rejoin(device, room, snapshot, progress));
    return { ...(shared ?? { work: await build(device, snapshot, progress) }), record };
  });
}

export const openSaved = ({ id, name }: Head): Promise<void> =>
  attempt(`${name} could not be restored`, async () => {
    const record = await SaveRecord.claim(id);
    if (!record) return inOtherTab(name, 'Close it there first.');
    const save = await record.read();
    const opened = save && work.value && (await reopen(work.value.patcher.device, save));
    if (opened) await replace(opened);
    else record.release();
  });

export const deleteSaved = ({ id, name, room }: Head): Promise<void> =>
  attempt(`${name} could not be deleted`, async () => {
    const record = await SaveRecord.claim(id);
    if (!record) return inOtherTab(name, 'Close it there first.');
    await record.clear().finally(record.release);
    if (room) indexedDB.deleteDatabase(databaseOf(room));
  });
