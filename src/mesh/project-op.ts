// Encodes the projections that wait on a surface, for project.wgsl.

import * as bind from '../common/bindings.generated.ts';
import { BLENDS, type BlendMode } from '../common/blends.ts';
import type { StorageFormat } from '../common/formats.ts';
import { pair, powerOfTwo } from '../common/numbers.ts';
import type { Rect } from '../common/rect.ts';
import * as wgsl from '../common/wgsl.generated.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import type { Commands } from '../encode/commands.ts';
import { saveKernel } from '../encode/kernels.ts';
import { uploadRound } from '../encode/patches.ts';
import type { Variant } from '../gpu/pipelines.ts';
import type { Region, Subresource } from '../memory/handles.ts';
import { encodeWith, jobSize, texelKernel } from '../paint/stroke-op.ts';
import { addJob } from '../plan/bin.ts';
import type { Page } from '../plan/page-table.ts';
import { appendBrush, type Brush, type Paint } from '../plan/paint.ts';
import { SLOT_ROWS, slotsSize, TILE, TILE_SHIFT } from '../plan/tiles.ts';
import { BRUSH_COST } from '../plan/tuning.ts';
import { Words } from '../plan/words.ts';
import type { Facet, Facets } from './facets.ts';
import type { Gutter } from './gutters.ts';

/** The flags of the commonest decal, which has a kernel of its own: one laid `over`, with the linear filter. */
const COMMON_FLAGS = wgsl.MAPPED | wgsl.LINEAR_FILTER | wgsl.SHRINKS;
/** The tiles of one dispatch. It bounds the memory for their copies and their gutters. */
const ROUND_TILES = 1024;
/** The most facets of a batch, and the words of grids after which it takes no more. Each fits a binding of 128 MiB. */
const BATCH_FACETS = 10 ** 6;
const GRID_WORDS = 2 ** 24;

export type DecalPaint = Paint & { readonly source: Region; readonly brush: Brush };

/** A projection on one map, with those of its paints that one dispatch can bind. */
export interface Pass {
  readonly facets: Facets;
  readonly grid: Uint32Array | undefined;
  /** By level. */
  readonly paints: ReadonlyMap<number, DecalPaint>;
  /** A rectangle of the mask that holds all the facets, and where its texels are. */
  readonly mask: { readonly rect: Rect; readonly region: Region } | undefined;
}

/** A pass, as part of a batch. */
interface Member extends Pass {
  readonly number: number;
  readonly gridAt: number;
  /** By level: the brush's index, and the entry's mode. */
  readonly styles: ReadonlyMap<number, readonly [number, number]>;
}

/** The facets on one tile, oldest first: each as its pass, and its index there. */
interface Tile {
  readonly members: Member[];
  readonly indices: number[];
}

export const projectKernel = (format: StorageFormat, blend: BlendMode, common: boolean): Variant =>
  texelKernel(wgsl.project, format, blend, common ? COMMON_FLAGS : undefined);

const texturesOf = ({ paints, mask }: Pass): Subresource[] =>
  [...paints.values()]
    .map(({ source }) => source.subresource)
    .concat(mask?.region.subresource ?? []);

const blendOf = ({ paints: [[, paint]] }: Pass): BlendMode => paint.blend;

/** Passes that share their dispatches. */
class PassBatch {
  readonly sources: Subresource[] = [];
  readonly brushes = new Words();
  /** The first word is spare, so that no grid starts at 0. */
  readonly grids = new Words();
  /** By the tile's column and row, as a pair. */
  readonly tiles = new Map<number, Tile>();
  /** The one that the caller has defined, if a pass has such. */
  blend: BlendMode = BLENDS.over;
  common = true;
  #passes = 0;
  #facets = 0;

  constructor() {
    this.grids.push(0);
  }

  hasRoom(pass: Pass): boolean {
    const { definition } = blendOf(pass);
    return (
      new Set([...this.sources, ...texturesOf(pass)]).size <= wgsl.UNITS &&
      this.#facets + pass.facets.list.length <= BATCH_FACETS &&
      this.grids.length <= GRID_WORDS &&
      // Other passes must not be lost with a definition that does not compile.
      definition === this.blend.definition
    );
  }

