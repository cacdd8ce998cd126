// A stack's changes as steps. Unlike a surface's journal, it follows surfaces that come and go, and tiles that are freed.

import { PatchError } from '../common/errors.ts';
import { intersect, isEmpty, type Rect } from '../common/rect.ts';
import { rectsEdit } from '../edit/edit.ts';
import { record } from '../edit/stages.ts';
import type { Capture } from '../edit/surface-state.ts';
import { putBack } from '../history/journal.ts';
import { FREED, hostBytesOf, TilePool, type TileRun } from '../history/tile-pool.ts';
import { partOf } from '../memory/handles.ts';
import type { RollbackLog } from '../memory/rollback.ts';
import { firstCopies, type KeepsOriginals, type TileCopies } from '../paint/fresh-tiles.ts';
import { copyOf, solid } from '../plan/paint.ts';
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
  /** The tiles of dropped steps, as they were at the start. */
  readonly #originals = new Map<TiledState, Before>();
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

  get originalBytes(): number {
    const runs = [...this.#originals.values()].flatMap((it) => it.runs);
    return runs.reduce((sum, run) => sum + hostBytesOf(run), 0);
  }

  get hasOpenStep(): boolean {
    return this.done.at(-1)?.open ?? false;
  }

  watch(surface: TiledState): void {
    surface.journal = this;
    surface.captures.add(this);
  }

  capture(surface: TiledState, { list }: TileSet): void {
    this.#keep(this.openStep(), surface, list);
  }

  copiesOf(surface: TiledState): TileCopies[][] {
    const paint = solid(Array(4).fill(surface.table.blank));
    return [this.#originals, ...this.done.map(({ before }) => before)].map((all) => {
      const before = all.get(surface);
      return before ? [...before.runs, { tiles: gapsOf(before), paint }] : [];
    });
  }

  /** Writes a surface's first texels back, as an edit like any other. Returns whether any lay in `area`. */
  revert(surface: TiledState, area: Rect): boolean {
    const { table } = surface;
    const freed: number[] = [];
    // With work recorded, the atlas keeps what `paintOf` writes to it until the submit.
    surface.touch();
    const patches = [...firstCopies(this.copiesOf(surface).flat())].flatMap(([tile, copy]) => {
      const rect = table.rectOf(tile);
      const box = intersect(rect, area);
      if (tile === FREED || isEmpty(box)) return [];
      if (Array.isArray(copy)) {
        const paint = this.pool.paintOf(...copy, surface.format.storage, rect);
        return { box, paint: paint.source ? copyOf(partOf(paint.source, rect, box)) : paint };
      }
      if (!surface.isPainted(tile)) return [];
      if (box.width < rect.width || box.height < rect.height) return { box, paint: copy };
      freed.push(tile);
      return [];
    });
    if (patches.length > 0) record(rectsEdit(surface, patches));
    surface.free(freed);
    return patches.length + freed.length > 0;
  }

  /** Gives up the oldest steps, except for their copies of the first texels. */
  forget(count: number, free = (it: () => void): void => this.#log.retire(it)): void {
    for (const [surface, { tiles, runs }] of this.done
      .splice(0, count)
      .flatMap((it) => [...it.before])) {
      const kept: Before = this.#originals.get(surface) ?? { tiles: new Map(), runs: [] };
      const firsts = new Set([...tiles.keys()].filter((tile) => !kept.tiles.has(tile)));
      for (const tile of firsts) kept.tiles.set(tile, tiles.get(tile) as boolean);
      kept.runs.push(...runs.filter((run) => run.tiles.some((tile) => firsts.has(tile))));
      this.#originals.set(surface, kept);
      free(() => {
        for (const run of runs) this.pool.free(run, (tile) => firsts.has(tile));
      });
    }
  }

  /** Gives up the first texels of a surface that no step can bring back. */
  forgetSurface(surface: TiledState): void {
    const before = this.#originals.get(surface);
    if (before) this.#retire([{ before: new Map([[surface, before]]), swaps: [], open: false }]);
    this.#originals.delete(surface);
  }

  note(swap: Swap): void {
    const { swaps } = this.openStep();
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
    this.#originals.clear();
    this.pool.destroy();
  }

  openStep(): Step {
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
    const painted = fresh.filter((tile) => before.tiles.get(tile));
    if (painted.length > 0) this.pool.capture(before.runs, surface, painted);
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
    while (this.pool.hostBytes - this.originalBytes > this.#hostBudget) {
      if (this.done[0]?.open === false) this.forget(1, (free) => free());
      else if (this.undone.length > 0) this.#free(this.undone.shift() as Step);
      else return;
    }
  };
}
