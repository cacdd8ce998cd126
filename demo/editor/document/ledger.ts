import { type Editable, History, type Rect } from 'texpatch';

export interface Tally {
  readonly undoCount: number;
  readonly redoCount: number;
  /** What the undo steps take, where that is known. */
  readonly memory?: { readonly gpuBytes: number; readonly hostBytes: number };
}

/** Where edits go, and how they are taken back: alone with a history, or among peers. */
export interface Ledger {
  /** Whether every call goes to peers, so that a tool should make few. */
  readonly shared: boolean;
  apply: Editable['apply'];
  tally(): Tally;
  /** Ends a step. */
  commit(): void;
  /** Takes back the open step, for good. */
  discard(): void;
  /** Puts the original back, in a rectangle or everywhere, as part of the open step. */
  revert(rect?: Rect): void;
  undo(): unknown;
  redo(): unknown;
  /** Resolves once nothing that is under way will change the tally. */
  settled(): Promise<void>;
  destroy(): void;
}

/** `recover` writes earlier work back. Undo stops short of it, while Revert goes past it. */
export async function historyLedger(
  surface: Editable,
  recover: () => Promise<void>,
): Promise<Ledger> {
  const history = new History(surface);
  await recover();
  const floor = Number(history.commit());
  return {
    shared: false,
    apply: (source, options) => surface.apply(source, options),
    tally: () => ({
      undoCount: Math.max(history.undoCount - floor, 0),
      redoCount: history.redoCount,
      memory: { gpuBytes: history.gpuBytes, hostBytes: history.hostBytes + history.originalBytes },
    }),
    commit: () => history.commit(),
    discard: () => history.discard(),
    revert: (rect) => history.revert(rect, { commit: false }),
    undo: () => history.undoCount > floor && history.undo(),
    redo: () => history.redo(),
    settled: () => history.settled(),
    destroy: () => history.destroy(),
  };
}
