// What to pass to `patcher.prepare`, as `kernels`, for this entry's.

import type { Kernels } from '../api/options.ts';
import { BLENDS } from '../common/blends.ts';
import { blurColumns, blurRows, hueSaturation, levels, normals } from '../common/wgsl.generated.ts';
import type { PlannedUse } from '../plan/style.ts';
import { strokeKernel } from './stroke-op.ts';
import { filterKernel } from './window.ts';

const blurring = ({ format }: PlannedUse) =>
  [blurRows, blurColumns].map((it) => filterKernel(it, format.storage));

/** For every mode and tip of a `Stroke`, with the built-in blends and that of the use. */
export const strokeKernels: Kernels = (use: PlannedUse) => {
  const brush = { colour: [], opacity: 0, flags: 0 };
  const blends = [BLENDS.over, BLENDS.replace, use.style.blend];
  const strokes = blends.flatMap((blend) =>
    [false, true].map((imageTip) => strokeKernel(use.format.storage, imageTip, { blend, brush })),
  );
  return [...strokes, ...blurring(use)];
};

/** For all the filters. */
export const filterKernels: Kernels = (use: PlannedUse) => [
  ...blurring(use),
  ...[levels, hueSaturation, normals].map((it) => filterKernel(it, use.format.storage)),
];
