// Encodes the projections that wait on a surface, for project.wgsl.

import * as bind from '../common/bindings.generated.ts';
import type { BlendMode } from '../common/blends.ts';
import type { StorageFormat } from '../common/formats.ts';
import { powerOfTwo } from '../common/numbers.ts';
import { project } from '../common/wgsl.generated.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import type { Commands } from '../encode/commands.ts';
import { saveKernel } from '../encode/kernels.ts';
import { uploadRound } from '../encode/patches.ts';
import type { Variant } from '../gpu/pipelines.ts';
import { encodeWith, jobSize, texelKernel } from '../paint/stroke-op.ts';
import type { KernelOp } from '../plan/ops.ts';
import { SLOT_ROWS, slotsSize } from '../plan/tiles.ts';
import { BRUSH_COST } from '../plan/tuning.ts';
import { COMMON_FLAGS, facetCount, type PassBatch, uploadTiles } from './batch.ts';

export const projectKernel = (format: StorageFormat, blend: BlendMode, common: boolean): Variant =>
  texelKernel(project, format, blend, common ? COMMON_FLAGS : undefined);

export function projectOp(target: SurfaceState, batch: PassBatch): KernelOp {
  const rounds = batch.rounds(target.levels[0]);
  const format = target.format.storage;
  const variant = projectKernel(format, batch.blend, batch.common);

  const dispatch = (commands: Commands): void => {
    const { frame, context } = commands;
    const inputs = {
      ...commands.sources(batch.sources),
      [bind.this_round]: uploadRound(commands, 0, 0),
      [bind.brushes]: frame.upload(batch.brushes.view()),
      [bind.occluders]: frame.upload(batch.grids.view()),
    };
    for (const { page, tiles } of rounds) {
      const slots = powerOfTwo(Math.max(tiles.length, SLOT_ROWS));
      const bindings = {
        ...inputs,
        ...uploadTiles(commands, tiles),
        [bind.surface]: page.subresource,
        [bind.saved]: frame.texture(format, slotsSize(slots)),
      };
      commands.spend(facetCount(tiles) * BRUSH_COST);
      commands.cover(saveKernel(context.tuning, format), bindings, jobSize(page), tiles.length);
      commands.cover(variant, bindings, jobSize(page), tiles.length);
    }
  };
  return {
    kind: 'kernel',
    reads: batch.sources,
    writes: [...new Set(rounds.map(({ page }) => page.subresource))],
    encode: (commands: Commands) => encodeWith(commands, batch.blend, () => dispatch(commands)),
  };
}
