import type { Rect } from '../common/rect.ts';
import { tilesOf } from '../edit/draw.ts';
import type { KernelEdit, Read } from '../edit/edit.ts';
import type { SourceTexels } from '../edit/source-texels.ts';
import { record } from '../edit/stages.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import type { Journal } from '../history/journal.ts';
import type { Schedule } from '../plan/schedule.ts';

/** The group whose work a schedule has waiting. That of another may depend on it. */
const waitingGroup = new WeakMap<Schedule, object>();

/**
 * Small pieces of work on one surface, such as dabs. Each is recorded as an edit at once, but waits to be
 * drawn until other work or a submit follows. So a frame's pieces share their dispatches.
 */
export class Deferred<Item> {
  readonly #target: SurfaceState;
  readonly #group: object;
  readonly #draw: (items: Item[]) => void;
  #waiting: Item[] = [];
  /** The undo step that those belong to. */
  #step: { readonly open: boolean } | undefined;

  /** The members of a `group` wait together, and must not read each other's surfaces. */
  constructor(target: SurfaceState, group: object, draw: (items: Item[]) => void) {
    this.#target = target;
    this.#group = group;
    this.#draw = draw;
  }

  /** Refuses work that writes within these boxes, or returns the function that records it. */
  plan(
    boxes: readonly Rect[],
    reads: readonly Read[],
    itemsOf: (sources: readonly SourceTexels[]) => readonly Item[],
  ): () => void {
    const target = this.#target;
    const edit: KernelEdit = { kind: 'kernel', target, reads, boxes, draw() {} };
    target.residency?.reserve(tilesOf(edit), false);
    return () => {
      // Undo's copies would flush what waits, although they are of other tiles. So would halving a source.
      const { deferred } = target.recorder.schedule;
      const aside = this.#mayWaitOn() ? deferred.splice(0) : [];
      const draw: KernelEdit['draw'] = (_, sources) => {
        const items = itemsOf(sources);
        deferred.push(...aside.splice(0));
        // Pages are made now, so that work which is recorded before the drawing finds them.
        if (target.residency) target.levels[0].holding(target.written);
        this.#add(items);
      };
      try {
        record({ ...edit, draw });
      } finally {
        // Work that was planned along with this may have used up a paged surface's budget.
        deferred.push(...aside);
      }
    };
  }

  /** Whether no capture can need the waiting work drawn: a read may, and so does a new undo step. */
  #mayWaitOn(): boolean {
    const { recorder, captures } = this.#target;
    if (waitingGroup.get(recorder.schedule) !== this.#group) return false;
    return (
      this.#waiting.length === 0 ||
      captures.size === 0 ||
      (captures.size === 1 && this.#step?.open === true)
    );
  }

  #add(items: readonly Item[]): void {
    const { schedule, log } = this.#target.recorder;
    if (this.#waiting.length === 0) {
      if (waitingGroup.get(schedule) !== this.#group) schedule.flush();
      waitingGroup.set(schedule, this.#group);
      this.#step = (this.#target.journal as Journal | undefined)?.done.at(-1);
      schedule.deferred.push(() => this.#draw(this.#waiting.splice(0)));
      log.whenCancelled(() => {
        this.#waiting = [];
      });
    }
    for (const item of items) this.#waiting.push(item);
  }
}
