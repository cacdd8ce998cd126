import { binAllocate, binCount, binList, binMark, bins, tiles } from '../common/wgsl.generated.ts';
import type { Batch } from '../plan/batch.ts';
import type { Bindings, Commands } from './commands.ts';

/** Enough segments to fill a large GPU, but none shorter than this many groups. */
const MAX_SEGMENTS = 32;
const MIN_SEGMENT_GROUPS = 4;

export interface Binned {
  readonly jobs: GPUBufferBinding;
  readonly list: GPUBufferBinding;
  /** At least the number of jobs. Any past the true number are empty. */
  readonly jobCount: number;
}

/** Bins a batch on the GPU, as bins.wgsl describes. All scratch is sized from the batch. */
export function binOnGpu(
  commands: Commands,
  batch: Batch,
  uploaded: Pick<Bindings<typeof binMark>, 'patches' | 'stamps'>,
): Binned {
  const area = batch.bounds.tiles();
  const tileCount = area.width * area.height;
  const jobCount = Math.min(tileCount, batch.entries);
  const groups = Math.ceil(batch.count / bins.constants.GROUP);
  const segmentGroups = Math.max(MIN_SEGMENT_GROUPS, Math.ceil(groups / MAX_SEGMENTS));
  const segments = Math.ceil(groups / segmentGroups);

  const { frame } = commands;
  const maskBytes = (segments * segmentGroups * bins.constants.GROUP) / 8;
  const masks = frame.buffer('masks', maskBytes * (area.width + area.height));
  const counts = frame.buffer('counts', segments * tileCount * 4);
  const taken = frame.buffer('taken', binAllocate.structs.Taken.words * 4);
  const jobs = frame.buffer('jobs', jobCount * tiles.structs.Job.words * 4);
  const list = frame.buffer('list', batch.entries * 4);
  const params = commands.struct(bins.structs.Bins, {
    corner: [area.x, area.y],
    size: [area.width, area.height],
    patch_count: batch.count,
    segment_count: segments,
    segment_groups: segmentGroups,
  });

  commands.transfer((encoder) => {
    for (const { buffer, size } of [masks, taken, jobs]) encoder.clearBuffer(buffer, 0, size);
  });
  commands.invoke(binMark, {}, { bins: params, ...uploaded, masks }, batch.count);
  commands.invoke(binCount, {}, { bins: params, masks, counts }, tileCount, segments);
  commands.invoke(binAllocate, {}, { bins: params, counts, taken, jobs }, tileCount);
  commands.invoke(binList, {}, { bins: params, masks, ends: counts, list }, tileCount, segments);
  return { jobs, list, jobCount };
}
