// Moves blocks between a surface and the host.

import { stateOf } from '../../api/editable.ts';
import { type Patcher, runtimeOf } from '../../api/patcher.ts';
import { texelsOf } from '../../api/source.ts';
import { type Rect, translate, whole } from '../../common/rect.ts';
import { rectsEdit } from '../../edit/edit.ts';
import { SourceTexels } from '../../edit/source-texels.ts';
import { record } from '../../edit/stages.ts';
import type { SurfaceState } from '../../edit/surface-state.ts';
import { FREED, type TilePool } from '../../history/tile-pool.ts';
import type { TiledState } from '../../layers/tiled.ts';
import { firstCopies, type TileCopies } from '../../paint/fresh-tiles.ts';
import { copyOf } from '../../plan/paint.ts';
import { TILE, TileSet } from '../../plan/tiles.ts';
import { toHex } from '../format.ts';
import { FORMAT_BY_CHANNELS } from '../log/encoded-source.ts';
import { BLOCK, type Block, type BlockShape, heldTiles, someTexel } from './block.ts';
import { splitKey } from './store.ts';

/** Blocks are read and written so many at a time, which bounds their memory. */
export const ROUND_BLOCKS = 64;

/** A block's place. */
export interface Site {
  readonly key: string;
  readonly surface: SurfaceState;
  readonly rect: Rect;
}

export const blockCount = ({ width, height }: SurfaceState): number =>
  Math.ceil(width / BLOCK) * Math.ceil(height / BLOCK);

/** Keys that name no block of these surfaces are left out. */
export function sitesOf(
  surfaces: ReadonlyMap<string, SurfaceState>,
  keys: Iterable<string>,
): Site[] {
  const grids = new Map([...surfaces].map(([name, it]) => [name, new TileSet(it, BLOCK)]));
  return [...keys].flatMap((key) => {
    const [name, index] = splitKey(key);
    const [surface, grid] = [surfaces.get(name), grids.get(name)];
    const exists = surface && grid && index >= 0 && index < blockCount(surface);
    return exists ? { key, surface, rect: grid.rectOf(index) } : [];
  });
}

/** The blocks that some copies of tiles lie in. */
export function blocksUnder(surface: SurfaceState, copies: readonly TileCopies[]): number[] {
  const blocks = new TileSet(surface, BLOCK);
  for (const tile of new Set(copies.flatMap(({ tiles }) => tiles)))
    if (tile !== FREED) blocks.markRect(surface.written.rectOf(tile));
  return blocks.list;
}

export async function checksumOf(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  return toHex((await crypto.subtle.digest('SHA-256', bytes)).slice(0, 4));
}

export const shapeOf = ({ surface, rect }: Site): BlockShape => ({
  width: rect.width,
  height: rect.height,
  channels: surface.format.channels,
});

/**
 * Reads blocks as they were before some steps, from those steps' copies and from the surface where they have none.
 * The surface itself is not written. No encoder may be open.
 */
export function readPast(
  patcher: Patcher,
  pool: TilePool,
  sites: readonly Site[],
  stepsOf: (surface: SurfaceState) => TileCopies[][],
): Promise<Uint8Array<ArrayBuffer>[]> {
  const surfaces = new Set(sites.map(({ surface }) => surface));
  const firsts = new Map([...surfaces].map((it) => [it, firstCopies(stepsOf(it).flat())]));
  const stagings = sites.map(({ surface, rect }) => {
    const { channels, storage } = surface.format;
    const { width, height } = rect;
    const format = FORMAT_BY_CHANNELS[channels];
    const staging = patcher.createSurface({ width, height, format, label: 'checkpoint' });
    const now = SourceTexels.copy(surface, rect);
    const patches = [{ box: whole(rect), paint: copyOf(now.region) }];
    for (const [tile, box] of tilesUnder(surface, rect)) {
      const copy = firsts.get(surface)?.get(tile);
      if (!copy) continue;
      const paint = Array.isArray(copy) ? pool.paintOf(...copy, storage, box) : copy;
      patches.push({ box: translate(box, -rect.x, -rect.y), paint });
    }
    record(rectsEdit(stateOf(staging), patches));
    now.release();
    return staging;
  });
  runtimeOf(patcher).submit();
  return Promise.all(
    stagings.map((it) =>
      (it.read() as Promise<Uint8Array<ArrayBuffer>>).finally(() => it.destroy()),
    ),
  );
}

function tilesUnder(surface: SurfaceState, rect: Rect): [tile: number, rect: Rect][] {
  const columns = Math.ceil(surface.width / TILE);
  const tiles: [number, Rect][] = [];
  for (let y = rect.y; y < rect.y + rect.height; y += TILE) {
    for (let x = rect.x; x < rect.x + rect.width; x += TILE) {
      const tile = (y / TILE) * columns + x / TILE;
      tiles.push([tile, surface.written.rectOf(tile)]);
    }
  }
  return tiles;
}

const isLayer = (surface: SurfaceState): surface is TiledState => 'painted' in surface;

/** Writes the tiles that a block holds. Those of a layer that are blank are freed instead. */
export function writeBlock(patcher: Patcher, { surface, rect }: Site, block: Block): void {
  const { width, height, channels, texels } = block;
  const source = patcher.createSource({
    width,
    height,
    format: FORMAT_BY_CHANNELS[channels],
    data: texels,
  });
  const patches = heldTiles(block).flatMap((tile) => {
    const box = translate(tile, rect.x, rect.y);
    // A missing page is zeros already.
    if (!surface.levels[0].at(box) && isFilledWith(block, tile, 0)) return [];
    if (!isLayer(surface) || !isFilledWith(block, tile, surface.table.blank))
      return { box, paint: copyOf(texelsOf(source).part(tile)) };
    surface.free(tilesUnder(surface, box).map(([index]) => index));
    return [];
  });
  record(rectsEdit(surface, patches));
  source.destroy();
}

function isFilledWith(block: Block, tile: Rect, value: number): boolean {
  const { channels, texels } = block;
  const bytes = { ...tile, x: tile.x * channels, width: tile.width * channels };
  return !someTexel({ ...block, width: block.width * channels }, bytes, (i) => texels[i] !== value);
}
