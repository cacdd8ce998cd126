import { type Editable, sheetOf } from '../api/editable.ts';
import type { Optional } from '../api/options.ts';
import { checkArea } from '../check/geometry.ts';
import { fields, flag, keys, within } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { Rect } from '../common/rect.ts';
import { DEFAULT_BUDGET, DEFAULT_HOST_BUDGET, Journal } from './journal.ts';

export type HistoryOptions = Optional<{
  /** Bytes of GPU memory, past which old steps move to the host. 256 MiB by default. */
  budget: number;
  /** Bytes of host memory, past which the oldest steps are dropped. 2 GiB by default. */
  hostBudget: number;
}>;

export type RevertOptions = Optional<{
  /** With false, the revert joins the open step, which stays open. */
  commit: boolean;
}>;

const OPTIONS = keys('budget', 'hostBudget');
const REVERT_OPTIONS = keys('commit');

export function openJournal(surface: Editable, options: unknown): Journal {
  const sheet = sheetOf('surface', surface);
  const given = fields('options', options, OPTIONS);
  const { budget = DEFAULT_BUDGET, hostBudget = DEFAULT_HOST_BUDGET } = given;
  const bytes = (name: string, value: unknown): number => within(name, value, 0, Infinity);
  return new Journal(sheet, bytes('budget', budget), bytes('hostBudget', hostBudget));
}

/** Undo for one surface. It keeps only the tiles that each step touched. */
export class History {
  readonly #journal: Journal;

  constructor(surface: Editable, options?: HistoryOptions) {
    this.#journal = openJournal(surface, options);
  }

  /** How many times `undo` would succeed. */
  get undoCount(): number {
    return this.#journal.done.length + Math.sign(this.#journal.open.size);
  }

  get redoCount(): number {
    return this.#journal.undone.length;
  }

  /** The GPU memory that the history holds, which `budget` bounds. */
  get gpuBytes(): number {
    return this.#journal.store.gpuBytes;
  }

  /** The host memory of its steps, which `hostBudget` bounds. */
  get hostBytes(): number {
    return this.#journal.store.hostBytes - this.originalBytes;
  }

  /** The host memory kept from dropped steps for `revert`: at most one copy of each touched tile. */
  get originalBytes(): number {
    return this.#journal.originalBytes;
  }

  /** Ends a step. Returns false, and adds none, if nothing was written since the last. */
  commit(): boolean {
    return this.#live().commit();
  }

  /** Commits an open step, and takes back the newest. Returns whether there was one. */
  undo(): boolean {
    const journal = this.#live();
    journal.commit();
    return journal.swap(journal.done, journal.undone);
  }

  redo(): boolean {
    const journal = this.#live();
    return journal.swap(journal.undone, journal.done);
  }

  /** Takes back the open step for good, as a cancelled stroke. Returns whether there was one. */
  discard(): boolean {
    const journal = this.#live();
    if (journal.open.size === 0) return false;
    journal.rollBack(0);
    return true;
  }

  /**
   * Returns the surface, or a rectangle of it, to its texels at the history's construction, as one
   * more step. Returns false, and adds none, if nothing there was written.
   */
  revert(rect?: Rect, options?: RevertOptions): boolean {
    const journal = this.#live();
    const area = checkArea('rect', rect, journal.sheet);
    const { commit = true } = fields('options', options, REVERT_OPTIONS);
    const alone = flag('commit', commit);
    if (alone) journal.commit();
    const wrote = journal.revert(area);
    if (alone) journal.commit();
    return wrote;
  }

  /** Resolves when the steps that the submits so far pushed past `budget` are on the host. */
  async settled(): Promise<void> {
    await this.#live().store.settled();
    this.#journal.sheet.engine.lifetime.check();
  }

  /** Frees every step. The surface keeps its texels, and can have a new history. */
  destroy(): void {
    this.#journal.close();
  }

  #live(): Journal {
    const { sheet, closed } = this.#journal;
    sheet.check();
    if (!closed) return this.#journal;
    throw new PatchError(
      'destroyed',
      `The history of "${sheet.label}" was destroyed. Make a new one.`,
    );
  }
}
