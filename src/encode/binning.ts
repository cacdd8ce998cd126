import {
  BinsLayout,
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
    bins: commands.struct(BinsLayout, {
      corner: [area.x, area.y],
      size: [area.width, area.height],
      surface_size: [batch.target.width, batch.target.height],
      patch_count: batch.count,
      stamp_count: stampCount,
      segment_groups: segmentGroups,
      reserved_count: savedCount,
    }),
    corners: frame.upload(batch.corners.view()),
    stamp_indices: frame.upload(stampCount > 1 ? batch.stampIndices.view() : new Uint32Array()),
    stamps: frame.upload(batch.stamps.view()),
    reserved: frame.upload(reserved),
    masks: frame.buffer(
      'masks',
      segments * segmentGroups * (area.width + area.height) * (GROUP / 8),
    ),
    counts: frame.buffer('counts', segments * tileCount * 4),
    taken: frame.buffer('taken', TAKEN_WORDS * 4),
    jobs,
    list,
  };

  const tileGroups = Math.ceil(tileCount / GROUP);
  commands.dispatch({ kernel: binMark }, bindings, segments * segmentGroups);
  commands.dispatch({ kernel: binCount }, bindings, tileGroups, segments);
  commands.dispatch({ kernel: binAllocate }, bindings, tileGroups);
  commands.dispatch({ kernel: binList }, bindings, tileGroups, segments);
  return { jobs, list, jobCount };
}
