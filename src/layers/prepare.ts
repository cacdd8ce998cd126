import type { Kernels } from '../api/options.ts';
import type { PlannedUse } from '../plan/style.ts';
import { compositeKernel } from './composite-op.ts';

/** What to pass to `patcher.prepare`, as `kernels`, with the format of a stack's output. */
export const layerKernels: Kernels = ({ format }: PlannedUse) => [compositeKernel(format.storage)];
