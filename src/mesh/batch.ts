// A frame's projections on one surface, sorted by tile and uploaded as facets.wgsl reads them.

import * as bind from '../common/bindings.generated.ts';
import { BLENDS, type BlendMode } from '../common/blends.ts';
import { pair } from '../common/numbers.ts';
import type { Rect } from '../common/rect.ts';
import * as wgsl from '../common/wgsl.generated.ts';
import type { Commands } from '../encode/commands.ts';
import type { Region, Subresource } from '../memory/handles.ts';
import { addJob } from '../plan/bin.ts';
import { onPage, type Page, type PageTable } from '../plan/page-table.ts';
import { appendBrush } from '../plan/paint.ts';
import { TILE, TILE_SHIFT } from '../plan/tiles.ts';
import { Words } from '../plan/words.ts';
import type { Facets } from './facets.ts';
import type { Gutter } from './gutters.ts';
import type { FacetPaint } from './looks.ts';

/** The flags of the commonest decal, which has a kernel of its own: one laid `over`, with the linear filter. */
export const COMMON_FLAGS = wgsl.MAPPED | wgsl.LINEAR_FILTER | wgsl.SHRINKS;
/** The tiles of one dispatch. It bounds the memory for their copies and their gutters. */
const ROUND_TILES = 1024;
/** The most facets of a batch, and the words of grids after which it takes no more. Each fits a binding of 128 MiB. */
const BATCH_FACETS = 10 ** 6;
const GRID_WORDS = 2 ** 24;

/** A projection on one map, with those of its paints that one dispatch can bind. */
export interface Pass {
  readonly facets: Facets;
  readonly grid: Uint32Array | undefined;
  /** By level. */
  readonly paints: ReadonlyMap<number, FacetPaint>;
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
export interface Tile {
  /** Its corner on the surface. */
  readonly x: number;
  readonly y: number;
  readonly members: Member[];
  readonly indices: number[];
}

/** A tile, with its corner in its page's texture. */
export type PlacedTile = Tile & { readonly place: Rect };

const texturesOf = ({ paints, mask }: Pass): Subresource[] =>
  [...paints.values()]
    .flatMap(({ source }) => source?.subresource ?? [])
    .concat(mask?.region.subresource ?? []);

const blendOf = ({ paints: [[, paint]] }: Pass): BlendMode => paint.blend;

/** Passes that share their dispatches. */
export class PassBatch {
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
        (source ? sources.indexOf(source.subresource) << wgsl.UNIT_SHIFT : 0) |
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
        tile = { x: x & -TILE, y: y & -TILE, members: [], indices: [] };
        this.tiles.set(key, tile);
      }
      tile.members.push(member);
      tile.indices.push(index);
    });
  }

  /** Its tiles, in groups that lie in the texture of one page and that one dispatch can take. */
  rounds(table: PageTable): { page: Page; tiles: PlacedTile[] }[] {
    const open = new Map<Subresource, PlacedTile[]>();
    const rounds = [];
    for (const tile of this.tiles.values()) {
      const corner = { x: tile.x, y: tile.y, width: 1, height: 1 };
      const page = table.only ?? table.under(corner, true)[0];
      let tiles = open.get(page.subresource);
      if (!tiles || tiles.length === ROUND_TILES) {
        tiles = [];
        open.set(page.subresource, tiles);
        rounds.push({ page, tiles });
      }
      tiles.push({ ...tile, place: onPage(page, corner) });
    }
    return rounds;
  }
}

/** Sorts a projection's paints into passes that one dispatch can bind, along with the mask. Nearly always there is one. */
export function passesOf(all: Pass): Pass[] {
  const textures = [...new Set([...all.paints.values()].map(({ source }) => source?.subresource))];
  const groups: Map<number, FacetPaint>[] = [];
  for (const [level, paint] of all.paints) {
    const group = Math.floor(textures.indexOf(paint.source?.subresource) / (wgsl.UNITS - 1));
    groups[group] = (groups[group] ?? new Map()).set(level, paint);
  }
  return groups.map((paints) => ({ ...all, paints }));
}

export function batchesOf(passes: readonly Pass[]): PassBatch[] {
  const batches: PassBatch[] = [];
  for (const pass of passes) {
    if (!batches.at(-1)?.hasRoom(pass)) batches.push(new PassBatch());
    batches[batches.length - 1].add(pass);
  }
  return batches;
}

export const facetCount = (tiles: readonly Tile[]): number =>
  tiles.reduce((sum, { members }) => sum + members.length, 0);

/** Uploads a job for each of some tiles of a texture, with its list, its facets and its gutters. By default their slots count from 0. */
export function uploadTiles(
  { frame }: Commands,
  tiles: readonly PlacedTile[],
  slots?: readonly number[],
) {
  const count = facetCount(tiles);
  const [jobs, gutters] = [new Words(), new Words()];
  const list = new Uint32Array(count * wgsl.ENTRY_WORDS);
  const words = new Uint32Array(count * wgsl.FACET_WORDS);
  const blocks = new Map<Gutter, number>();
  let next = 0;
  tiles.forEach((tile, job) => {
    const { x: left, y: top, place } = tile;
    addJob(jobs, place.x, place.y, slots?.[job] ?? job, next, next + tile.members.length);
    for (let i = 0; i < tile.members.length; i++) {
      const { facets, mask, number, gridAt, styles } = tile.members[i];
      const { x, y, width, height, level, gutter } = facets.list[tile.indices[i]];
      const style = styles.get(level);
      const entry = next * wgsl.ENTRY_WORDS;
      list[entry + wgsl.ENTRY_CORNER] = pair(place.x + x - left, place.y + y - top);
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
      const own = facets.words;
      for (let word = 0; word < wgsl.FACET_WORDS; word++) words[at + word] = own[from + word];
      words[at + wgsl.FACET_PROJECTION] = number;
      words[at + wgsl.FACET_BRUSH] = style?.[0] ?? wgsl.NO_BRUSH;
      words[at + wgsl.FACET_GRID] = gridAt;
      words[at + wgsl.FACET_GUTTER] = gutter ? (blocks.get(gutter) as number) : 0;
    }
  });
  return {
    [bind.jobs]: frame.upload(jobs.view()),
    [bind.list]: frame.upload(list),
    [bind.facets]: frame.upload(words),
    [bind.gutters]: frame.upload(gutters.view()),
  };
}
