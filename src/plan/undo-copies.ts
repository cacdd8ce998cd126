// Lets one copy of a tile serve both undo and the blend that is about to change it.

import { highHalf, lowHalf } from '../common/numbers.ts';
import { JOB_CORNER, JOB_SLOT, JOB_WORDS } from '../common/wgsl.generated.ts';
import type { Subresource } from '../memory/handles.ts';
import type { Batch } from './batch.ts';
import { TILE } from './tiles.ts';

export interface SavedTiles {
  /** For each tile: its column, its row and its slot. */
  readonly tiles: readonly number[];
  /** The range of them that each texture holds. */
  readonly rounds: readonly { first: number; count: number; saved: Subresource }[];
}

export const NONE_SAVED: SavedTiles = { tiles: [], rounds: [] };

/** The undo copies within a batch's bounds, unless they are too few to be worth their own dispatches. */
export function savedTilesOf(batch: Batch): SavedTiles {
  const area = batch.bounds.tiles();
  const tiles = [];
  const rounds = [];
  for (const [saved, { data, length }] of batch.undoCopies?.jobs ?? []) {
    const first = tiles.length / 3;
    for (let at = 0; at < length; at += JOB_WORDS) {
      const x = lowHalf(data[at + JOB_CORNER]) / TILE;
      const y = highHalf(data[at + JOB_CORNER]) / TILE;
      if (x < area.x || y < area.y || x >= area.x + area.width || y >= area.y + area.height)
        continue;
      tiles.push(x, y, data[at + JOB_SLOT]);
    }
    const count = tiles.length / 3 - first;
    if (count > 0) rounds.push({ first, count, saved });
  }
  const touched = Math.min(area.width * area.height, batch.entries);
  const count = tiles.length / 3;
  return 2 * count >= touched && count <= touched ? { tiles, rounds } : NONE_SAVED;
}
