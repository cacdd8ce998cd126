// The texel under the pointer, for the status bar.

import { computed, effect, signal } from '@preact/signals';
import type { Texels } from 'texpatch';
import { texelUnder } from '../common/geometry.ts';
import { work } from '../document/work.ts';
import { pointer } from '../tools/pen.ts';
import { tiled } from '../tools/settings.ts';

export const probedAt = computed(
  () => work.value && pointer.value && texelUnder(pointer.value, work.value.surface, tiled.value),
);

export const probedValue = signal<Texels | undefined>(undefined);

/** One read is in flight at most. When it lands, the effect runs again and catches up. */
export function startProbe(): void {
  const reading = signal(false);
  let last: readonly unknown[] = [];
  effect(() => {
    const [current, rect] = [work.value, probedAt.value];
    const wanted = [current, current?.revision.value, rect?.x, rect?.y];
    if (reading.value || wanted.every((part, i) => part === last[i])) return;
    last = wanted;
    if (!current || !rect) {
      probedValue.value = undefined;
      return;
    }
    reading.value = true;
    // A read fails only if its work has ended, and then there is nothing to show.
    const texel = current.surface.read({ rect }).catch(() => undefined);
    texel.then((value) => {
      probedValue.value = value;
      reading.value = false;
    });
  });
}
