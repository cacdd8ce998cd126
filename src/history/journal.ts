import { PatchError } from '../common/errors.ts';
import { MIB } from '../common/numbers.ts';
import { intersect, isEmpty, type Rect, whole } from '../common/rect.ts';
import { rectsEdit } from '../edit/edit.ts';
import { record } from '../edit/stages.ts';
import type { Capture, SurfaceState } from '../edit/surface-state.ts';
import { partOf } from '../memory/handles.ts';
import type { RollbackLog } from '../memory/rollback.ts';
import { copyOf } from '../plan/paint.ts';
import type { TileSet } from '../plan/tiles.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { FREED, hostBytesOf, TilePool, type TileRun } from './tile-pool.ts';

export const DEFAULT_BUDGET = 256 * MIB;
export const DEFAULT_HOST_BUDGET = 2048 * MIB;

interface Step {
  /** For each of the journal's surfaces, the tiles that the step wrote as they were before it. */
  readonly before: readonly TileRun[][];
  /** Whether writes still join it. */
  open: boolean;
}

/** Returns each tile within `area` to its first copy in `runs`. Returns whether there was any. */
export function putBack(
  surface: SurfaceState,
  pool: TilePool,
  runs: readonly TileRun[],
  area: Rect = whole(surface),
  undoing?: Capture,
): boolean {
  // With work recorded, the atlas keeps what `paintOf` writes to it until the submit.
  surface.touch();
  const seen = new Set([FREED]);
  const patches = runs.flatMap((run) =>
    run.tiles.flatMap((tile, i) => {
      if (seen.has(tile)) return [];
      seen.add(tile);
      const rect = surface.written.rectOf(tile);
      const box = intersect(rect, area);
      if (isEmpty(box)) return [];
      const paint = pool.paintOf(run, i, surface.format.storage, rect);
      return { box, paint: paint.source ? copyOf(partOf(paint.source, rect, box)) : paint };
    }),
  );
  record(rectsEdit(surface, patches, undoing));
  return patches.length > 0;
}

const newStep = (surfaces: readonly SurfaceState[], open = false): Step => ({
  before: surfaces.map(() => []),
  open,
});

/** The writes to some surfaces as steps, each holding a copy of the tiles that it was the first to touch. */
export class Journal implements Capture {
  readonly surfaces: readonly SurfaceState[];
  readonly pool: TilePool;
  /** Oldest first. Only the last can be open. */
  done: Step[] = [];
  /** The next to redo is last. */
  undone: Step[] = [];
  /** The tiles of dropped steps, as they were at the start. */
  originals: Step;
  closed = false;
  readonly #log: RollbackLog;
  readonly #hostBudget: number;

