// Encodes a batch of dabs for stroke.wgsl.

import * as bind from '../common/bindings.generated.ts';
import { BLENDS } from '../common/blends.ts';
import type { StorageFormat } from '../common/formats.ts';
import { intersect, whole } from '../common/rect.ts';
import * as wgsl from '../common/wgsl.generated.ts';
import { binOnCpu } from '../encode/binning.ts';
import type { Commands } from '../encode/commands.ts';
import { uploadRound } from '../encode/patches.ts';
import type { Variant } from '../gpu/pipelines.ts';
import type { Batch } from '../plan/batch.ts';
import type { KernelOp } from '../plan/ops.ts';
import type { Page } from '../plan/page-table.ts';
import { appendBrush, type Brush, type Paint } from '../plan/paint.ts';
import { TILE } from '../plan/tiles.ts';
import { BRUSH_COST } from '../plan/tuning.ts';
import type { HeldTile, Slab } from './stroke-tiles.ts';

const GROUP = { width: 32, height: 4 };
const ONE_TILE = { x: 0, y: 0, width: TILE, height: TILE };
/** The flags of the commonest paint, which has a kernel of its own: a colour laid `over`, perhaps in a mask. */
const COMMON_FLAGS = wgsl.SOLID | wgsl.MASKED;

export type StrokePaint = Paint & { readonly brush: Brush };

export function strokeKernel(
  format: StorageFormat,
  imageTip: boolean,
  { blend, brush }: Pick<StrokePaint, 'blend' | 'brush'>,
): Variant<typeof wgsl.stroke> {
  const common = !imageTip && blend === BLENDS.over && (brush.flags & ~COMMON_FLAGS) === 0;
  return {
    kernel: wgsl.stroke,
    format,
    wide: true,
    definition: blend.definition,
    block: [GROUP.width, GROUP.height],
    overrides: {
      [wgsl.GROUP_WIDTH]: GROUP.width,
      [wgsl.GROUP_HEIGHT]: GROUP.height,
      [wgsl.ROWS]: 1,
      [wgsl.SEVERAL_SOURCES]: imageTip,
      [wgsl.IMAGE_TIP]: imageTip,
      [wgsl.BLEND]: common ? blend.id : wgsl.MIXED,
      [wgsl.FLAGS]: common ? COMMON_FLAGS : wgsl.ALL_FLAGS,
    },
  };
}

/** `tiles` are all those under the batch's dabs, and `fresh` those of them that have no coverage yet. */
export function strokeOp(
  page: Page,
  dabs: Batch,
  tiles: readonly HeldTile[],
  fresh: readonly HeldTile[],
  paint: StrokePaint,
): KernelOp {
  const slabs = [...new Set(tiles.map(({ slab }) => slab))];
  const brush = appendBrush(dabs.brushes, paint.brush, paint, 0, 0);
  const mode = paint.blend.id | (paint.threshold << wgsl.THRESHOLD_SHIFT);
  const firstFresh = (slab: Slab): number =>
    fresh.find((it) => it.slab === slab)?.slot ?? slab.slots;

  const encode = (commands: Commands): void => {
    const { definition } = paint.blend;
    if (definition?.valid === false) return;
    const groups = slabs.map((slab) => tiles.filter((it) => it.slab === slab));
    const jobs: number[] = [];
    for (const group of groups)
      for (const { rect, slot } of group)
        jobs.push((rect.x - page.x) / TILE, (rect.y - page.y) / TILE, slot);
    const lists = binOnCpu(commands, dabs, jobs);
    const inputs = {
      [bind.jobs]: lists.jobs,
      [bind.list]: lists.list,
      ...commands.sources(dabs.sources.length > 0 ? dabs.sources : [slabs[0].start]),
      [bind.brushes]: commands.frame.upload(dabs.brushes.view()),
      [bind.surface]: page.subresource,
    };
    const variant = strokeKernel(page.subresource.format, dabs.sources.length > 0, paint);
    // If a definition turns out not to compile, WebGPU drops its whole command buffer.
    const apart = definition && !definition.valid;
    if (apart) commands.endPart();
    commands.spend(dabs.entries * BRUSH_COST);
    let first = 0;
    slabs.forEach((slab, i) => {
      const bindings = {
        ...inputs,
        [bind.this_round]: uploadRound(commands, first, 0),
        [bind.stroke]: commands.struct({
          [wgsl.STROKE_BRUSH]: brush,
          [wgsl.STROKE_MODE]: mode,
          [wgsl.STROKE_FIRST_FRESH]: firstFresh(slab),
        }),
        [bind.coverage]: { buffer: commands.context.allocations.get(slab.coverage) },
        [bind.start_tiles]: slab.start,
        [bind.paint_tiles]: slab.paint ?? slab.start,
        [bind.mask_tiles]: slab.mask ?? slab.start,
      };
      commands.cover(variant, bindings, intersect(ONE_TILE, whole(page)), groups[i].length);
      first += groups[i].length;
    });
    if (apart) commands.endPart();
  };
  return {
    kind: 'kernel',
    reads: [
      ...dabs.sources,
      ...slabs.flatMap(({ paint, mask }) => [paint ?? [], mask ?? []].flat()),
    ],
    // The start is written by the op before, which does not say so. Copies from it must come after both.
    writes: [page.subresource, ...slabs.map(({ start }) => start)],
    others: slabs.map(({ coverage }) => coverage),
    encode,
  };
}
