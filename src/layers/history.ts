import { checkArea } from '../check/geometry.ts';
import { fields, keys, noMoreOptions, within } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { Rect } from '../common/rect.ts';
import type { HistoryOptions, Undoable } from '../history/history.ts';
import { DEFAULT_BUDGET, DEFAULT_HOST_BUDGET } from '../history/journal.ts';
import { LayerJournal } from './journal.ts';
import { type LayerStack, stackStateOf } from './stack.ts';
import type { StackState } from './stack-state.ts';
import { LayerSurface } from './surface.ts';

const OPTIONS = keys('budget', 'hostBudget');

/** Undo for a whole stack: its paint, its masks, its layers' properties and their order. */
export class LayerHistory implements Undoable {
  readonly #stack: StackState;
  readonly #journal: LayerJournal;

  constructor(stack: LayerStack, options?: HistoryOptions, ...surplus: []) {
    noMoreOptions('new LayerHistory', surplus);
    this.#stack = stackStateOf(stack);
    const given = fields('options', options, OPTIONS);
    const { budget = DEFAULT_BUDGET, hostBudget = DEFAULT_HOST_BUDGET } = given;
    this.#journal = new LayerJournal(
      this.#stack,
      within('budget', budget, 0, Infinity),
      within('hostBudget', hostBudget, 0, Infinity),
    );
  }

  get undoCount(): number {
    return this.#journal.done.length;
  }

  get redoCount(): number {
    return this.#journal.undone.length;
  }

  /** The GPU memory that it holds, which `budget` bounds. */
  get gpuBytes(): number {
    return this.#journal.pool.gpuBytes;
  }

  /** The host memory of its steps, which `hostBudget` bounds. */
  get hostBytes(): number {
    return this.#journal.pool.hostBytes - this.originalBytes;
  }

  /** The host memory kept from dropped steps for `revert`: at most one copy of each touched tile. */
  get originalBytes(): number {
    return this.#journal.originalBytes;
  }

  commit(): boolean {
    return this.#live().commit();
  }

  undo(): boolean {
    const journal = this.#live();
    journal.commit();
    return journal.takeBack(journal.done, journal.undone);
  }

  redo(): boolean {
    const journal = this.#live();
    return journal.takeBack(journal.undone, journal.done);
  }

  discard(): boolean {
    const journal = this.#live();
    return journal.hasOpenStep && journal.takeBack(journal.done);
  }

  /**
   * Returns a layer's surface or mask, or a rectangle of it, to its texels at the history's construction. It joins
   * the open step. Returns false if nothing there was written.
   */
  revert(surface: LayerSurface, rect?: Rect, ...surplus: []): boolean {
    noMoreOptions('revert', surplus);
    const journal = this.#live();
    return journal.revert(
      LayerSurface.checkIn(this.#stack, surface),
      checkArea('rect', rect, surface),
    );
  }

  /** Resolves when the steps that the submits so far pushed past `budget` are on the host. */
  async settled(): Promise<void> {
    await this.#live().pool.spilled();
    this.#stack.runtime.lifetime.check();
  }

  /** Frees every step. The stack stays as it is, and can have a new history. */
  destroy(): void {
    this.#journal.close();
  }

  #live(): LayerJournal {
    const { label } = this.#stack.check().shape;
    if (!this.#journal.closed) return this.#journal;
    throw new PatchError('destroyed', `The history of "${label}" was destroyed. Make a new one.`);
  }
}
