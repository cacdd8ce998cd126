// The tile kernels: a batch of patches, and tiles saved for undo.

import { FORMATS } from '../common/formats.ts';
import { clamp, powerOfTwo } from '../common/numbers.ts';
import {
  apply,
  blend,
  jobs,
  paintBrush,
  paintPlain,
  save,
  tiles,
} from '../common/wgsl.generated.ts';
import type { Batch } from '../plan/batch.ts';
import type { SaveTilesOp } from '../plan/ops.ts';
import { SLOT_ROWS, slotsSize, TILE } from '../plan/tiles.ts';
import { type Binned, binOnGpu } from './binning.ts';
import { type Commands, MAX_JOBS, sourceBindings } from './commands.ts';
import type { Context } from './context.ts';
import { encodeCopy } from './transfers.ts';

const { BLOCKS } = tiles.constants;
const { Round } = jobs.structs;
const NOTHING = new Uint32Array(0);
const FIRST_PATCH = new Uint32Array(1);
/** Looking for a hiding patch walks a list twice where it fails, so it needs this share of them. */
const STOP_EARLY_SHARE = 1 / 8;

/** How many tiles' copies the scratch texture may hold. */
function scratchSlots({ tuning, maxSide }: Context, batch: Batch): number {
  const tileBytes = TILE * TILE * FORMATS[batch.target.format].bytes;
  const most = Math.min(MAX_JOBS, (maxSide / TILE) * SLOT_ROWS);
  return clamp(Math.floor(tuning.scratchBytes / tileBytes), 1, most);
}

export function encodePatches(commands: Commands, context: Context, batch: Batch): void {
  const { target, sources, count } = batch;
  if (count === 0) return;
  const lone = batch.loneCopy();
  if (lone) {
    encodeCopy(commands, lone.plane.view, lone, { plane: target, ...batch.bounds.rect() });
    return;
  }

  const { frame } = commands;
  const area = batch.bounds.tiles();
  const uploaded = {
    patches: frame.upload(batch.patches.view()),
    stamps: frame.upload(batch.stamps.view()),
  };
  let binned: Binned;
  if (count === 1) {
    const jobCount = area.width * area.height;
    binned = { jobCount, jobs: frame.upload(NOTHING), list: frame.upload(FIRST_PATCH) };
  } else if (batch.entries > context.tuning.cpuEntries) {
    binned = binOnGpu(commands, batch, uploaded);
  } else {
    const { binner } = context;
    const jobCount = binner.bin(batch);
    binned = {
      jobCount,
      jobs: frame.upload(binner.jobs.view()),
      list: frame.upload(binner.list.view()),
    };
  }

  const { format } = target;
  const several = sources.length > 1 && 'SEVERAL_SOURCES';
  const inputs = {
    ...uploaded,
    ...sourceBindings(sources, sources[0] ?? context.blank),
    brushes: frame.upload(batch.brushes.view()),
    jobs: binned.jobs,
    list: binned.list,
    surface: target.view,
  };
  const perRound = batch.readsTarget ? scratchSlots(context, batch) : MAX_JOBS;

  for (let first = 0; first < binned.jobCount; first += perRound) {
    const jobCount = Math.min(perRound, binned.jobCount - first);
    const this_round = commands.struct(Round, {
      first_job: first,
      columns: count === 1 ? area.width : 0,
      corner: [area.x * TILE, area.y * TILE],
    });
    if (!batch.readsTarget) {
      commands.dispatch(
        apply,
        { format, flags: [several] },
        { ...inputs, this_round },
        BLOCKS,
        jobCount,
      );
      continue;
    }
    const slots = Math.min(perRound, powerOfTwo(Math.max(jobCount, SLOT_ROWS)));
    const bindings = {
      ...inputs,
      this_round,
      saved: frame.plane(format, slotsSize(slots)).view,
      srgb: batch.usesBrushes ? context.srgb : undefined,
    };
    const variant = {
      format,
      wide: batch.usesBrushes,
      piece: batch.usesBrushes ? paintBrush : paintPlain,
      flags: [several, batch.hiding >= count * STOP_EARLY_SHARE && 'STOP_EARLY'],
    };
    commands.dispatch(save, { format }, bindings, BLOCKS, jobCount);
    commands.dispatch(blend, variant, bindings, BLOCKS, jobCount);
  }
}

export function encodeSaveTiles(commands: Commands, op: SaveTilesOp): void {
  for (const [saved, list] of op.jobs) {
    const bindings = {
      this_round: commands.struct(Round, { first_job: 0, columns: 0, corner: 0 }),
      jobs: commands.frame.upload(list.view()),
      surface: op.surface.view,
      saved: saved.view,
    };
    const jobCount = list.length / tiles.structs.Job.words;
    commands.dispatch(save, { format: saved.format }, bindings, BLOCKS, jobCount);
  }
}
