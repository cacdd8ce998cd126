import type { Surface } from 'texpatch';
import { createImage } from 'texpatch/reference';
import { createPatcher } from '../contenders/texpatch.ts';
import { noise } from '../inputs/noise.ts';
import type { Load } from '../measure/trial.ts';
import { OURS } from '../report/names.ts';
import { expectPatches } from './expected.ts';
import { FULL_SIDE, type Scale } from './scale.ts';

/** From `new Patcher` until its first patch is on a new, empty surface. */
export function startupLoad({ side }: Scale): Load {
  const size = { width: side, height: side };
  const image = noise(64, 7);
  const [x, y] = [100, 40];
  return {
    name: 'startup',
    size: `1 × 64² on ${side}²`,
    detail: `a new patcher, a ${side}² surface and one 64² patch`,
    full: side === FULL_SIDE,
    mode: 'cold',
    entries: () => [
      {
        name: OURS,
        open(scope) {
          let surface: Surface | undefined;
          return {
            batch() {
              const patcher = createPatcher(scope);
              surface = scope.uncounted(() => patcher.createSurface(size));
              surface.apply(patcher.createSource(image), { x, y });
              patcher.submit();
            },
            read: async (rect, level) =>
              surface ? scope.reader(surface.texture)(rect, level) : [],
            close: () => surface?.patcher.destroy(),
          };
        },
        expected: () => expectPatches(size, [image], [x, y], () => ({}), createImage),
      },
    ],
  };
}
