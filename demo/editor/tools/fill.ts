import type { Work } from '../document/work.ts';
import { grainOf } from './grain.ts';
import { selection } from './selection.ts';
import { brushBlend, fillOpacity, paint } from './settings.ts';
import { maskFor, targetsOf, texelFor } from './targets.ts';
import type { Tool } from './tool.ts';

/** Fills the selection, or without one the whole layer. */
export function fill(work: Work): void {
  work.step(() => {
    for (const target of targetsOf(work, work.material.value, {})) {
      const { surface, map, channels } = target;
      const rect = selection.value?.boundsOn(surface);
      const blend = map === 'color' ? brushBlend.value : 'over';
      const style = { blend, opacity: fillOpacity.value, channels, mask: maskFor(target) };
      if (map === 'normal' && paint.relief.value > 0)
        surface.apply(grainOf(surface, paint.relief.value), { ...style, clip: rect });
      else surface.fill(texelFor(target), rect, style);
    }
  });
}

export const fillTool: Tool = (work) => ({ end: (at) => at && fill(work) });
