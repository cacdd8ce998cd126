// The undo steps behind a replay, with one face for a surface's journal and a stack's.

import type { Rect } from '../../common/rect.ts';
import type { SurfaceState } from '../../edit/surface-state.ts';
import { type Journal, rewindAll } from '../../history/journal.ts';
import type { TilePool } from '../../history/tile-pool.ts';
import type { TileCopies } from '../../paint/fresh-tiles.ts';

export interface Timeline {
  readonly pool: TilePool;
  readonly closed: boolean;
  /** The ended steps that it still has. `hostBudget` may have dropped older ones. */
  readonly stepCount: number;
  /** Whether a rewind can pass the steps that it has dropped or forgotten. */
  readonly keepsStart: boolean;
  /** Ends a step, even an empty one. */
  endStep(): void;
  /** Takes back what is open, and so many ended steps. Past `stepCount`, it goes back as far as it can. */
  rewind(count: number): void;
  /** Gives up the oldest steps, except for their copies of the starting texels. */
  forget(count: number): void;
  /** A surface's tiles as they were at the start, if no step has them, and then before each step. */
  copiesOf(surface: SurfaceState): TileCopies[][];
  /** Writes the starting texels back, in the open step. */
  revert(surface: SurfaceState, area: Rect): void;
  close(): void;
}

function forgetSteps({ done, originals, pool, surfaces }: Journal, count: number): void {
  const [kept] = originals.before;
  const tiles = new Set(kept.flatMap((run) => run.tiles));
  for (const run of done.splice(0, count).flatMap(({ before }) => before[0])) {
    const firsts = new Set(run.tiles.filter((tile) => !tiles.has(tile)));
    for (const tile of firsts) tiles.add(tile);
    if (firsts.size > 0) kept.push(run);
    surfaces[0].recorder.log.retire(() => pool.free(run, (tile) => firsts.has(tile)));
  }
}

export const surfaceTimeline = (journal: Journal): Timeline => ({
  keepsStart: true,
  pool: journal.pool,
  get closed() {
    return journal.closed;
  },
  get stepCount() {
    return journal.committedCount;
  },
  endStep() {
    journal.openStep();
    journal.commit();
  },
  rewind: (count) => (count > journal.committedCount ? rewindAll(journal) : journal.rewind(count)),
  forget: (count) => forgetSteps(journal, count),
  copiesOf: () => [journal.originals, ...journal.done].map(({ before }) => before[0]),
  revert: (_, area) => journal.revert(area),
  close: journal.close,
});
