import type { BlendMode } from '../common/blends.ts';
import { overlap, type Rect, type Size, whole } from '../common/rect.ts';
import type { Region, Subresource } from '../memory/handles.ts';
import { Batch, tilesAtMost } from './batch.ts';
import { accessOf, type Op, type SaveTilesOp } from './ops.ts';
import { copyOf, type Paint } from './paint.ts';
import { TILE_SHIFT } from './tiles.ts';
import type { Tuning } from './tuning.ts';
import { costOf, needsOf } from './variants.ts';

/** How many emptied batches keep their memory for the next frame. */
const SPARE_BATCHES = 16;

/** What the ops so far have done with one subresource. */
class Usage {
  /** The positions of the newest op that writes it, and of the one before. */
  lastWrite = -1;
  previousWrite = -1;
  /** The newest op that writes it, if that is a batch which patches may still join. */
  open?: Batch | undefined;
  /** What batches after the open one read. A patch that joined the open one would change what they see. */
  readLater: Rect[] = [];
  /** Undo's copies of its tiles, if nothing has written it since. */
  undoCopies?: SaveTilesOp | undefined;
}

/**
 * Recorded work in order. A patch joins its target's newest batch, ahead of later ops, wherever that
 * cannot show: none of them reads the texels that it writes, or writes those that it reads.
 */
export class Schedule {
  readonly ops: Op[] = [];
  readonly tuning: Tuning;
  /** Work that is being gathered, such as a stroke's dabs. It is scheduled before whatever comes next. */
  readonly deferred: (() => void)[] = [];
  readonly #usage = new Map<Subresource, Usage>();
  readonly #spare: Batch[] = [];
  /** The batch and the paint of the newest patch, if `repeat` may add another like it. */
  #newestBatch: Batch | undefined;
  #newestPaint: Paint | undefined;

  constructor(tuning: Tuning) {
    this.tuning = tuning;
  }

  flush(): void {
    if (this.deferred.length > 0) for (const work of this.deferred.splice(0)) work();
  }

  add(op: Op): void {
    this.flush();
    const { reads = [], writes = [] } = accessOf(op);
    this.#newestBatch = undefined;
    for (const subresource of reads) this.#usageOf(subresource).open = undefined;
    for (const subresource of writes) {
      const usage = this.#usageOf(subresource);
      usage.open = usage.undoCopies = undefined;
      usage.previousWrite = usage.lastWrite;
      usage.lastWrite = this.ops.length;
    }
    if (op.kind === 'save-tiles') this.#usageOf(op.surface).undoCopies = op;
    this.ops.push(op);
  }

  /** Draws a patch that lies within `to`, which is not its source. `Batch.add` explains `skipX, skipY`. */
  draw(to: Region, paint: Paint, skipX = 0, skipY = 0): void {
    const batch = this.#batchFor(to.subresource, to, paint, 1, entriesAtMost(to));
    batch.add(paint, to, skipX, skipY);
    const unclipped = to.width === paint.source?.width && to.height === paint.source.height;
    if (!unclipped || paint.brush) this.#newestBatch = undefined;
    this.#newestPaint = paint;
  }

  /**
   * Draws all of a source within the target, with its blend's usual threshold, if the newest patch was
   * just the same. It then shares that patch's place in the order, and its stamp. Returns whether it did.
   */
  repeat(target: Subresource, source: Region, blend: BlendMode, x: number, y: number): boolean {
    const batch = this.#newestBatch;
    const paint = this.#newestPaint as Paint;
    const { width, height } = source;
    if (
      this.deferred.length > 0 ||
      batch?.target !== target ||
      paint.source !== source ||
      paint.blend !== blend
    )
      return false;
    if (
      paint.threshold !== (blend.threshold ?? 0) ||
      !batch.hasRoom(paint, 1, entriesAtMost(source))
    )
      return false;
    batch.addStamped(paint, batch.stampIndices.data[batch.count - 1], x | 0, y | 0, width, height);
    return true;
  }

  /** Draws an unmapped source with its corner at every x, y pair, in as few batches as fit. */
  drawMany(target: Subresource, paint: Paint, xy: Int32Array): void {
    const { batchPatches, batchEntries } = this.tuning;
    const size = paint.source as Region;
    const entries = tilesAtMost(size, target);
    const room = Math.min(batchPatches, batchEntries / entries) / costOf(needsOf(paint));
    for (let first = 0; first < xy.length / 2; ) {
      const part = xy.subarray(2 * first, 2 * (first + Math.max(1, Math.floor(room))));
      const count = part.length / 2;
      first += this.#batchFor(target, whole(target), paint, count, count * entries).addMany(
        paint,
        size,
        part,
      );
    }
    this.#newestBatch = undefined;
  }

  /** Copies a region to another of its size, on another subresource. */
  copy(from: Region, to: Region): void {
    this.draw(to, copyOf(from));
  }

  /** Forgets the ops, once they are encoded. */
  clear(): void {
    // Last first, so that the next frame's batches get the memory of their like in this one.
    for (const op of this.ops.slice(0, SPARE_BATCHES * 2).reverse()) {
      if (op.kind === 'patches' && this.#spare.length < SPARE_BATCHES) this.#spare.push(op);
    }
    this.ops.length = this.deferred.length = 0;
    this.#usage.clear();
    this.#newestBatch = undefined;
  }

  #usageOf(subresource: Subresource): Usage {
    let usage = this.#usage.get(subresource);
    if (!usage) {
      usage = new Usage();
      this.#usage.set(subresource, usage);
    }
    return usage;
  }

  /** The batch for so many patches, which lie within `box`. */
  #batchFor(target: Subresource, box: Rect, paint: Paint, count: number, entries: number): Batch {
    this.flush();
    const written = this.#usageOf(target);
    const { source, mask } = paint;
    let batch = written.open;
    if (
      !batch?.hasRoom(paint, count, entries) ||
      written.readLater.some((rect) => overlap(box, rect)) ||
      (source && this.#changesAfter(written, source)) ||
      (mask && this.#changesAfter(written, mask))
    ) {
      batch = (this.#spare.pop() ?? new Batch(target, this.tuning)).reset(
        target,
        written.undoCopies,
      );
      this.add(batch);
      written.open = batch;
      written.readLater = [];
    }
    if (source) this.#noteRead(written, source);
    if (mask) this.#noteRead(written, mask);
    this.#newestBatch = written.readLater.length === 0 ? batch : undefined;
    return batch;
  }

  /** Whether an op after the target's last write may write a region. Only an open batch is looked into. */
  #changesAfter({ lastWrite }: Usage, region: Region): boolean {
    const read = this.#usage.get(region.subresource);
    if (!read || read.lastWrite <= lastWrite) return false;
    return !read.open || read.previousWrite > lastWrite || read.open.writes(region);
  }

  /** Keeps patches that would change a region out of batches that come before the target's last write. */
  #noteRead({ lastWrite }: Usage, region: Region): void {
    const read = this.#usage.get(region.subresource);
    if (!read?.open || read.lastWrite >= lastWrite || read.readLater.at(-1) === region) return;
    if (read.readLater.push(region) > this.tuning.overlapTests) read.open = undefined;
  }
}

const entriesAtMost = ({ width, height }: Size): number =>
  ((width >> TILE_SHIFT) + 2) * ((height >> TILE_SHIFT) + 2);
