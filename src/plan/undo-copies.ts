// Lets one copy of a tile serve both undo and the blend that is about to change it.

import { JOB_CORNER, JOB_SLOT, JOB_WORDS } from '../common/wgsl.generated.ts';
import type { Subresource } from '../memory/handles.ts';
import type { Batch } from './batch.ts';
import { TILE_SHIFT } from './tiles.ts';

export interface SavedTiles {
  /** For each tile: its column, its row and its slot. */
  readonly tiles: readonly number[];
  /** How many of them, in their order, each texture holds. */
  readonly holders: readonly { readonly subresource: Subresource; readonly count: number }[];
}

export const NONE_SAVED: SavedTiles = { tiles: [], holders: [] };

/** The undo copies within a batch's bounds, unless they are too few to be worth their own dispatches. */
export function savedTilesOf(batch: Batch): SavedTiles {
  const area = batch.bounds.tiles();
  const found: number[] = [];
  const holders = [];
  for (const [subresource, { data, length }] of batch.undoCopies?.jobs ?? []) {
    const first = found.length;
    for (let at = 0; at < length; at += JOB_WORDS) {
      const column = (data[at + JOB_CORNER] & 0xffff) >> TILE_SHIFT;
      const row = data[at + JOB_CORNER] >>> (16 + TILE_SHIFT);
      if (column < area.x || column >= area.x + area.width) continue;
      if (row < area.y || row >= area.y + area.height) continue;
      found.push(column, row, data[at + JOB_SLOT]);
    }
    if (found.length > first) holders.push({ subresource, count: (found.length - first) / 3 });
  }
  const touched = Math.min(area.width * area.height, batch.entries);
  const count = found.length / 3;
  return 2 * count >= touched && count <= touched ? { tiles: found, holders } : NONE_SAVED;
}
