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
  readonly #floors: ReadonlyMap<StackHistory, number>;
  readonly #done: StackHistory[][] = [];
  readonly #undone: StackHistory[][] = [];

  /** The steps that the histories have already are never undone. */
  constructor(histories: readonly StackHistory[]) {
    this.#histories = histories;
    this.#floors = new Map(histories.map((it) => [it, it.undoCount]));
  }

  get status(): UndoStatus {
    const sum = (of: (history: StackHistory) => number | undefined): number =>
      this.#histories.reduce((total, it) => total + (of(it) ?? 0), 0);
    const memory = {
      gpuBytes: sum((it) => it.gpuBytes),
      hostBytes: sum((it) => it.hostBytes) + sum((it) => it.originalBytes),
    };
    return {
      undoCount: this.#reach('undo'),
      redoCount: this.#reach('redo'),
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
    if (this.#reach(call) === 0) return;
    const step = from.pop() as StackHistory[];
    to.push(step);
    await Promise.all(step.map((history) => history[call]()));
  }

  /** How many of the steps the histories still have. A budget, a room's checkpoint or a lack of memory drops some. */
  #reach(call: 'undo' | 'redo'): number {
    const steps = call === 'undo' ? this.#done : this.#undone;
    const left = new Map(
      [...this.#floors].map(([it, floor]) => [
        it,
        call === 'undo' ? it.undoCount - floor : it.redoCount,
      ]),
    );
    const lacking = steps.findLastIndex((step) => {
      for (const history of step) left.set(history, (left.get(history) ?? 0) - 1);
      return step.some((history) => (left.get(history) ?? 0) < 0);
    });
    return steps.length - 1 - lacking;
  }
}
