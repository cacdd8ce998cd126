// What to pass to `patcher.prepare`, as `kernels`, for this entry's.

import type { Kernels } from '../api/options.ts';
import { BLENDS } from '../common/blends.ts';
import type { Piece } from '../common/piece.ts';
import {
  blurColumns,
  blurRows,
  hueSaturation,
  levels,
  normals,
  stroke,
} from '../common/wgsl.generated.ts';
import type { Variant } from '../gpu/pipelines.ts';
import type { PlannedUse } from '../plan/style.ts';
import { strokeKernel } from './stroke-op.ts';
import { filterKernel } from './window.ts';

const PLAIN = { colour: [], opacity: 0, flags: 0 };

/** `over` may have a kernel of its own, the other built-in blends share one, and the use's may be a defined one. */
export const strokesWith =
  (kernel: Piece, imageTip: boolean) =>
  ({ format, style }: PlannedUse): Variant[] =>
    [BLENDS.over, BLENDS.replace, style.blend].map((blend) =>
      strokeKernel(kernel, format.storage, imageTip, { blend, brush: PLAIN }),
    );

/** For a `Stroke` with a round tip. */
export const strokeKernels: Kernels = strokesWith(stroke, false);

/** For a `Stroke` with an image tip. */
export const imageTipKernels: Kernels = strokesWith(stroke, true);

/** For the filters, and for a `Stroke` that blurs. */
export const filterKernels: Kernels = ({ format }: PlannedUse) =>
  [blurRows, blurColumns, levels, hueSaturation, normals].map((it) =>
    filterKernel(it, format.storage),
  );
