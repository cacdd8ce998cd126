import { PatchError } from '../common/errors.ts';
import { MIB } from '../common/numbers.ts';
import { intersect, isEmpty, type Rect } from '../common/rect.ts';
import { copyOf } from '../plan/batch.ts';
import { partOf } from '../plan/regions.ts';
import type { TileSet } from '../plan/tiles.ts';
import type { Sheet, Watcher } from '../record/sheet.ts';
import { type Snapshot, TileStore } from './store.ts';

export const DEFAULT_BUDGET = 256 * MIB;
export const DEFAULT_HOST_BUDGET = 2048 * MIB;

/** What the tiles that a step wrote were before it, by tile index. */
export type Step = Map<number, Snapshot>;

/** The journal's own writes. */
type Return = 'swap' | 'roll-back';

/** Each tile as it was before all of these steps, which are oldest first. */
function earliest(steps: readonly Step[]): Iterable<Snapshot> {
  const first: Step = new Map();
  for (const step of steps) {
    for (const [tile, snapshot] of step) if (!first.has(tile)) first.set(tile, snapshot);
  }
  return first.values();
}

/** Writes snapshots back to their tiles, within `rect`. Returns whether any lay there. */
export function putBack(
  sheet: Sheet,
  store: TileStore,
  snapshots: Iterable<Snapshot>,
  rect: Rect = sheet.levels[0].rect,
): boolean {
  const patches = [...snapshots].flatMap((snapshot) => {
    const box = intersect(snapshot.rect, rect);
    if (isEmpty(box)) return [];
    const ink = store.inkOf(snapshot);
    return { box, ink: ink.source ? copyOf(partOf(ink.source, snapshot.rect, box)) : ink };
  });
  sheet.write((visit) => {
    for (const { box, ink } of patches) visit(box, ink);
  });
  return patches.length > 0;
}

/** A sheet's writes as steps, each holding a copy of the tiles that it was the first to touch. */
export class Journal implements Watcher {
  readonly sheet: Sheet;
  readonly store: TileStore;
  /** Oldest first. */
  readonly done: Step[] = [];
  /** The next to redo is last. */
  readonly undone: Step[] = [];
  open: Step = new Map();
  closed = false;
  readonly #hostBudget: number;
  /** The tiles of dropped steps, as they were at the start. */
  #originals: Step = new Map();
  #writer: 'edit' | Return = 'edit';

  constructor(sheet: Sheet, budget: number, hostBudget: number) {
    if (sheet.journal) {
      const message = `The surface "${sheet.label}" has a History or a SharedSurface already. Destroy that first.`;
      throw new PatchError('wrong-state', message);
    }
    this.sheet = sheet;
    this.store = new TileStore(sheet, budget, this.#trimWhenSure);
    this.#hostBudget = hostBudget;
    sheet.journal = this;
    sheet.watchers.add(this);
  }

  get originalBytes(): number {
    let bytes = 0;
    for (const snapshot of this.#originals.values()) bytes += snapshot.bytes?.length ?? 0;
    return bytes;
  }

  beforeWrite(tiles: TileSet): void {
    if (this.#writer === 'edit' && this.open.size === 0) {
      const { open, done, undone } = this;
      const discarded = undone.splice(0);
      this.#retire(discarded, () => {
        if (done.at(-1) === open) done.pop();
        undone.push(...discarded);
      });
    }
    if (this.#writer !== 'roll-back') this.store.captureInto(this.open, tiles);
  }

  /** Ends the open step, if it wrote anything. */
  commit(): boolean {
    if (this.open.size === 0) return false;
    this.endStep();
    return true;
  }

  endStep(): void {
    this.done.push(this.#takeOpen());
    this.#trimWhenSure();
  }

  /** Moves the newest step of one list to the other. Putting it back records its opposite. */
  swap(from: Step[], to: Step[]): boolean {
    const step = from.pop();
    if (!step) return false;
    this.#takeBack('swap', [step]);
    to.push(this.#takeOpen());
    this.#retire([step], () => {
      to.pop();
      from.push(step);
    });
    return true;
  }

  /** Takes back, for good, the open step and so many before it. Past those that it has, all. */
  rollBack(count: number): void {
    const all = count > this.done.length;
    const originals = this.#originals;
    const done = this.done.splice(all ? 0 : this.done.length - count);
    const open = this.#takeOpen();
    const steps = [...(all ? [originals] : []), ...done, open];
    if (all) this.#originals = new Map();
    this.#takeBack('roll-back', steps);
    this.#retire(steps, () => {
      this.#originals = originals;
      this.done.push(...done);
      this.open = open;
    });
  }

  /** Writes the first texels back, as an edit like any other. */
  revert(rect: Rect): boolean {
    const originals = earliest([this.#originals, ...this.done, this.open]);
    return putBack(this.sheet, this.store, originals, rect);
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.sheet.watchers.delete(this);
    this.sheet.journal = undefined;
    this.done.length = this.undone.length = 0;
    this.open.clear();
    this.#originals.clear();
    this.store.destroy();
  }

  #takeBack(writer: Return, steps: readonly Step[]): void {
    this.#writer = writer;
    putBack(this.sheet, this.store, earliest(steps));
    this.#writer = 'edit';
  }

  /** Frees steps once the writes that ended them are sure to run. If they are cancelled, `undo` runs. */
  #retire(steps: readonly Step[], undo: () => void): void {
    this.sheet.engine.ledger.note({
      keep: () => {
        for (const step of steps) this.#free(step);
      },
      undo: () => this.closed || undo(),
    });
  }

  #takeOpen(): Step {
    const step = this.open;
    this.open = new Map();
    this.store.seal();
    return step;
  }

  #free(step: Step): void {
    for (const snapshot of step.values()) this.store.free(snapshot);
  }

  readonly #trimWhenSure = (): void => {
    if (this.store.hostBytes > this.#hostBudget) this.sheet.engine.ledger.whenSure(this.#trim);
  };

  /** Drops the oldest steps, and then the furthest redo steps, until the rest fit the host budget. */
  readonly #trim = (): void => {
    const { store, done, undone } = this;
    let allowed = this.#hostBudget + this.originalBytes;
    while (store.hostBytes > allowed && done.length + undone.length > 0) {
      const oldest = done.shift();
      if (!oldest) this.#free(undone.shift() as Step);
      for (const [tile, snapshot] of oldest ?? []) {
        if (this.#originals.has(tile)) {
          store.free(snapshot);
        } else {
          this.#originals.set(tile, snapshot);
          allowed += snapshot.bytes?.length ?? 0;
        }
      }
    }
  };
}
