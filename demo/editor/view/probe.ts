// The texel under the pointer, for the status bar.

import { computed, signal } from '@preact/signals';
import type { Texels } from 'texpatch';
import { catchUp } from '../common/catch-up.ts';
import { texelUnder } from '../common/geometry.ts';
import { work } from '../document/work.ts';
import { EDIT_FAILED, isShortage, reportShortage } from '../feedback/faults.ts';
import { pointer } from '../tools/pen.ts';
import { tiled } from '../tools/settings.ts';

export const probedAt = computed(
  () => work.value && pointer.value && texelUnder(pointer.value, work.value.surface, tiled.value),
);

export const probedValue = signal<Texels | undefined>(undefined);

export function startProbe(): void {
  catchUp(
    () => [work.value, work.value?.revision.value, probedAt.value?.x, probedAt.value?.y],
    async () => {
      const rect = probedAt.value;
      // But for memory, a read fails only if its work has ended, with nothing left to show.
      const failed = (error: unknown): undefined => {
        if (isShortage(error)) reportShortage(EDIT_FAILED);
      };
      probedValue.value = rect && (await work.value?.surface.read({ rect }).catch(failed));
    },
  );
}
