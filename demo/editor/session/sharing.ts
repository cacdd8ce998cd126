// Starts, joins and leaves a room. Each builds the work anew, since its `EditTarget` changes.

import { effect } from '@preact/signals';
import { build } from '../document/build.ts';
import { type Work, work } from '../document/work.ts';
import { type Progress, runTask } from '../feedback/tasks.ts';
import { type Address, addressInLocation, linkTo } from '../share/link.ts';
import type { Room } from '../share/room.ts';
import * as pen from '../tools/pen.ts';
import { install, replace, room } from './replace.ts';

/** In the tab's session storage: the room that had all of this tab's edits when it was last seen. */
const DELIVERED = 'texpatch-delivered';

/** Gives work in a room, once `fill` has given the room its texture. */
async function enter(
  { patcher }: Work,
  address: Address,
  progress: Progress,
  fill: (entered: Room) => Promise<void>,
): Promise<[Work, Room]> {
  const entered = new (await import('../share/room.ts')).Room(address);
  try {
    await fill(entered);
    const share = entered.editTargetFor;
    return [await build(patcher.device, entered.start, progress, { share }), entered];
  } catch (error) {
    entered.leave();
    throw error;
  }
}

export async function startSharing(relay: string): Promise<void> {
  const current = work.value;
  if (!current) return;
  pen.release();
  const info = { label: 'Starting to share', failure: 'The texture could not be shared' };
  const entered = await runTask({ ...info, replaces: true }, async (progress) => {
    await current.backup.refresh(progress);
    const address = { relay, id: crypto.randomUUID() };
    return enter(current, address, progress, (it) => it.offer(current.snapshot, progress));
  });
  if (entered) install(...entered);
}

export async function stopSharing(): Promise<void> {
  const current = work.value;
  if (!current) return;
  pen.release();
  const info = { label: 'Leaving', failure: 'Sharing could not be stopped', replaces: true };
  const alone = await runTask(info, async (progress) => {
    await current.refreshUndoStatus();
    await current.backup.refresh(progress);
    return build(current.patcher.device, current.snapshot, progress);
  });
  if (alone) install(alone);
}

async function join(address: Address): Promise<void> {
  const current = work.value;
  if (!current || address.id === room.value?.address.id) return;
  const info = {
    label: 'Waiting for the shared texture',
    failure: 'The shared texture could not be joined',
  };
  const entered = await runTask(info, (progress) =>
    enter(current, address, progress, (it) => it.receive(progress)),
  );
  if (!entered) return;
  // After a reload, the restored work holds nothing that the room lacks.
  const known = sessionStorage.getItem(DELIVERED) === address.id && current.revision.value === 0;
  if (known) install(...entered);
  else if (!(await replace(...entered))) entered[1].leave();
}

/** Joins the room of the page's link, now and whenever that changes, and keeps the link current. */
export async function followLink(): Promise<void> {
  const joinLinked = async (): Promise<void> => {
    const address = addressInLocation();
    if (address) await join(address);
  };
  addEventListener('hashchange', joinLinked);
  await joinLinked();
  effect(() => {
    const { address, connected } = room.value ?? {};
    history.replaceState(null, '', address ? linkTo(address) : location.pathname + location.search);
    sessionStorage.setItem(DELIVERED, address && connected?.value ? address.id : '');
  });
}