  add(pass: Pass): void {
    const { facets, grid, paints, mask } = pass;
    const { sources, grids } = this;
    for (const texture of texturesOf(pass)) if (!sources.includes(texture)) sources.push(texture);
    this.blend = blendOf(pass);
    const styles = new Map<number, [number, number]>();
    for (const [level, paint] of paints) {
      const { blend, threshold, source, brush } = paint;
      this.common &&= blend === BLENDS.over && (brush.flags & ~COMMON_FLAGS) === 0;
      const mode =
        blend.id |
        (threshold << wgsl.THRESHOLD_SHIFT) |
        (sources.indexOf(source.subresource) << wgsl.UNIT_SHIFT) |
        (mask ? sources.indexOf(mask.region.subresource) << wgsl.MASK_UNIT_SHIFT : 0);
      styles.set(level, [appendBrush(this.brushes, brush, paint, 0, 0), mode]);
    }
    const gridAt = grid ? grids.grow(grid.length) : 0;
    if (grid) grids.data.set(grid, gridAt);
    const member = { facets, grid, paints, mask, number: ++this.#passes, gridAt, styles };
    this.#facets += facets.list.length;
    facets.list.forEach(({ x, y }, index) => {
      const key = pair(x >> TILE_SHIFT, y >> TILE_SHIFT);
      let tile = this.tiles.get(key);
      if (!tile) {
        tile = { members: [], indices: [] };
        this.tiles.set(key, tile);
      }
      tile.members.push(member);
      tile.indices.push(index);
    });
  }
}

const firstOn = ({ members, indices }: Tile): Facet => members[0].facets.list[indices[0]];

/** Uploads a job for each of some tiles of a page, with its list, its facets and its gutters. */
function uploadTiles({ frame }: Commands, page: Page, tiles: readonly Tile[], count: number) {
  const [jobs, gutters] = [new Words(), new Words()];
  const list = new Uint32Array(count * wgsl.ENTRY_WORDS);
  const words = new Uint32Array(count * wgsl.FACET_WORDS);
  const blocks = new Map<Gutter, number>();
  let next = 0;
  tiles.forEach((tile, slot) => {
    const [left, top] = [firstOn(tile).x & -TILE, firstOn(tile).y & -TILE];
    addJob(jobs, left - page.x, top - page.y, slot, next, next + tile.members.length);
    tile.members.forEach(({ facets, mask, number, gridAt, styles }, i) => {
      const { x, y, width, height, level, gutter } = facets.list[tile.indices[i]];
      const style = styles.get(level);
      const entry = next * wgsl.ENTRY_WORDS;
      list[entry + wgsl.ENTRY_CORNER] = pair(x - page.x, y - page.y);
      list[entry + wgsl.ENTRY_SIZE] = pair(width, height);
      list[entry + wgsl.ENTRY_MODE] = style?.[1] ?? 0;
      if (mask)
        list[entry + wgsl.ENTRY_SOURCE] = pair(
          (mask.region.x + left - mask.rect.x) & 0xffff,
          (mask.region.y + top - mask.rect.y) & 0xffff,
        );
      if (gutter && !blocks.has(gutter)) {
        const start = gutters.grow(gutter.block.length);
        gutters.data.set(gutter.block, start);
        blocks.set(gutter, start);
      }
      const from = tile.indices[i] * wgsl.FACET_WORDS;
      const at = next++ * wgsl.FACET_WORDS;
      for (let word = 0; word < wgsl.FACET_WORDS; word++)
        words[at + word] = facets.words[from + word];
      words[at + wgsl.FACET_PROJECTION] = number;
      words[at + wgsl.FACET_BRUSH] = style?.[0] ?? wgsl.NO_BRUSH;
      words[at + wgsl.FACET_GRID] = gridAt;
      words[at + wgsl.FACET_GUTTER] = gutter ? (blocks.get(gutter) as number) : 0;
    });
  });
  return {
    [bind.jobs]: frame.upload(jobs.view()),
    [bind.list]: frame.upload(list),
    [bind.facets]: frame.upload(words),
    [bind.gutters]: frame.upload(gutters.view()),
  };
}

function drawBatch(target: SurfaceState, batch: PassBatch): void {
  const [table] = target.levels;
  const pages = new Map<Page, Tile[]>();
  for (const tile of batch.tiles.values()) {
    const page = table.only ?? table.under(firstOn(tile), true)[0];
    if (!pages.get(page)?.push(tile)) pages.set(page, [tile]);
  }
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
    for (const [page, all] of pages) {
      for (let first = 0; first < all.length; first += ROUND_TILES) {
        const tiles = all.slice(first, first + ROUND_TILES);
        const count = tiles.reduce((sum, { members }) => sum + members.length, 0);
        const bindings = {
          ...inputs,
          ...uploadTiles(commands, page, tiles, count),
          [bind.surface]: page.subresource,
          [bind.saved]: frame.texture(
            format,
            slotsSize(powerOfTwo(Math.max(tiles.length, SLOT_ROWS))),
          ),
        };
        commands.spend(count * BRUSH_COST);
        commands.cover(saveKernel(context.tuning, format), bindings, jobSize(page), tiles.length);
        commands.cover(variant, bindings, jobSize(page), tiles.length);
      }
    }
  };
  target.recorder.schedule.add({
    kind: 'kernel',
    reads: batch.sources,
    writes: [...pages.keys()].map(({ subresource }) => subresource),
    encode: (commands: Commands) => encodeWith(commands, batch.blend, () => dispatch(commands)),
  });
}

export function drawPasses(target: SurfaceState, passes: readonly Pass[]): void {
  const batches: PassBatch[] = [];
  for (const pass of passes) {
    if (!batches.at(-1)?.hasRoom(pass)) batches.push(new PassBatch());
    batches[batches.length - 1].add(pass);
  }
  for (const batch of batches) drawBatch(target, batch);
}
