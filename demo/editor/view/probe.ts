// The texel under the pointer, for the status bar.

import { computed, signal } from '@preact/signals';
import type { Texels } from 'texpatch';
import { texelUnder } from '../common/geometry.ts';
import { rerunOnChange } from '../common/rerun.ts';
import { work } from '../document/work.ts';
import { EDIT_FAILED, isOutOfMemory, reportOutOfMemory } from '../feedback/faults.ts';
import { pointer } from '../tools/pen.ts';
import { tiled } from '../tools/settings.ts';

export const probedAt = computed(
  () => work.value && pointer.value && texelUnder(pointer.value, work.value.surface, tiled.value),
);

export const probedValue = signal<Texels | undefined>(undefined);

export function startProbe(): void {
  rerunOnChange(
    () => [work.value, work.value?.revision.value, probedAt.value?.x, probedAt.value?.y],
    async () => {
      const rect = probedAt.value;
      // Apart from running out of memory, a read fails only once its surface is destroyed, which
      // needs no notice.
      const failed = (error: unknown): undefined => {
        if (isOutOfMemory(error)) reportOutOfMemory(EDIT_FAILED);
      };
      probedValue.value = rect && (await work.value?.surface.read({ rect }).catch(failed));
    },
  );
}
