// Undo, redo and revert.

import type { Material } from '../document/material.ts';
import { idOf, restoreLayers, surfacesIn } from '../document/outline.ts';
import type { LayerData } from '../document/snapshot.ts';
import { type Work, work } from '../document/work.ts';
import { attempt } from '../feedback/faults.ts';
import { ask } from '../feedback/questions.ts';
import * as pen from '../tools/pen.ts';
import { placed } from '../tools/stamp.ts';
import { openBasis } from './open.ts';
import { room } from './state.ts';

/** A command that runs between gestures, and reports its failure. */
export function command(failure: string, run: (current: Work) => unknown): Promise<void> {
  return attempt(failure, async () => {
    const current = work.value;
    if (!current || !pen.ready.value) return;
    pen.settle();
    await run(current);
    await current.refreshUndoStatus();
  });
}

export async function undo(): Promise<void> {
  // A decal that is still being placed is the last thing done.
  if (placed.value) pen.cancel();
  else await command('Undo failed', ({ steps }) => steps.undo());
}

export const redo = (): Promise<void> => command('Redo failed', ({ steps }) => steps.redo());

/** Whether the layers and masks that hold the original texels are all still there. */
function hasStart({ start, layers }: Material): boolean {
  const present = new Set(layers.flatMap((it) => [idOf(it), it.mask && idOf(it.mask)]));
  const has = (all: readonly LayerData[] = []): boolean =>
    all.every(
      ({ id, mask, layers }) => present.has(id) && (!mask || present.has(mask.id)) && has(layers),
    );
  return has(start);
}

async function mayRevert({ materials, basis }: Work): Promise<boolean> {
  const choices = [{ label: 'Revert', value: true, tone: 'danger' } as const];
  const whole = materials.every(hasStart);
  if (room.value) {
    if (!whole)
      throw new Error(
        'Some of the layers that it was shared with are gone. Undo brings them back.',
      );
    const detail =
      'This takes away the work of everyone in the room, back to when it was first shared.';
    return (await ask({ title: 'Revert for everyone?', detail, choices })) === true;
  }
  // A layer that was merged or deleted comes back only with the file.
  if (!whole) await openBasis(basis);
  return whole;
}

export const revert = (): Promise<void> =>
  command('Revert failed', async (current) => {
    if (!(await mayRevert(current))) return;
    current.step(() => {
      for (const { stack, start, history } of current.materials) {
        restoreLayers(stack, start);
        for (const [, surface] of surfacesIn(stack)) history.revert(surface);
      }
    });
  });
