import { patcherTrial } from '../contenders/texpatch.ts';
import { noise, random } from '../inputs/noise.ts';
import { scatter } from '../inputs/positions.ts';
import type { Load } from '../measure/trial.ts';
import { OURS } from '../report/names.ts';
import { whole } from '../report/numbers.ts';
import { expectPatches } from './expected.ts';
import { FULL_SIDE, type Scale, shrink } from './scale.ts';

const SOURCES = 64;
const SIZE = 32;
const BLENDS = ['replace', 'threshold', 'cutout', 'over'] as const;

/** Decals as a game has them: source and blend change from call to call. */
export function mixedLoad(scale: Scale): Load {
  const { side } = scale;
  const count = Math.max(shrink(5000, scale), SOURCES);
  const size = { width: side, height: side };
  const batch = `${whole(count)} × ${SIZE}² on ${side}²`;
  return {
    name: 'mixed',
    size: batch,
    detail: `${batch}, ${SOURCES} sources, four blends, a call each`,
    full: side === FULL_SIDE,
    entries() {
      const images = Array.from({ length: SOURCES }, (_, i) => noise(SIZE, 100 + i));
      const xy = scatter(count, side - SIZE);
      const next = random(9);
      const blends = Array.from({ length: count }, () => BLENDS[Math.floor(4 * next())]);
      return [
        {
          name: OURS,
          open: (scope) =>
            patcherTrial(scope, size, (surface) => {
              const sources = images.map((image) => surface.patcher.createSource(image));
              return () => {
                for (let i = 0; i < count; i++) {
                  const options = { x: xy[2 * i], y: xy[2 * i + 1], blend: blends[i] };
                  surface.apply(sources[i % SOURCES], options);
                }
              };
            }),
          expected: () => expectPatches(size, images, xy, (i) => ({ blend: blends[i] })),
        },
      ];
    },
  };
}
