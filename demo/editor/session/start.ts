// Gets work on screen when the page loads.

import { sampleSnapshot } from '../art/art.ts';
import { build } from '../document/build.ts';
import { notify } from '../feedback/notices.ts';
import { NO_PROGRESS } from '../feedback/tasks.ts';
import { startAutosave } from '../storage/autosave.ts';
import { SaveRecord } from '../storage/record.ts';
import { connect } from './device.ts';
import { findSave, reopen } from './documents.ts';
import { afterLoss, watchForRebuilds } from './recover.ts';
import { install, type Opened } from './replace.ts';
import { retryUntilDone } from './retry.ts';
import { loadStamps } from './stamps.ts';

/** A save that cannot be opened now is kept, for another try. */
async function restore(device: GPUDevice): Promise<Opened | undefined> {
  const save = await findSave();
  if (!save) return undefined;
  const { basis, unexported } = save.snapshot;
  const restored = await reopen(device, save);
  if (!restored) {
    save.record.release();
    const detail = 'You can try it again, or delete it, under Documents.';
    notify({ tone: 'warning', title: `The autosave of ${basis.name} is kept`, detail });
  } else if (unexported) {
    notify({ tone: 'hint', title: `Restored ${basis.name} from its autosave` });
  }
  return restored;
}

export async function start(): Promise<void> {
  const title = 'The editor cannot start';
  const stamps = retryUntilDone(title, loadStamps);
  const device = await retryUntilDone(title, () => connect(afterLoss));
  const sample = async (): Promise<Opened> => ({
    work: await build(await connect(afterLoss), await sampleSnapshot(), NO_PROGRESS),
    record: await SaveRecord.fresh(),
  });
  const first = (await restore(device)) ?? (await retryUntilDone(title, sample));
  await stamps;
  install(first);
  startAutosave();
  watchForRebuilds();
}
