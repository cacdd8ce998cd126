import { stateOf } from '../api/editable.ts';
import type { Optional } from '../api/options.ts';
import { type Editable, runtimeOf } from '../api/patcher.ts';
import { checkArea } from '../check/geometry.ts';
import { fields, flag, keys, noMoreOptions, refuse, within } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import { MAX_PAGED_SIDE } from '../common/limits.ts';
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

/** What `History` and `SharedSurface` have in common, so that an app can hold either. */
export interface Undoable {
  /** How many times `undo` would succeed. */
  readonly undoCount: number;
  readonly redoCount: number;
  /** Makes one step of the edits since the last. Returns whether there were any. */
  commit(): boolean;
  /** Takes back the edits since the last commit, for good. Returns whether there were any. */
  discard(): boolean;
  /** Commits, and takes back the newest step. Gives whether there was one. */
  undo(): boolean | Promise<boolean>;
  redo(): boolean | Promise<boolean>;
}

const OPTIONS = keys('budget', 'hostBudget');
const REVERT_OPTIONS = keys('commit');

/** Whether a revert is a step of its own. */
export function checkCommit(options: unknown, usual: boolean): boolean {
  const { commit = usual } = fields('options', options, REVERT_OPTIONS);
  return flag('commit', commit);
}

export function openJournal(surfaces: Editable | readonly Editable[], options: unknown): Journal {
  const all = [surfaces].flat();
  const states = [...new Set(all)].map(stateOf);
  if (new Set(all.map(({ patcher }) => patcher)).size !== 1)
    refuse(
      'surfaces',
      surfaces,
      'one or more, of one patcher',
      '',
      all.length > 0 ? 'wrong-owner' : undefined,
    );
  const given = fields('options', options, OPTIONS);
  const { budget = DEFAULT_BUDGET, hostBudget = DEFAULT_HOST_BUDGET } = given;
  return new Journal(
    runtimeOf(all[0].patcher),
    states,
    within('budget', budget, 0, Infinity),
    within('hostBudget', hostBudget, 0, Infinity),
  );
}

/** Undo for one surface, or for several with steps in common. It keeps only the tiles that each step touched. */
export class History implements Undoable {
  readonly #journal: Journal;

  constructor(surfaces: Editable | readonly Editable[], options?: HistoryOptions, ...surplus: []) {
    noMoreOptions('new History', surplus);
    this.#journal = openJournal(surfaces, options);
  }

  /** How many times `undo` would succeed. */
  get undoCount(): number {
    return this.#journal.done.length;
  }

  get redoCount(): number {
    return this.#journal.undone.length;
  }

  /** The GPU memory that the history holds, which `budget` bounds. */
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
    if (!journal.hasOpenStep) return false;
    journal.rewind(0);
    return true;
  }

  /**
   * Returns each surface, or a rectangle of it, to its texels at the history's construction, as one
   * more step. Returns false, and adds none, if nothing there was written.
   */
  revert(rect?: Rect, options?: RevertOptions, ...surplus: []): boolean {
    noMoreOptions('revert', surplus);
    const journal = this.#live();
    const area = checkArea('rect', rect, { width: MAX_PAGED_SIDE, height: MAX_PAGED_SIDE });
    const alone = checkCommit(options, true);
    if (alone) journal.commit();
    const wrote = journal.revert(area);
    if (alone) journal.commit();
    return wrote;
  }

  /** Resolves when the steps that the submits so far pushed past `budget` are on the host. */
  async settled(): Promise<void> {
    await this.#live().pool.spilled();
    this.#journal.surfaces[0].recorder.lifetime.check();
  }

  /** Frees every step. The surface keeps its texels, and can have a new history. */
  destroy(): void {
    this.#journal.close();
  }

  #live(): Journal {
    const { surfaces, closed } = this.#journal;
    for (const surface of surfaces) surface.check();
    if (!closed) return this.#journal;
    throw new PatchError(
      'destroyed',
      `The history of "${surfaces[0].label}" was destroyed. Make a new one.`,
    );
  }
}
