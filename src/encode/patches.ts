// The tile kernels: a batch of patches, and tiles saved for undo.

import * as bind from '../common/bindings.generated.ts';
import { FORMATS } from '../common/formats.ts';
import { clamp, powerOfTwo } from '../common/numbers.ts';
import { bands, between, intersect, type Size, whole } from '../common/rect.ts';
import {
  ENTRY_SIZE,
  ENTRY_WORDS,
  JOB_WORDS,
  ROUND_FIRST_JOB,
  ROUND_FIRST_SLOT,
} from '../common/wgsl.generated.ts';
import type { Region, Subresource } from '../memory/handles.ts';
import { Batch } from '../plan/batch.ts';
import { addJob, writeEntry } from '../plan/bin.ts';
import type { SaveTilesOp } from '../plan/ops.ts';
import { copyOf } from '../plan/paint.ts';
import { SLOT_ROWS, slotsSize, TILE } from '../plan/tiles.ts';
import { NONE_SAVED, type SavedTiles, savedTilesOf } from '../plan/undo-copies.ts';
import { costOf, readsTarget } from '../plan/variants.ts';
import { Words } from '../plan/words.ts';
import { binOnCpu, binOnGpu, type Lists } from './binning.ts';
import { type Commands, type EncodeContext, MAX_JOBS } from './commands.ts';
import { patchKernel, saveKernel } from './kernels.ts';

const ONE_TILE: Size = { width: TILE, height: TILE };
/** A list of one patch that covers any surface. */
const EVERYWHERE = new Uint32Array(ENTRY_WORDS).fill(0xffffffff, ENTRY_SIZE, ENTRY_SIZE + 1);
/** A lone patch's job starts on a multiple of this, so that stores fill whole cache lines. */
const ALIGNMENT = 16;

/** The jobs of one dispatch. */
interface Round {
  readonly first: number;
  readonly count: number;
  /** The texels of each job, if that is not a tile. */
  readonly size?: Size;
  /** The texture that holds copies of its tiles already. */
  readonly saved?: Subresource;
}

type Work = Lists & { readonly rounds: readonly Round[] };

/** How many tiles' copies the scratch texture may hold. */
function scratchSlots({ tuning, maxSide }: EncodeContext, batch: Batch): number {
  const tileBytes = TILE * TILE * FORMATS[batch.target.format].bytes;
  return clamp(Math.floor(tuning.scratchBytes / tileBytes), 1, (maxSide / TILE) * SLOT_ROWS);
}

/** Sizes come in few steps, so that a texture serves many rounds. */
function scratchSize({ count, size }: Round, mostSlots: number, maxSide: number): Size {
  if (!size) return slotsSize(Math.min(mostSlots, powerOfTwo(Math.max(count, SLOT_ROWS))));
  const side = (length: number): number => clamp(powerOfTwo(length), 4 * TILE, maxSide);
  return { width: side(size.width), height: side(size.height) };
}

/** A lone patch needs no binning. It is one job, or one for each band that the scratch texture holds. */
function loneWork({ frame }: Commands, batch: Batch, slots: number): Work {
  const { left, top, right, bottom } = batch.bounds;
  const area = between(left - (left % ALIGNMENT), top - (top % ALIGNMENT), right, bottom);
  const rows = TILE * powerOfTwo(Math.max(1, Math.floor((slots * TILE) / powerOfTwo(area.width))));
  const list = new Uint32Array(ENTRY_WORDS);
  writeEntry(list, 0, batch, 0);
  const jobs = new Words();
  const rounds = bands(area, 1, rows).map((size, first) => {
    addJob(jobs, size.x, size.y, first, 0, 1);
    return { first, count: 1, size };
  });
  return { jobs: frame.upload(jobs.view()), list: frame.upload(list), rounds };
}

function binnedWork(commands: Commands, batch: Batch, undo: SavedTiles, slots: number): Work {
  const bin = batch.entries > commands.context.tuning.cpuEntries ? binOnGpu : binOnCpu;
  const { jobs, list, jobCount } = bin(commands, batch, undo.tiles);
  const rounds: Round[] = [...undo.rounds];
  for (let first = undo.tiles.length / 3; first < jobCount; first += slots) {
    rounds.push({ first, count: Math.min(slots, jobCount - first) });
  }
  return { jobs, list, rounds };
}

export const uploadRound = (
  commands: Commands,
  first: number,
  firstSlot: number,
): GPUBufferBinding => commands.struct({ [ROUND_FIRST_JOB]: first, [ROUND_FIRST_SLOT]: firstSlot });

export function encodePatches(commands: Commands, batch: Batch): void {
  const { target, sources, count, needs, definition } = batch;
  if (count === 0 || definition?.valid === false) return;
  const { context } = commands;
  const { tuning } = context;
  const { format } = target;
  const blends = readsTarget(needs);
  // If a definition turns out not to compile, WebGPU drops its whole command buffer.
  const apart = definition && !definition.valid;
  if (apart) commands.endPart();
  commands.spend(batch.entries * costOf(needs));
  const undo = blends && tuning.shareUndoCopies ? savedTilesOf(batch) : NONE_SAVED;
  const slots = blends ? scratchSlots(context, batch) : MAX_JOBS;
  const { jobs, list, rounds } =
    count === 1 && undo === NONE_SAVED
      ? loneWork(commands, batch, slots)
      : binnedWork(commands, batch, undo, slots);
  const variant = patchKernel(tuning, format, needs, sources.length > 1, definition);
  const brushes = commands.frame.upload(batch.brushes.view());

  for (const round of rounds) {
    const scratch =
      blends &&
      !round.saved &&
      commands.frame.texture(format, scratchSize(round, slots, context.maxSide));
    const bindings = Object.assign(commands.sources(sources), {
      [bind.this_round]: uploadRound(commands, round.first, round.saved ? 0 : round.first),
      [bind.jobs]: jobs,
      [bind.list]: list,
      [bind.surface]: target,
      [bind.saved]: (scratch || round.saved) as Subresource,
      [bind.brushes]: brushes,
    });
    // On a surface smaller than a tile, the rest of the tile would walk the list for nothing.
    const size = intersect(whole(round.size ?? ONE_TILE), whole(target));
    if (scratch) commands.cover(saveKernel(tuning, format), bindings, size, round.count);
    commands.cover(variant, bindings, size, round.count);
  }
  if (apart) commands.endPart();
}

/**
 * Fills a region from `x, y` of any texture that can be bound. On some GPUs a compute copy is many times
 * faster than `copyTextureToTexture`.
 */
export function encodeCopy(
  commands: Commands,
  subresource: Subresource,
  to: Region,
  x: number,
  y: number,
): void {
  const batch = new Batch(to.subresource, commands.context.tuning);
  batch.add(copyOf({ ...to, subresource, x, y }), to, 0, 0);
  encodePatches(commands, batch);
}

export function encodeSaveTiles(commands: Commands, op: SaveTilesOp): void {
  for (const [saved, list] of op.jobs) {
    const count = list.length / JOB_WORDS;
    const bindings = {
      [bind.this_round]: uploadRound(commands, 0, 0),
      [bind.jobs]: commands.frame.upload(list.view()),
      [bind.list]: commands.frame.upload(EVERYWHERE),
      [bind.surface]: op.surface,
      [bind.saved]: saved,
    };
    commands.spend(count);
    commands.cover(saveKernel(commands.context.tuning, saved.format), bindings, ONE_TILE, count);
  }
}
