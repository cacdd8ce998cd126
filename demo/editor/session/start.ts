// Gets work on screen when the page loads.

import { sampleSnapshot } from '../art/art.ts';
import { build } from '../document/build.ts';
import type { Snapshot } from '../document/snapshot.ts';
import type { Work } from '../document/work.ts';
import { notify } from '../feedback/notices.ts';
import { runTask, UNWATCHED } from '../feedback/tasks.ts';
import { startAutosave } from '../storage/autosave.ts';
import { Slot } from '../storage/slot.ts';
import { connect } from './device.ts';
import { persist } from './outage.ts';
import { findSave } from './recall.ts';
import { afterLoss, watchShortages } from './recover.ts';
import { install } from './replace.ts';
import { loadStamps } from './stamps.ts';

/** A save that cannot be opened now is kept, for another try at the next start. */
async function reopen(device: GPUDevice, slot: Slot, saved: Snapshot): Promise<Work | undefined> {
  const { name } = saved.basis;
  const brief = { label: `Restoring ${name}`, failure: `${name} could not be restored` };
  const restored = await runTask(brief, (progress) => build(device, saved, progress));
  if (restored) {
    if (saved.unexported) notify({ tone: 'hint', title: `Restored ${name} from its autosave` });
    return restored;
  }
  notify({
    tone: 'warning',
    title: `The autosave of ${name} is kept`,
    detail: 'A new tab will try to restore it again, once this one is closed.',
    actions: [{ label: 'Delete it', run: () => slot.clear() }],
  });
  return undefined;
}

export async function start(): Promise<void> {
  const title = 'The editor cannot start';
  const stamps = persist(title, loadStamps);
  const device = await persist(title, () => connect(afterLoss));
  const found = await findSave();
  const restored = found && (await reopen(device, found.slot, found.snapshot));
  const slot = found && restored ? found.slot : await Slot.fresh();
  const sample = async (): Promise<Work> =>
    build(await connect(afterLoss), await sampleSnapshot(), UNWATCHED);
  const first = restored ?? (await persist(title, sample));
  await stamps;
  slot.own();
  install(first);
  startAutosave(slot);
  watchShortages();
}
