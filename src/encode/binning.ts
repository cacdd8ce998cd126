import * as bind from '../common/bindings.generated.ts';
import {
  BINS_CORNER,
  BINS_PATCH_COUNT,
  BINS_RESERVED_COUNT,
  BINS_SEGMENT_GROUPS,
  BINS_SIZE,
  BINS_STAMP_COUNT,
  BINS_SURFACE_SIZE,
  binAllocate,
  binCount,
  binList,
  binMark,
  ENTRY_WORDS,
  GROUP,
  JOB_WORDS,
  STAMP_WORDS,
  TAKEN_WORDS,
} from '../common/wgsl.generated.ts';
import type { Batch } from '../plan/batch.ts';
import type { SavedTiles } from '../plan/undo-copies.ts';
import type { Commands } from './commands.ts';

/** Enough segments to fill a large GPU, but none shorter than this many groups. */
const MAX_SEGMENTS = 32;
const MIN_SEGMENT_GROUPS = 4;

export interface Lists {
  readonly jobs: GPUBufferBinding;
  readonly list: GPUBufferBinding;
}

export interface Binned extends Lists {
  /** At least the number of jobs. Any past the true number are empty. */
  readonly jobCount: number;
}

export function binOnCpu(
  { frame, context: { binner } }: Commands,
  batch: Batch,
  saved: SavedTiles['tiles'],
): Binned {
  return {
    jobCount: binner.bin(batch, saved),
    jobs: frame.upload(binner.jobs.view()),
    list: frame.upload(binner.list.view()),
  };
}

/** Bins a batch on the GPU, as bins.wgsl describes. The jobs of the `saved` tiles come first. */
export function binOnGpu(commands: Commands, batch: Batch, saved: SavedTiles['tiles']): Binned {
  const area = batch.bounds.tiles();
  const savedCount = saved.length / 3;
  const tileCount = area.width * area.height;
  const jobCount = Math.min(tileCount, savedCount + batch.entries);
  const groups = Math.ceil(batch.count / GROUP);
  const segmentGroups = Math.max(MIN_SEGMENT_GROUPS, Math.ceil(groups / MAX_SEGMENTS));
  const segments = Math.ceil(groups / segmentGroups);
  const stampCount = batch.stamps.length / STAMP_WORDS;
  const reserved = new Uint32Array(savedCount && 2 * tileCount);
  for (let job = 0; job < savedCount; job++) {
    const at = 2 * ((saved[3 * job + 1] - area.y) * area.width + saved[3 * job] - area.x);
    reserved[at] = job + 1;
    reserved[at + 1] = saved[3 * job + 2];
  }

  const { frame } = commands;
  const jobs = frame.buffer('jobs', jobCount * JOB_WORDS * 4);
  const list = frame.buffer('list', batch.entries * ENTRY_WORDS * 4);
  const bindings = {
    [bind.bins]: commands.struct({
      [BINS_CORNER]: [area.x, area.y],
      [BINS_SIZE]: [area.width, area.height],
      [BINS_SURFACE_SIZE]: [batch.target.width, batch.target.height],
      [BINS_PATCH_COUNT]: batch.count,
      [BINS_STAMP_COUNT]: stampCount,
      [BINS_SEGMENT_GROUPS]: segmentGroups,
      [BINS_RESERVED_COUNT]: savedCount,
    }),
    [bind.corners]: frame.upload(batch.corners.view()),
    [bind.stamp_indices]: frame.upload(
      stampCount > 1 ? batch.stampIndices.view() : new Uint32Array(),
    ),
    [bind.stamps]: frame.upload(batch.stamps.view()),
    [bind.reserved]: frame.upload(reserved),
    [bind.masks]: frame.buffer(
      'masks',
      segments * segmentGroups * (area.width + area.height) * (GROUP / 8),
    ),
    [bind.counts]: frame.buffer('counts', segments * tileCount * 4),
    [bind.taken]: frame.buffer('taken', TAKEN_WORDS * 4),
    [bind.jobs]: jobs,
    [bind.list]: list,
  };

  const tileGroups = Math.ceil(tileCount / GROUP);
  commands.dispatch({ kernel: binMark }, bindings, segments * segmentGroups);
  commands.dispatch({ kernel: binCount }, bindings, tileGroups, segments);
  commands.dispatch({ kernel: binAllocate }, bindings, tileGroups);
  commands.dispatch({ kernel: binList }, bindings, tileGroups, segments);
  return { jobs, list, jobCount };
}
