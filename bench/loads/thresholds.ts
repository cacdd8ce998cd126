// Loads for the tuning sweep only. The sizes of most lie between a threshold's candidate values, so each
// candidate sends another set of them down the other path.

import { patcherTrial } from '../contenders/texpatch.ts';
import { noise } from '../inputs/noise.ts';
import { stroke } from '../inputs/positions.ts';
import type { Load } from '../measure/trial.ts';
import { OURS } from '../report/names.ts';
import { expectPatches } from './expected.ts';
import { patchLoad } from './patches.ts';
import { FULL_SIDE, type Scale } from './scale.ts';

/** A 64² patch touches about four tiles, so these make 1,200, 4,800 and 20,000 list entries. */
const COUNTS = [300, 1200, 5000];
/** These change about 16, 180 and 2,600 blocks of 16². */
const MIPPED_SIZES = { small: 50, medium: 200, large: 800 };

/** Large patches between texels, which take the blending kernel that has every option. */
function filteredLoad({ side }: Scale): Load {
  const [count, size] = [16, Math.max(32, (512 * side) / FULL_SIDE)];
  const style = { blend: 'over', filter: 'linear', opacity: 0.5, scale: 0.95 } as const;
  const job = { width: side, height: side };
  const batch = `${count} × ${size}² on ${side}²`;
  return {
    name: 'filtered',
    size: batch,
    detail: `${batch}, over, linear filter, opacity, scale`,
    full: side === FULL_SIDE,
    entries() {
      const [image, xy] = [noise(size, 5), stroke(count, side - size, size / 10)];
      return [
        {
          name: OURS,
          open: (scope) =>
            patcherTrial(scope, job, (surface) => {
              const source = surface.patcher.createSource(image);
              return () => surface.applyMany(source, xy, style);
            }),
          expected: () => expectPatches(job, [image], xy, () => style),
        },
      ];
    },
  };
}

/** The thresholds do not shrink with the surface, so these loads shrink only to fit it. */
export const thresholdLoads = (scale: Scale): Load[] => [
  ...COUNTS.map((count) =>
    patchLoad(`batch/${count}`, scale, { count, size: 64, blend: 'replace' }),
  ),
  ...Object.entries(MIPPED_SIZES).map(([name, wanted]) => {
    const size = Math.min(wanted, scale.side - 32);
    return patchLoad(`mips/${name}`, scale, { count: 1, size, blend: 'replace', mips: true });
  }),
  filteredLoad(scale),
];