  constructor(
    runtime: Runtime,
    surfaces: readonly SurfaceState[],
    budget: number,
    hostBudget: number,
  ) {
    const taken = surfaces.find(({ journal }) => journal);
    if (taken) {
      const message = `The surface "${taken.label}" has a History or a SharedSurface already. Destroy that first.`;
      throw new PatchError('wrong-state', message);
    }
    this.surfaces = surfaces.map((it) => it.checkWritable());
    this.pool = new TilePool(runtime, budget, this.#trimWhenConfirmed);
    this.originals = newStep(this.surfaces);
    this.#log = runtime.log;
    this.#hostBudget = hostBudget;
    for (const surface of surfaces) {
      surface.journal = this;
      surface.captures.add(this);
      surface.onDestroy.add(this.close);
    }
  }

  get hasOpenStep(): boolean {
    return this.done.at(-1)?.open ?? false;
  }

  get committedCount(): number {
    return this.done.length - Number(this.hasOpenStep);
  }

  get originalBytes(): number {
    return this.originals.before.flat().reduce((sum, run) => sum + hostBytesOf(run), 0);
  }

  capture(surface: SurfaceState, tiles: TileSet): void {
    this.pool.capture(this.openStep().before[this.surfaces.indexOf(surface)], surface, tiles.list);
  }

  /** The step that writes join, which is begun if there is none. */
  openStep(): Step {
    if (!this.hasOpenStep) {
      this.#retire(this.#log.splice(this.undone, 0, Infinity));
      this.#push(this.done, newStep(this.surfaces, true));
    }
    return this.done[this.done.length - 1];
  }

  /** Ends the open step. Returns whether there was one. */
  commit(): boolean {
    if (!this.hasOpenStep) return false;
    this.done[this.done.length - 1].open = false;
    this.#trimWhenConfirmed();
    return true;
  }

  /** Takes back the newest step of one list, and adds its opposite to the other. */
  swap(from: Step[], to: Step[]): boolean {
    if (from.length === 0) return false;
    const [step] = this.#log.splice(from, from.length - 1, 1);
    const opposite = newStep(this.surfaces);
    this.surfaces.forEach((surface, i) => {
      this.pool.capture(
        opposite.before[i],
        surface,
        step.before[i].flatMap(({ tiles }) => tiles),
      );
    });
    this.#push(to, opposite);
    this.#takeBack([step]);
    return true;
  }

  /** Takes back, for good, the open step and so many of the committed ones. */
  rewind(count: number): void {
    this.#takeBack(this.#log.splice(this.done, this.committedCount - count, Infinity));
  }

  /** Writes the first texels back, as an edit like any other. Returns whether any lay in `area`. */
  revert(area: Rect): boolean {
    return this.#putBack([this.originals, ...this.done], area);
  }

  readonly close = (): void => {
    if (this.closed) return;
    this.closed = true;
    for (const surface of this.surfaces) {
      surface.journal = undefined;
      surface.captures.delete(this);
      surface.onDestroy.delete(this.close);
    }
    [this.done, this.undone] = [[], []];
    this.originals = newStep(this.surfaces);
    this.pool.destroy();
  };

  #push(list: Step[], step: Step): void {
    this.#log.splice(list, list.length, 0, step);
  }

  /** Returns each tile to what it was before all of these steps, which are oldest first. */
  #putBack(steps: readonly Step[], area?: Rect, undoing?: Capture): boolean {
    const wrote = this.surfaces.map((surface, i) =>
      putBack(
        surface,
        this.pool,
        steps.flatMap(({ before }) => before[i]),
        area,
        undoing,
      ),
    );
    return wrote.includes(true);
  }

  #takeBack(steps: readonly Step[]): void {
    this.#putBack(steps, undefined, this);
    this.#retire(steps);
  }

  #retire(steps: readonly Step[]): void {
    this.#log.retire(() => {
      for (const run of steps.flatMap(({ before }) => before.flat())) this.pool.free(run);
    });
  }

  readonly #trimWhenConfirmed = (): void => {
    if (this.pool.hostBytes > this.#hostBudget) this.#log.whenConfirmed(this.#trim);
  };

  /** Drops the oldest steps, and then the furthest redo steps, until the rest fit the host budget. */
  readonly #trim = (): void => {
    const { pool, done, undone } = this;
    const kept = this.originals.before.map((runs) => new Set(runs.flatMap(({ tiles }) => tiles)));
    let allowed = this.#hostBudget + this.originalBytes;
    while (pool.hostBytes > allowed && this.committedCount + undone.length > 0) {
      const list = this.committedCount > 0 ? done : undone;
      (list.shift() as Step).before.forEach((runs, i) => {
        for (const run of runs) {
          // A done step's copy of a tile is the original, unless an older step had one.
          const count = kept[i].size;
          pool.free(
            run,
            (tile) => list === done && !kept[i].has(tile) && Boolean(kept[i].add(tile)),
          );
          if (kept[i].size > count) this.originals.before[i].push(run);
          allowed += hostBytesOf(run);
        }
      });
    }
  };
}

/** Takes back, for good, every step: the dropped ones too, for which the originals stand in. */
export function rewindAll(journal: Journal): void {
  const { surfaces, done, originals } = journal;
  const { log } = surfaces[0].recorder;
  log.splice(done, 0, 0, originals);
  log.set(journal, 'originals', newStep(surfaces));
  journal.rewind(journal.committedCount);
}
