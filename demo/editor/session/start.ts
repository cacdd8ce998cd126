// Gets work on screen when the page loads.

import { sampleSnapshot } from '../art/art.ts';
import { build } from '../document/build.ts';
import type { Snapshot } from '../document/snapshot.ts';
import type { Work } from '../document/work.ts';
import { notify } from '../feedback/notices.ts';
import { NO_PROGRESS, runTask } from '../feedback/tasks.ts';
import { startAutosave } from '../storage/autosave.ts';
import { SaveRecord } from '../storage/record.ts';
import { connect } from './device.ts';
import { findSave } from './find-save.ts';
import { afterLoss, watchOutOfMemory } from './recover.ts';
import { install } from './replace.ts';
import { retryUntilDone } from './retry.ts';
import { loadStamps } from './stamps.ts';

/** A save that cannot be opened now is kept, for another try at the next start. */
async function reopen(
  device: GPUDevice,
  record: SaveRecord,
  saved: Snapshot,
): Promise<Work | undefined> {
  const { name } = saved.basis;
  const info = { label: `Restoring ${name}`, failure: `${name} could not be restored` };
  const restored = await runTask(info, (progress) => build(device, saved, progress));
  if (restored) {
    if (saved.unexported) notify({ tone: 'hint', title: `Restored ${name} from its autosave` });
    return restored;
  }
  notify({
    tone: 'warning',
    title: `The autosave of ${name} is kept`,
    detail: 'A new tab will try to restore it again, once this one is closed.',
    actions: [{ label: 'Delete it', run: () => record.clear() }],
  });
  return undefined;
}

export async function start(): Promise<void> {
  const title = 'The editor cannot start';
  const stamps = retryUntilDone(title, loadStamps);
  const device = await retryUntilDone(title, () => connect(afterLoss));
  const found = await findSave();
  const restored = found && (await reopen(device, found.record, found.snapshot));
  const record = found && restored ? found.record : await SaveRecord.fresh();
  const sample = async (): Promise<Work> =>
    build(await connect(afterLoss), await sampleSnapshot(), NO_PROGRESS);
  const first = restored ?? (await retryUntilDone(title, sample));
  await stamps;
  record.own();
  install(first);
  startAutosave(record);
  watchOutOfMemory();
}
