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
  const jobCount = binner.bin(batch, saved);
  return {
    jobCount,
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

  const { frame } = commands;
  const stampCount = batch.stamps.length / STAMP_WORDS;
  const maskBytes = (segments * segmentGroups * GROUP) / 8;
  const masks = frame.buffer('masks', maskBytes * (area.width + area.height));
  const counts = frame.buffer('counts', segments * tileCount * 4);
  const taken = frame.buffer('taken', TAKEN_WORDS * 4);
  const jobs = frame.buffer('jobs', jobCount * JOB_WORDS * 4);
  const list = frame.buffer('list', batch.entries * ENTRY_WORDS * 4);
  const params = commands.struct(BinsLayout, {
    corner: [area.x, area.y],
    size: [area.width, area.height],
    surface_size: [batch.target.width, batch.target.height],
    patch_count: batch.count,
    stamp_count: stampCount,
    segment_count: segments,
    segment_groups: segmentGroups,
    job_count: jobCount,
    reserved_count: savedCount,
  });
  const places = new Uint32Array(savedCount && 2 * tileCount);
  for (let job = 0; job < savedCount; job++) {
    const at = 2 * ((saved[3 * job + 1] - area.y) * area.width + saved[3 * job] - area.x);
    places[at] = job + 1;
    places[at + 1] = saved[3 * job + 2];
  }
  const bindings = {
    bins: params,
    corners: frame.upload(batch.corners.view()),
    stamp_indices: frame.upload(stampCount > 1 ? batch.stampIndices.view() : new Uint32Array()),
    stamps: frame.upload(batch.stamps.view()),
    reserved: frame.upload(places),
    ...{ masks, counts, ends: counts, taken, jobs, list },
  };

  commands.dispatch({ kernel: binMark }, bindings, segments * segmentGroups);
  commands.cover({ kernel: binCount }, bindings, { width: tileCount, height: segments });
  commands.cover({ kernel: binAllocate }, bindings, { width: tileCount, height: 1 });
  commands.cover({ kernel: binList }, bindings, { width: tileCount, height: segments });
  return { jobs, list, jobCount };
}
