// A stack's changes as steps. Unlike a surface's journal, it follows surfaces that come and go, and tiles that are freed.

import { PatchError } from '../common/errors.ts';
import type { Capture } from '../edit/surface-state.ts';
import { putBack } from '../history/journal.ts';
import { TilePool, type TileRun } from '../history/tile-pool.ts';
import type { RollbackLog } from '../memory/rollback.ts';
import type { KeepsOriginals } from '../paint/fresh-tiles.ts';
import { solid } from '../plan/paint.ts';
import type { TileSet } from '../plan/tiles.ts';
import type { StackState, Swap } from './stack-state.ts';
import type { TiledState } from './tiled.ts';

/** The tiles of one surface that a step wrote, as they were before it. */
interface Before {
  /** Whether each had a page. Those that had are in `runs`. */
  readonly tiles: Map<number, boolean>;
  readonly runs: TileRun[];
}

interface Step {
  readonly before: Map<TiledState, Before>;
  /** Its changes to the structure, oldest first. */
  readonly swaps: Swap[];
  /** Whether changes still join it. */
  open: boolean;
}

const gapsOf = ({ tiles }: Before): number[] => [...tiles.keys()].filter((it) => !tiles.get(it));

export class LayerJournal implements Capture, KeepsOriginals {
  readonly pool: TilePool;
  /** Oldest first. Only the last can be open. */
  readonly done: Step[] = [];
  /** The next to redo is last. */
  readonly undone: Step[] = [];
  readonly #stack: StackState;
  readonly #log: RollbackLog;
  readonly #hostBudget: number;

  constructor(stack: StackState, budget: number, hostBudget: number) {
    if (stack.journal || [...stack.surfaces].some(({ journal }) => journal)) {
      const message = `The stack "${stack.shape.label}", or one of its layers, has a history already. Destroy that first.`;
      throw new PatchError('wrong-state', message);
    }
    this.pool = new TilePool(stack.runtime, budget, this.#trimWhenConfirmed);
    this.#stack = stack;
    this.#log = stack.runtime.log;
    this.#hostBudget = hostBudget;
    stack.journal = this;
    for (const surface of stack.surfaces) this.watch(surface);
  }

  get closed(): boolean {
    return this.#stack.journal !== this;
  }

  get hasOpenStep(): boolean {
    return this.done.at(-1)?.open ?? false;
  }

  watch(surface: TiledState): void {
    surface.journal = this;
    surface.captures.add(this);
  }

  capture(surface: TiledState, { list }: TileSet): void {
    this.#keep(this.#openStep(), surface, list);
  }

  oldestFirst(surface: TiledState): ReturnType<KeepsOriginals['oldestFirst']> {
    const paint = solid(Array(4).fill(surface.table.blank));
    return this.done.flatMap((step) => {
      const before = step.before.get(surface);
      return before ? [...before.runs, { tiles: gapsOf(before), paint }] : [];
    });
  }

  note(swap: Swap): void {
    const { swaps } = this.#openStep();
    this.#log.splice(swaps, swaps.length, 0, swap);
  }

  commit(): boolean {
    if (!this.hasOpenStep) return false;
    this.done[this.done.length - 1].open = false;
    this.#trimWhenConfirmed();
    return true;
  }

  /** Takes back the newest step of one list. With `to`, that gets its opposite. */
  takeBack(from: Step[], to?: Step[]): boolean {
    if (from.length === 0) return false;
    const [step] = this.#log.splice(from, from.length - 1, 1);
    const swaps = step.swaps.toReversed();
    if (to) {
      const opposite = { before: new Map(), swaps, open: false };
      for (const [surface, { tiles }] of step.before)
        this.#keep(opposite, surface, [...tiles.keys()]);
      this.#log.splice(to, to.length, 0, opposite);
    }
    for (const swap of swaps) this.#stack.run(swap);
    for (const [surface, before] of step.before) {
      putBack(surface, this.pool, before.runs, undefined, this);
      surface.free(gapsOf(before), this);
    }
    this.#retire([step]);
    return true;
  }

  close(): void {
    if (this.closed) return;
    this.#stack.journal = undefined;
    for (const surface of this.#stack.surfaces) {
      surface.journal = undefined;
      surface.captures.delete(this);
    }
    this.done.length = this.undone.length = 0;
    this.pool.destroy();
  }

  #openStep(): Step {
    if (!this.hasOpenStep) {
      this.#retire(this.#log.splice(this.undone, 0, Infinity));
      this.#log.splice(this.done, this.done.length, 0, {
        before: new Map(),
        swaps: [],
        open: true,
      });
    }
    return this.done[this.done.length - 1];
  }

  #keep(step: Step, surface: TiledState, wanted: readonly number[]): void {
    const before: Before = step.before.get(surface) ?? { tiles: new Map(), runs: [] };
    const fresh = wanted.filter((tile) => !before.tiles.has(tile));
    if (fresh.length === 0) return;
    step.before.set(surface, before);
    for (const tile of fresh) before.tiles.set(tile, surface.isPainted(tile));
    this.pool.capture(
      before.runs,
      surface,
      fresh.filter((tile) => before.tiles.get(tile)),
    );
    this.#log.whenCancelled(() => {
      for (const tile of fresh) before.tiles.delete(tile);
    });
  }

  #free({ before }: Step): void {
    for (const { runs } of before.values()) for (const run of runs) this.pool.free(run);
  }

  #retire(steps: readonly Step[]): void {
    this.#log.retire(() => {
      for (const step of steps) this.#free(step);
    });
  }

  readonly #trimWhenConfirmed = (): void => {
    if (this.pool.hostBytes > this.#hostBudget) this.#log.whenConfirmed(this.#trim);
  };

  /** Drops the oldest steps, and then the furthest redo steps, until the rest fit the host budget. */
  readonly #trim = (): void => {
    while (this.pool.hostBytes > this.#hostBudget) {
      const step = (this.done[0]?.open === false ? this.done : this.undone).shift();
      if (!step) return;
      this.#free(step);
    }
  };
}
