import { type Editable, History, type Rect } from 'texpatch';
import type { Paintable } from 'texpatch/paint';

export interface UndoStatus {
  readonly undoCount: number;
  readonly redoCount: number;
  /** What the undo steps take, where that is known. */
  readonly memory?: { readonly gpuBytes: number; readonly hostBytes: number };
}

/** Takes edits and undoes them: a surface with a `History`, or a `SharedSurface`. */
export interface EditTarget {
  /** What a `Stroke` paints on. */
  readonly paintable: Paintable;
  apply: Editable['apply'];
  undoStatus(): UndoStatus;
  /** Ends a step. */
  commit(): void;
  /** Takes back the open step, for good. */
  discard(): void;
  /** Puts the original back, in a rectangle or everywhere, as part of the open step. */
  revert(rect?: Rect): void;
  undo(): unknown;
  redo(): unknown;
  /** Resolves once no pending GPU or network work can change `undoStatus`. */
  settled(): Promise<void>;
  destroy(): void;
}

/** `recover` writes the autosaved tiles back. Undo never removes them, but Revert does. */
export async function historyTarget(
  surface: Editable,
  recover: () => Promise<void>,
): Promise<EditTarget> {
  const history = new History(surface);
  await recover();
  const floor = Number(history.commit());
  return {
    paintable: surface,
    apply: (source, options) => surface.apply(source, options),
    undoStatus: () => ({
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
