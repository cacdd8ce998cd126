import { Batch, copyOf, type Ink, tilesAtMost } from './batch.ts';
import type { Op, SaveTilesOp } from './ops.ts';
import type { Plane, Region } from './regions.ts';
import type { Tuning } from './tuning.ts';
import { type Needs, needsOf } from './variants.ts';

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
  /** The undo copies of each plane that nothing has written since. */
  readonly #saved = new Map<Plane, SaveTilesOp>();
  readonly #spare: Batch[] = [];

  constructor(tuning: Tuning) {
    this.tuning = tuning;
  }

  add(op: Op, reads: readonly (Plane | undefined)[], ...writes: Plane[]): void {
    for (const plane of reads) if (plane) this.#open.delete(plane);
    for (const plane of writes) {
      this.#open.delete(plane);
      this.#saved.delete(plane);
      this.#written.set(plane, this.ops.length);
    }
    if (op.kind === 'save-tiles') this.#saved.set(op.surface, op);
    this.ops.push(op);
  }

  /** The batch to add so many patches to. Their source must not be their target. */
  batchFor(
    target: Plane,
    source: Plane | undefined,
    needs: Needs,
    patches: number,
    entries: number,
  ): Batch {
    if (source) this.#open.delete(source);
    const open = this.#open.get(target);
    if (
      open?.hasRoom(needs, patches, entries) &&
      (!source || (open.canRead(source) && (this.#written.get(source) ?? -1) < open.position))
    ) {
      return open;
    }
    const batch = this.#spare.pop() ?? new Batch(target, this.tuning);
    batch.reset(target, this.ops.length, this.#saved.get(target));
    this.add(batch, [], target);
    this.#open.set(target, batch);
    return batch;
  }

  /** Copies a region to another of its size, on another plane. */
  copy(from: Region, to: Region): void {
    this.paint(to, copyOf(from));
  }

  /** Draws one patch that exactly covers a region. */
  paint(region: Region, ink: Ink): void {
    const { plane, x, y, width, height } = region;
    const needs = needsOf(ink);
    const batch = this.batchFor(plane, ink.source?.plane, needs, 1, tilesAtMost(region, plane));
    batch.add(ink, needs, x, y, width, height, 0, 0);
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
    this.#saved.clear();
  }
}
