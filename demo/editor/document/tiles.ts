// Moves a snapshot's tiles to and from the GPU.

import type { Editable } from 'texpatch';
import { CellSet, rectOf } from '../common/cells.ts';
import type { Progress } from '../feedback/tasks.ts';
import { type Snapshot, TILE_SIDE, type Tile } from './snapshot.ts';
import type { Work } from './work.ts';

/** Bounds the memory of read-backs in flight. */
const TILES_AT_ONCE = 64;

/**
 * Reads the cells of a set, and empties it. If the caller adds what is written meanwhile, the result
 * is the surface at one instant: that of the last round, whose reads all start together.
 */
export async function readTiles(
  surface: Editable,
  cells: CellSet,
  progress?: Progress,
): Promise<Tile[]> {
  const tiles = new Map<number, Tile>();
  for (let last = false; !last; ) {
    progress?.signal.throwIfAborted();
    const round = cells.take(TILES_AT_ONCE);
    last = cells.size === 0;
    await Promise.all(
      round.map(async (cell) => {
        const rect = rectOf(cell);
        tiles.set(cell.index, { ...rect, data: new Blob([await surface.read({ rect })]) });
      }),
    );
    progress?.onProgress(last ? 1 : tiles.size / (tiles.size + cells.size));
  }
  return [...tiles.values()];
}

export async function snapshotOf(work: Work, progress: Progress): Promise<Snapshot> {
  const { surface, basis } = work;
  const cells = new CellSet(surface, TILE_SIDE).cover(work.touched);
  const stop = surface.watch((rects) => cells.cover(rects));
  const tiles = await readTiles(surface, cells, progress).finally(stop);
  return { basis, tiles, unexported: work.unexported.peek() };
}
