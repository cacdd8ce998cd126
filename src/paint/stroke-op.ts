// Encodes a batch of dabs for a kernel that includes coverage.wgsl.

import * as bind from '../common/bindings.generated.ts';
import { BLENDS, type BlendMode } from '../common/blends.ts';
import type { StorageFormat } from '../common/formats.ts';
import type { Overrides, Piece } from '../common/piece.ts';
import { intersect, type Size, whole } from '../common/rect.ts';
import * as wgsl from '../common/wgsl.generated.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { binOnCpu } from '../encode/binning.ts';
import type { Bindings, Commands } from '../encode/commands.ts';
import { uploadRound } from '../encode/patches.ts';
import type { Variant } from '../gpu/pipelines.ts';
import type { Region, Subresource } from '../memory/handles.ts';
import type { Batch } from '../plan/batch.ts';
import type { KernelOp } from '../plan/ops.ts';
import type { Page } from '../plan/page-table.ts';
import { appendBrush, type Brush, type Paint } from '../plan/paint.ts';
import { TILE } from '../plan/tiles.ts';
import { BRUSH_COST } from '../plan/tuning.ts';
import type { Words } from '../plan/words.ts';
import { type HeldTile, placeOf } from './stroke-tiles.ts';

const GROUP = { width: 32, height: 4 };
/** The flags of the commonest paint, which has a kernel of its own: a colour laid `over`, perhaps in a mask. */
const COMMON_FLAGS = wgsl.SOLID | wgsl.MASKED;

export type StrokePaint = Paint & { readonly brush: Brush };

/** The tiles under a batch's dabs, and those of them that have no coverage yet. */
export interface HeldTiles {
  readonly all: readonly HeldTile[];
  readonly fresh: readonly HeldTile[];
}

/**
 * A tile kernel whose invocations own one texel each. With `flags` it holds only those and the blend.
 * Without, it holds all the built-in blends and options. `own` has the overrides that only this kernel declares.
 */
export function texelKernel(
  kernel: Piece,
  format: StorageFormat,
  blend: BlendMode,
  flags: number | undefined,
  own?: Overrides,
): Variant {
  return {
    kernel,
    format,
    wide: true,
    definition: blend.definition,
    block: [GROUP.width, GROUP.height],
    overrides: {
      [wgsl.GROUP_WIDTH]: GROUP.width,
      [wgsl.GROUP_HEIGHT]: GROUP.height,
      [wgsl.ROWS]: 1,
      [wgsl.SEVERAL_SOURCES]: true,
      ...own,
      [wgsl.BLEND]: flags === undefined ? wgsl.MIXED : blend.id,
      [wgsl.FLAGS]: flags ?? wgsl.ALL_FLAGS,
    },
  };
}

export function strokeKernel(
  kernel: Piece,
  format: StorageFormat,
  imageTip: boolean,
  { blend, brush }: Pick<StrokePaint, 'blend' | 'brush'>,
): Variant {
  const common = !imageTip && blend === BLENDS.over && (brush.flags & ~COMMON_FLAGS) === 0;
  return texelKernel(kernel, format, blend, common ? COMMON_FLAGS : undefined, {
    [wgsl.IMAGE_TIP]: imageTip,
  });
}

/** The texels of a job: a tile, or all of a page that is smaller. */
export const jobSize = ({ subresource }: Page): Size =>
  intersect(whole({ width: TILE, height: TILE }), whole(subresource));

/** Encodes work with a blend that may be the caller's. If that turns out not to compile, WebGPU drops its whole command buffer. */
export function encodeWith(
  commands: Commands,
  { definition }: Pick<BlendMode, 'definition'>,
  work: () => void,
): void {
  if (definition?.valid === false) return;
  const apart = definition && !definition.valid;
  if (apart) commands.endPart();
  work();
  if (apart) commands.endPart();
}

/** A page's dabs, in the form of one kernel. */
export interface Dabs {
  readonly kernel: Piece;
  readonly imageTip: boolean;
  readonly brushes: Words;
  readonly sources: readonly Subresource[];
  /** The length of all the tiles' lists. */
  readonly entries: number;
  /** Uploads a job for each of these tiles in turn, their lists, and whatever else only this kernel binds. */
  upload(commands: Commands, tiles: readonly HeldTile[]): Bindings<Piece>;
}

export function strokeOp(
  page: Page,
  dabs: Dabs,
  { all, fresh }: HeldTiles,
  paint: StrokePaint,
  dither = 0,
): KernelOp {
  const { origin = page } = page;
  const slabs = [...new Set(all.map(({ slab }) => slab))];
  const brush = appendBrush(dabs.brushes, paint.brush, paint, 0, 0);
  const variant = strokeKernel(dabs.kernel, page.subresource.format, dabs.imageTip, paint);

  const dispatch = (commands: Commands): void => {
    const groups = slabs.map((slab) => all.filter((it) => it.slab === slab));
    const inputs = {
      ...commands.sources(dabs.sources.length > 0 ? dabs.sources : [slabs[0].start]),
      ...dabs.upload(commands, groups.flat()),
      [bind.brushes]: commands.frame.upload(dabs.brushes.view()),
      [bind.surface]: page.subresource,
    };
    commands.spend(dabs.entries * BRUSH_COST);
    let first = 0;
    slabs.forEach((slab, i) => {
      const bindings = {
        ...inputs,
        [bind.this_round]: uploadRound(commands, first, 0),
        [bind.stroke]: commands.struct({
          [wgsl.STROKE_BRUSH]: brush,
          [wgsl.STROKE_MODE]: paint.blend.id | (paint.threshold << wgsl.THRESHOLD_SHIFT),
          [wgsl.STROKE_FIRST_FRESH]: fresh.find((it) => it.slab === slab)?.slot ?? slab.slots,
          [wgsl.STROKE_DITHER]: dither,
          [wgsl.STROKE_PAGE]: origin.x + origin.y * 2 ** 16,
        }),
        [bind.coverage]: { buffer: commands.context.allocations.get(slab.coverage) },
        [bind.start_tiles]: slab.start,
        [bind.paint_tiles]: slab.paint ?? slab.start,
        [bind.mask_tiles]: slab.mask ?? slab.start,
      };
      commands.cover(variant, bindings, jobSize(page), groups[i].length);
      first += groups[i].length;
    });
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
    encode: (commands: Commands) => encodeWith(commands, paint.blend, () => dispatch(commands)),
  };
}

/** On a flat surface, dabs are binned as patches are. */
export function flatStrokeOp(
  target: SurfaceState,
  page: Page,
  batch: Batch,
  tiles: HeldTiles,
  paint: StrokePaint,
  dither: number,
): KernelOp {
  const { brushes, sources, entries } = batch;
  const places = new Map(tiles.all.map((it) => [it, placeOf(target, it.rect)]));
  const upload: Dabs['upload'] = (commands, held) => {
    const slots: number[] = [];
    for (const tile of held) {
      const { x, y } = places.get(tile) as Region;
      slots.push(x / TILE, y / TILE, tile.slot);
    }
    const { jobs, list } = binOnCpu(commands, batch, slots);
    return { [bind.jobs]: jobs, [bind.list]: list };
  };
  const dabs = {
    kernel: wgsl.stroke,
    imageTip: sources.length > 0,
    brushes,
    sources,
    entries,
    upload,
  };
  return strokeOp(page, dabs, tiles, paint, dither);
}
