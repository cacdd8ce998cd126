// Starts, joins and leaves a room. Each builds the work anew, since its histories change.

import { effect } from '@preact/signals';
import { build } from '../document/build.ts';
import type { Snapshot } from '../document/snapshot.ts';
import { work } from '../document/work.ts';
import { report } from '../feedback/faults.ts';
import { ask } from '../feedback/questions.ts';
import { type Progress, runTask } from '../feedback/tasks.ts';
import { type Address, addressInLocation, linkTo } from '../share/link.ts';
import { ownName } from '../share/peer.ts';
import type { Room } from '../share/room.ts';
import * as pen from '../tools/pen.ts';
import { install, type Opened, replace } from './replace.ts';
import { room } from './state.ts';

/** Gives work in a room, once `fill` has given the room its start. */
async function enter(
  device: GPUDevice,
  address: Address,
  progress: Progress,
  fill: (entered: Room) => Promise<void> = (it) => it.receive(progress),
): Promise<Opened> {
  const entered = new (await import('../share/room.ts')).Room(address);
  try {
    await fill(entered);
    return {
      work: await build(device, entered.start, progress, { share: entered }),
      room: entered,
    };
  } catch (error) {
    entered.leave();
    throw error;
  }
}

/** Takes a saved document back to its room. Gives nothing if neither this browser nor the relay has that. */
export async function rejoin(
  device: GPUDevice,
  address: Address,
  { basis, unexported }: Snapshot,
  progress: Progress,
): Promise<Opened | undefined> {
  try {
    const opened = await enter(device, address, progress, (it) => it.receive(progress, false));
    opened.work.unexported.value ||= unexported;
    return opened;
  } catch (error) {
    report(`${basis.name} opens without its room`, error);
    return undefined;
  }
}

export async function startSharing(relay: string): Promise<void> {
  const current = work.value;
  if (!current) return;
  pen.settle();
  const failure = 'The document could not be shared';
  const info = { kind: 'open', label: 'Starting to share', failure, locks: true } as const;
  const entered = await runTask(info, async (progress) => {
    await current.backup.refresh(progress);
    const address = { relay, id: crypto.randomUUID() };
    return enter(current.patcher.device, address, progress, (it) =>
      it.offer(current.snapshot, progress),
    );
  });
  if (entered) install(entered);
}

export async function stopSharing(): Promise<void> {
  const current = work.value;
  if (!current) return;
  pen.settle();
  const sure =
    room.value?.delivered.value ||
    (await ask({
      title: 'Leave before your edits are delivered?',
      detail: 'You keep them. The others get them only if you open the link again in this browser.',
      choices: [{ label: 'Leave', value: true, tone: 'danger' }],
    }));
  if (!sure) return;
  const info = {
    kind: 'open',
    label: 'Leaving',
    failure: 'Sharing could not be stopped',
    locks: true,
  } as const;
  const alone = await runTask(info, async (progress) => {
    await current.refreshUndoStatus().catch(() => {});
    await current.backup.refresh(progress);
    return build(current.patcher.device, current.snapshot, progress);
  });
  const left = room.value;
  if (!alone) return;
  install({ work: alone });
  left?.forget();
}

async function joinLinked(): Promise<void> {
  const [address, current] = [addressInLocation(), work.value];
  if (!address || !current || address.id === room.value?.address.id) return;
  const failure = 'The shared document could not be joined';
  const info = { kind: 'open', label: 'Getting the shared document', failure } as const;
  await replace(
    await runTask(info, (progress) => enter(current.patcher.device, address, progress)),
  );
}

function showLink(): void {
  const address = room.value?.address;
  history.replaceState(null, '', address ? linkTo(address) : location.pathname + location.search);
}

/** Joins the room of the page's link, now and whenever that changes. A link that fails stays, for a reload. */
export async function followLink(): Promise<void> {
  effect(() => room.value?.presence.setName(ownName.value));
  effect(() => room.value?.presence.setCursor(pen.cursor.value));
  addEventListener('hashchange', joinLinked);
  await joinLinked();
  let shown = room.peek();
  if (shown) showLink();
  room.subscribe((now) => {
    if (now !== shown) showLink();
    shown = now;
  });
}
