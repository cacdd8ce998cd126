// Gets work on screen: when the page loads, and again after a lost device.

import { signal } from '@preact/signals';
import { sampleSnapshot } from '../art/art.ts';
import { build } from '../document/build.ts';
import type { Snapshot } from '../document/snapshot.ts';
import { type Work, work } from '../document/work.ts';
import { notify } from '../feedback/notices.ts';
import { runTask, task, UNWATCHED } from '../feedback/tasks.ts';
import { startAutosave } from '../storage/autosave.ts';
import { Slot } from '../storage/slot.ts';
import { connect } from './device.ts';
import { findSave } from './recall.ts';
import { install, room } from './replace.ts';
import { loadStamps } from './stamps.ts';

/** Why there is no work to show, if that is not just a matter of time. */
export const outage = signal<{ title: string; detail: string; retry(): void } | undefined>(
  undefined,
);

/** Runs `bring` until it succeeds, each time that the user asks for another try. */
async function persist<Result>(title: string, bring: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await bring();
    } catch (error) {
      await new Promise<void>((retry) => {
        outage.value = { title, detail: (error as Error).message, retry };
      });
      outage.value = undefined;
    }
  }
}

async function recover(): Promise<void> {
  const lost = work.value;
  if (!lost) return;
  task.value?.cancel();
  install(undefined, room.value);
  const next = await persist('The graphics device was lost, but your work is kept', async () => {
    const shared = room.value;
    const snapshot = { ...(shared?.start ?? lost.snapshot), unexported: lost.unexported.value };
    return build(await connect(recover), snapshot, UNWATCHED, { share: shared?.ledgerFor });
  });
  install(next, room.value);
  notify({
    tone: 'warning',
    title: 'The graphics device was lost',
    detail: 'Your work is back as it was last autosaved, without its undo steps.',
  });
}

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
  const device = await persist(title, () => connect(recover));
  const found = await findSave();
  const restored = found && (await reopen(device, found.slot, found.snapshot));
  const slot = found && restored ? found.slot : await Slot.fresh();
  const sample = async (): Promise<Work> =>
    build(await connect(recover), await sampleSnapshot(), UNWATCHED);
  const first = restored ?? (await persist(title, sample));
  await stamps;
  slot.own();
  install(first);
  startAutosave(slot);
}
