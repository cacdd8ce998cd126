// One rectangle, a quarter of the surface: loads that memory bandwidth limits.

import type { Rect, Saved, Surface } from 'texpatch';
import { bareCopy } from '../contenders/compute.ts';
import { patcherTrial } from '../contenders/texpatch.ts';
import { backdrop } from '../inputs/noise.ts';
import type { TrialScope } from '../measure/scope.ts';
import type { Load, Trial } from '../measure/trial.ts';
import { OURS } from '../report/names.ts';
import { expectWindows, type Point } from './expected.ts';
import { patchLoad } from './patches.ts';
import { FULL_SIDE, type Scale } from './scale.ts';

const SPOILT = [255, 0, 255, 255];

function saving(scope: TrialScope, side: number, rect: Rect): Trial {
  let saved: Saved | undefined;
  let edited: Surface;
  const trial = patcherTrial(scope, { width: side, height: side }, (surface) => {
    edited = surface;
    return () => {
      saved?.destroy();
      saved = surface.save(rect);
    };
  });
  return {
    ...trial,
    // What was saved shows only when it is put back.
    read(window, level) {
      edited.fill(SPOILT, rect);
      if (saved) edited.restore(saved);
      edited.patcher.submit();
      return trial.read(window, level);
    },
  };
}

const restoring = (scope: TrialScope, side: number, rect: Rect): Trial =>
  patcherTrial(scope, { width: side, height: side }, (surface) => {
    const saved = surface.save(rect);
    surface.fill(SPOILT, rect);
    return () => surface.restore(saved);
  });

export function largeLoads(scale: Scale): Load[] {
  const { side } = scale;
  const [size, corner] = [side / 2, side / 4];
  const rect = { x: corner, y: corner, width: size, height: size };
  const traffic = 2 * 4 * size ** 2;
  const one = { count: 1, size, batches: () => [Int32Array.of(corner, corner)] };
  const points = [corner, side / 2, corner + size].map((at): Point => [at, at]);
  return [
    { ...patchLoad('large/replace', scale, { ...one, blend: 'replace' }, [bareCopy]), traffic },
    patchLoad('large/threshold', scale, { ...one, blend: 'threshold' }),
    ...Object.entries({ save: saving, restore: restoring }).map(([name, open]) => ({
      name: `large/${name}`,
      size: `${size}² of ${side}²`,
      detail: `${size}² of ${side}²`,
      full: side === FULL_SIDE,
      traffic,
      entries: () => [
        {
          name: OURS,
          open: (scope: TrialScope) => open(scope, side, rect),
          expected: () => expectWindows({ width: side, height: side }, points, backdrop),
        },
      ],
    })),
  ];
}
