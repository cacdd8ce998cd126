import { Batch, copyOf } from './batch.ts';
import type { Op } from './ops.ts';
import type { Plane, Region } from './regions.ts';
import { BRUSH_COST, type Tuning } from './tuning.ts';

/** How many emptied batches keep their memory for the next frame. */
const SPARE_BATCHES = 16;

/**
 * Recorded work in order. A patch joins its target's newest batch, ahead of later ops, wherever that
 * cannot show: nothing since has used the target, or written the patch's source.
 */
export class Schedule {
  readonly ops: Op[] = [];
  readonly tuning: Tuning;
  /** Each plane's batch that patches may still join. */
  readonly #open = new Map<Plane, Batch>();
  /** The position of each plane's newest write. */
  readonly #written = new Map<Plane, number>();
  readonly #spare: Batch[] = [];

  constructor(tuning: Tuning) {
    this.tuning = tuning;
  }

  add(op: Op, reads: readonly (Plane | undefined)[], ...writes: Plane[]): void {
    for (const plane of reads) if (plane) this.#open.delete(plane);
    for (const plane of writes) {
      this.#open.delete(plane);
      this.#written.set(plane, this.ops.length);
    }
    this.ops.push(op);
  }

  /** The batch to add so many patches to. Their source must not be their target. */
  batchFor(target: Plane, source: Plane | undefined, patches: number, entries: number): Batch {
    if (source) this.#open.delete(source);
    const open = this.#open.get(target);
    const cost = open?.usesBrushes ? BRUSH_COST : 1;
    if (
      open &&
      (open.count + patches) * cost <= this.tuning.batchPatches &&
      (open.entries + entries) * cost <= this.tuning.batchEntries &&
      (!source || (open.canRead(source) && (this.#written.get(source) ?? -1) < open.position))
    ) {
      return open;
    }
    const batch = (this.#spare.pop() ?? new Batch(target)).reset(target, this.ops.length);
    this.add(batch, [], target);
    this.#open.set(target, batch);
    return batch;
  }

  /** Copies a region to another of its size, on another plane. */
  copy(from: Region, to: Region): void {
    const batch = this.batchFor(to.plane, from.plane, 1, 1);
    batch.add(copyOf(from), to.x, to.y, to.width, to.height, 0, 0);
  }

  /** Forgets the ops, once they are encoded. */
  clear(): void {
    // Last first, so that the next frame's batches get the memory of their like in this one.
    for (const op of this.ops.slice(0, SPARE_BATCHES * 2).reverse()) {
      if (op.kind === 'patches' && this.#spare.length < SPARE_BATCHES) this.#spare.push(op);
    }
    this.ops.length = 0;
    this.#open.clear();
    this.#written.clear();
  }
}
