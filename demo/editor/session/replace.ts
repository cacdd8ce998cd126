// Swaps the open work for other work.

import { batch, signal } from '@preact/signals';
import type { Basis } from '../document/snapshot.ts';
import { type Work, work } from '../document/work.ts';
import { ask } from '../feedback/questions.ts';
import type { Room } from '../share/room.ts';
import { cloneSource } from '../tools/brushes.ts';
import * as pen from '../tools/pen.ts';
import { fitAll } from '../view/camera.ts';
import { showModel } from '../view/settings.ts';
import { device } from './device.ts';
import { exportBits, exportPng } from './export.ts';

/** Where the open work is shared, if it is. */
export const room = signal<Room | undefined>(undefined);

/** The basis last installed. A rebuild of the same basis keeps the camera and the export settings. */
let shown: Basis | undefined;

/** Destroys the open work and opens `next`. It leaves the room, unless that is `nextRoom`. */
export function install(next: Work | undefined, nextRoom?: Room): void {
  pen.cancel();
  const [old, oldRoom] = [work.value, room.value];
  batch(() => {
    work.value = next;
    room.value = nextRoom;
    if (!next || next.basis === shown) return;
    shown = next.basis;
    exportBits.value = next.depth === '8-bit' ? 8 : 16;
    cloneSource.value = undefined;
    if (next.basis.model) showModel.value = true;
    fitAll();
  });
  old?.destroy();
  if (oldRoom !== nextRoom) oldRoom?.leave();
}

async function mayDiscard(): Promise<boolean> {
  const current = work.value;
  if (!current?.unexported.value) return true;
  const answer = await ask({
    title: 'Replace your work?',
    detail: `${current.basis.name} has changes that you have not exported.`,
    choices: [
      { label: 'Discard changes', value: 'discard', tone: 'danger' },
      { label: 'Export first', value: 'export', tone: 'primary' },
    ],
  });
  // The texture can be painted on during an export, and then there is reason to ask again.
  return answer === 'discard' || (answer === 'export' && (await exportPng()) && mayDiscard());
}

/** Installs `next` if the user agrees to discard the open work, and destroys it otherwise. */
export async function replace(next: Work | undefined, nextRoom?: Room): Promise<boolean> {
  const agreed = !!next && (await mayDiscard()) && next.patcher.device === device.value;
  if (agreed) install(next, nextRoom);
  else next?.destroy();
  return agreed;
}
