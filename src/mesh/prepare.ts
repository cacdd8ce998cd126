import type { Kernels } from '../api/options.ts';
import { BLENDS } from '../common/blends.ts';
import { FORMATS } from '../common/formats.ts';
import { meshStroke } from '../common/wgsl.generated.ts';
import { patchKernel, saveKernel } from '../encode/kernels.ts';
import type { Region } from '../memory/handles.ts';
import { strokesWith } from '../paint/prepare.ts';
import { halvingPaint } from '../plan/paint.ts';
import type { PlannedUse } from '../plan/style.ts';
import type { Tuning } from '../plan/tuning.ts';
import { needsOf } from '../plan/variants.ts';
import { moveKernel } from './moves.ts';
import { projectKernel } from './project-op.ts';

const HALVING = needsOf(
  halvingPaint({ width: 2, height: 2 } as Region, { width: 1, height: 1 }, FORMATS.rgba8unorm, 0),
);

/** What to pass to `patcher.prepare`, as `kernels`, for projections and `pad`. */
export const meshKernels: Kernels = (
  { format: { storage }, style }: PlannedUse,
  tuning: Tuning,
) => [
  saveKernel(tuning, storage),
  projectKernel(storage, BLENDS.over, true),
  projectKernel(storage, BLENDS.over, false),
  projectKernel(storage, style.blend, false),
  moveKernel(storage),
  // A source is halved in its own format, which may have 8 bits.
  ...[storage, 'rgba8unorm' as const].map((it) => patchKernel(tuning, it, HALVING, false)),
];

const meshStrokesWith =
  (imageTip: boolean): Kernels =>
  (use: PlannedUse) => [...strokesWith(meshStroke, imageTip)(use), moveKernel(use.format.storage)];

/** For a `Stroke` on a mesh, with a round tip. */
export const meshStrokeKernels: Kernels = meshStrokesWith(false);

/** For one with an image tip. */
export const meshImageTipKernels: Kernels = meshStrokesWith(true);
