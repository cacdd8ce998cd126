import type { Kernels } from '../api/options.ts';
import { BLENDS } from '../common/blends.ts';
import { meshStroke } from '../common/wgsl.generated.ts';
import { saveKernel } from '../encode/kernels.ts';
import { strokesWith } from '../paint/prepare.ts';
import type { PlannedUse } from '../plan/style.ts';
import type { Tuning } from '../plan/tuning.ts';
import { padKernel } from './pad.ts';
import { projectKernel } from './project-op.ts';

/** What to pass to `patcher.prepare`, as `kernels`, for projections and `pad`. */
export const meshKernels: Kernels = (
  { format: { storage }, style }: PlannedUse,
  tuning: Tuning,
) => [
  saveKernel(tuning, storage),
  projectKernel(storage, BLENDS.over, true),
  projectKernel(storage, BLENDS.over, false),
  projectKernel(storage, style.blend, false),
  padKernel(storage),
];

/** For a `Stroke` on a mesh, with a round tip. */
export const meshStrokeKernels: Kernels = strokesWith(meshStroke, false);

/** For one with an image tip. */
export const meshImageTipKernels: Kernels = strokesWith(meshStroke, true);
