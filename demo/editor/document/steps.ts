import type { StackHistory } from './material.ts';

export interface UndoStatus {
  readonly undoCount: number;
  readonly redoCount: number;
  /** What the undo steps take, where that is known. */
  readonly memory?: { readonly gpuBytes: number; readonly hostBytes: number } | undefined;
}

/** One list of undo steps over the histories of all materials. A step is the histories that took part in it. */
export class Steps {
  readonly #histories: readonly StackHistory[];
  readonly #done: StackHistory[][] = [];
  readonly #undone: StackHistory[][] = [];

  /** The steps that the histories have already are never undone. */
  constructor(histories: readonly StackHistory[]) {
    this.#histories = histories;
  }

  get status(): UndoStatus {
    const sum = (of: (history: StackHistory) => number | undefined): number =>
      this.#histories.reduce((total, it) => total + (of(it) ?? 0), 0);
    const memory = {
      gpuBytes: sum((it) => it.gpuBytes),
      hostBytes: sum((it) => it.hostBytes) + sum((it) => it.originalBytes),
    };
    return {
      undoCount: reach(this.#done, 'undoCount'),
      redoCount: reach(this.#undone, 'redoCount'),
      memory: 'gpuBytes' in this.#histories[0] ? memory : undefined,
    };
  }

  commit(): void {
    const step = this.#histories.filter((it) => it.commit());
    if (step.length === 0) return;
    this.#done.push(step);
    this.#undone.length = 0;
  }

  /** Takes back the open step, for good. */
  discard(): void {
    for (const history of this.#histories) history.discard();
  }

  undo(): Promise<unknown> {
    return this.#move(this.#done, this.#undone, 'undo');
  }

  redo(): Promise<unknown> {
    return this.#move(this.#undone, this.#done, 'redo');
  }

  /** Resolves once no pending GPU or network work can change `status`. */
  settled(): Promise<unknown> {
    return Promise.all(this.#histories.map((it) => it.settled()));
  }

  async #move(from: StackHistory[][], to: StackHistory[][], call: 'undo' | 'redo'): Promise<void> {
    if (reach(from, `${call}Count`) === 0) return;
    const step = from.pop() as StackHistory[];
    to.push(step);
    await Promise.all(step.map((history) => history[call]()));
  }
}

/** How many of the newest steps the histories still have. A budget or a room's checkpoint drops old ones. */
function reach(steps: readonly StackHistory[][], count: 'undoCount' | 'redoCount'): number {
  const left = new Map<StackHistory, number>();
  const lacking = steps.findLastIndex((step) =>
    step.some((history) => {
      const remaining = (left.get(history) ?? history[count]) - 1;
      left.set(history, remaining);
      return remaining < 0;
    }),
  );
  return steps.length - 1 - lacking;
}
