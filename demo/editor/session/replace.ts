// Swaps the open work for other work.

import { batch } from '@preact/signals';
import { when } from '../common/rerun.ts';
import { type Basis, isUntouched } from '../document/snapshot.ts';
import { type Work, work } from '../document/work.ts';
import { exportWork } from '../export/export.ts';
import { resetExport } from '../export/settings.ts';
import { hint } from '../feedback/notices.ts';
import { ask, type Choice } from '../feedback/questions.ts';
import { tasks } from '../feedback/tasks.ts';
import type { Room } from '../share/room.ts';
import { saveState } from '../storage/autosave.ts';
import { SaveRecord } from '../storage/record.ts';
import { cloneSource } from '../tools/brushes.ts';
import * as pen from '../tools/pen.ts';
import { selection } from '../tools/selection.ts';
import { stamp } from '../tools/settings.ts';
import { placed } from '../tools/stamp.ts';
import { fitAll } from '../view/camera.ts';
import { showFlat, showModel, shownMap } from '../view/settings.ts';
import { device } from './device.ts';
import { record, room } from './state.ts';

/** Work, with the room that it is shared in, and its record if it has one already. */
export interface Opened {
  readonly work: Work;
  readonly room?: Room | undefined;
  readonly record?: SaveRecord | undefined;
}

/** The basis last installed. A rebuild of the same basis keeps the camera and the export settings. */
let shown: Basis | undefined;

/** Destroys the open work and opens `next`. It leaves the room, unless `next` is in it. */
export function install(next: Partial<Opened>): void {
  pen.cancel();
  const [old, oldRoom, oldRecord] = [work.value, room.value, record.value];
  batch(() => {
    work.value = next.work;
    room.value = next.room;
    record.value = next.record ?? oldRecord;
    record.value?.own();
    selection.value = placed.value = undefined;
    pen.hover(undefined);
    if (!next.work || next.work.basis === shown) return;
    const isModel = Boolean(next.work.model);
    // What suits a model differs from what suits an image, but a choice stands from one of a kind to the next.
    if (isModel !== Boolean(shown?.model)) stamp.handles.value = showModel.value = isModel;
    shown = next.work.basis;
    showFlat.value ||= !isModel;
    shownMap.value = 'material';
    cloneSource.value = undefined;
    resetExport(next.work);
    fitAll();
  });
  old?.destroy();
  if (oldRoom !== next.room) oldRoom?.leave();
  if (oldRecord !== record.value) oldRecord?.release();
}

/** What is to become of the open work's save. Nothing if the user would go on with that work. */
async function askFate(): Promise<'keep' | 'discard' | undefined> {
  await when(
    () => saveState.value !== 'saving' && !tasks.value.some(({ kind }) => kind === 'export'),
  );
  const current = work.value;
  if (!current?.unexported.value)
    return current && isUntouched(current.snapshot) && !room.value ? 'discard' : 'keep';
  const keep: Choice<'keep'>[] =
    saveState.value === 'saved' ? [{ label: 'Keep for later', value: 'keep' }] : [];
  const leaving = room.value ? ' You will leave the room that it is shared in.' : '';
  const answer = await ask<'keep' | 'discard' | 'export'>({
    title: 'Replace your work?',
    detail: `${current.basis.name} has changes that you have not exported. Discarding them deletes the document, with its layers, from this browser.${leaving}`,
    choices: [
      { label: 'Discard changes', value: 'discard', tone: 'danger' },
      ...keep,
      { label: 'Export first', value: 'export', tone: 'primary' },
    ],
  });
  // It can be painted on during an export, and an export may be lossy. Then there is reason to ask again.
  if (answer === 'export') return (await exportWork()) ? askFate() : undefined;
  return answer;
}

/** Installs `next` if the user agrees to leave the open work, and destroys it otherwise. */
export async function replace(next: Opened | undefined): Promise<void> {
  if (!next) return;
  pen.settle();
  const fate = await askFate();
  if (!fate || next.work.patcher.device !== device.value) {
    next.work.destroy();
    next.room?.leave();
    next.record?.release();
    return;
  }
  const [old, left] = [record.value, room.value];
  const name = work.value?.basis.name;
  install({ ...next, record: next.record ?? (await SaveRecord.fresh()) });
  if (left) hint(`You have left the room of ${name}`, 'Its link brings you back.');
  if (fate === 'keep') return;
  left?.forget();
  // If storage cannot be used at all, the next autosave says why.
  await old?.clear().catch(() => {});
}
