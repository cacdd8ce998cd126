// Small edits with a history and mips, whose cost should not grow with the surface.

import { scatter } from '../inputs/positions.ts';
import type { Load } from '../measure/trial.ts';
import { patchLoad } from './patches.ts';
import type { Scale } from './scale.ts';

export const BUDGET = 512 * 2 ** 20;
const STAMPS = 1000;

/** Each batch is one patch somewhere new, and one undo step. */
export function stampLoads(scale: Scale): Load[] {
  const smallest = Math.min(1024, scale.side);
  const sides = [smallest];
  while (sides[0] < scale.huge) sides.unshift(2 * sides[0]);
  const batches = (room: number): Int32Array<ArrayBuffer>[] => {
    const xy = scatter(STAMPS, room);
    return Array.from({ length: STAMPS }, (_, i) => xy.slice(2 * i, 2 * i + 2));
  };
  const stamp = { count: 1, size: 50, mips: true, history: BUDGET, batches };
  return sides
    .reverse()
    .filter((side) => scale.curves || side === smallest || side === scale.huge)
    .map((side) => ({
      ...patchLoad(`stamp/${side}`, { ...scale, side }, { ...stamp, blend: 'replace' }),
      full: true,
      most: STAMPS,
      sweep: { of: 'Surface side, one patch with mips', at: side },
    }));
}
