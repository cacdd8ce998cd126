// Small edits with a history and mips, whose cost should not grow with the surface.

import { patcherTrial } from '../contenders/texpatch.ts';
import { noise } from '../inputs/noise.ts';
import { cycle, scatter, stroke } from '../inputs/positions.ts';
import type { Load } from '../measure/trial.ts';
import { OURS } from '../report/names.ts';
import { expectPatches } from './expected.ts';
import { patchLoad } from './patches.ts';
import { FULL_SIDE, HUGE_SIDE, type Scale } from './scale.ts';

const BUDGET = 512 * 2 ** 20;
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

/** A fast pen: 16 dabs a frame, a tenth of the brush apart. It lifts twice a second. */
const DABS = 16;
const FRAMES = 120;
const FRAMES_A_STROKE = 30;

/** A frame of painting: dabs between texels, filtered, whose size and opacity follow the pressure. */
export function brushLoad({ side, huge }: Scale): Load {
  const size = Math.max(32, (512 * side) / FULL_SIDE);
  const job = { width: huge, height: huge, mips: true, history: BUDGET };
  const batch = `${DABS} dabs of ${size}² on ${huge}²`;
  return {
    name: 'brush',
    size: batch,
    detail: `${batch}, over, linear filter, pressure, history, mips`,
    full: side === FULL_SIDE && huge === HUGE_SIDE,
    most: FRAMES,
    entries() {
      const image = noise(size, 5);
      const path = stroke(DABS * FRAMES, huge - size, size / 10);
      const frames = Array.from({ length: FRAMES }, (_, frame) => {
        const wave = Array.from({ length: DABS }, (_, i) => Math.sin((frame * DABS + i) / 40) ** 2);
        return {
          xy: path.subarray(2 * DABS * frame, 2 * DABS * (frame + 1)),
          opacity: Float32Array.from(wave, (ease) => 0.8 - 0.5 * ease),
          scale: Float32Array.from(wave, (ease) => 1 - 0.1 * ease),
          lifts: (frame + 1) % FRAMES_A_STROKE === 0,
        };
      });
      const style = { blend: 'over', filter: 'linear' } as const;
      const [first] = frames;
      return [
        {
          name: OURS,
          open: (scope) =>
            patcherTrial(scope, job, (surface) => {
              const brush = surface.patcher.createSource(image);
              const next = cycle(frames);
              return (history) => {
                const { xy, opacity, scale, lifts } = next();
                surface.applyMany(brush, xy, { ...style, opacity, scale });
                if (lifts) history?.commit();
              };
            }),
          expected: () =>
            expectPatches(job, [image], first.xy, (i) => ({
              ...style,
              opacity: first.opacity[i],
              scale: first.scale[i],
            })),
        },
      ];
    },
  };
}
