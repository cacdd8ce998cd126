// The texel under the pointer, for the status bar.

import { computed, signal } from '@preact/signals';
import type { Texels } from 'texpatch';
import { texelUnder } from '../common/geometry.ts';
import { rerunOnChange } from '../common/rerun.ts';
import { work } from '../document/work.ts';
import { afterFailedRead } from '../feedback/faults.ts';
import { pointer, pressed } from '../tools/pen.ts';
import { tiled } from '../tools/settings.ts';

const probed = computed(() => {
  const current = work.value;
  return (
    current && (pointer.value?.hit?.material ?? current.material.value).output(current.map.value)
  );
});

export const probedAt = computed(
  () => probed.value && pointer.value && texelUnder(pointer.value, probed.value, tiled.value),
);

export const probedValue = signal<Texels | undefined>(undefined);

/** It rests while a tool is down, since each read would add a submit to the tool's frames. */
export function startProbe(): void {
  rerunOnChange(
    () => [probed.value, work.value?.revision.value, probedAt.value?.x, probedAt.value?.y],
    async () => {
      const rect = probedAt.value;
      probedValue.value = rect && (await probed.value?.read({ rect }).catch(afterFailedRead));
    },
    pressed,
  );
}
