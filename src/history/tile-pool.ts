import { FORMATS, type StorageFormat } from '../common/formats.ts';
import { clamp, MIB } from '../common/numbers.ts';
import type { Rect } from '../common/rect.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import {
  bufferHandle,
  regionOf,
  type Subresource,
  subresourceOf,
  textureHandle,
} from '../memory/handles.ts';
import type { Submission } from '../memory/rollback.ts';
import { addJob } from '../plan/bin.ts';
import type { SaveTilesOp } from '../plan/ops.ts';
import type { Page } from '../plan/page-table.ts';
import { copyOf, type Paint, ZEROS } from '../plan/paint.ts';
import { SLOT_ROWS, slotRect, slotsSize, TILE } from '../plan/tiles.ts';
import { Words } from '../plan/words.ts';
import { download } from '../runtime/download.ts';
import type { Runtime } from '../runtime/runtime.ts';

/** A slab takes at most an eighth of the budget, within these sizes, so that a spill is a small step. */
const MAX_SLAB_BYTES = 64 * MIB;
const MIN_SLAB_SLOTS = 16;

/** The texels that a tile once had. With neither a slab nor bytes, they were zeros. */
export interface TileCopy {
  readonly surface: SurfaceState;
  readonly tile: number;
  slab: Slab | undefined;
  readonly slot: number;
  bytes: Uint8Array<ArrayBuffer> | undefined;
}

/** Copies of one surface's tiles, by tile index. */
export type TileCopies = Map<number, TileCopy>;

/** A texture of slots for tiles. It is filled once, in order, and leaves the GPU as a whole. */
interface Slab {
  readonly subresource: Subresource;
  readonly slots: number;
  /** By slot. One that is freed has no slab any more. */
  readonly copies: TileCopy[];
  live: number;
  lastWrite: Submission;
  spill: Promise<void> | undefined;
}

const tileBytes = (format: StorageFormat): number => TILE * TILE * FORMATS[format].bytes;

/** Copies of tiles: on the GPU within a budget, and the oldest on the host. */
export class TilePool {
  hostBytes = 0;
  readonly #runtime: Runtime;
  readonly #budget: number;
  readonly #onSpill: () => void;
  /** Every texture that counts against the budget, and those of them that are free for a new slab. */
  readonly #textures = new Set<Subresource>();
  readonly #spare = new Set<Subresource>();
  /** Oldest first. */
  readonly #slabs = new Set<Slab>();
  readonly #filling = new Map<StorageFormat, Slab>();
  /** By page: the op that can still take more jobs, for the same copies in the same submission. */
  readonly #saving = new Map<Subresource, { op: SaveTilesOp; copies: TileCopies }>();
  #submission: Submission | undefined;

  constructor(runtime: Runtime, budget: number, onSpill: () => void = () => {}) {
    this.#runtime = runtime;
    this.#budget = budget;
    this.#onSpill = onSpill;
  }

  get gpuBytes(): number {
    let bytes = 0;
    for (const { texture } of this.#textures) bytes += texture.failed ? 0 : texture.bytes;
    return bytes;
  }

  /**
   * Copies those of the tiles that `copies` lacks. It must have seen every write since its first, which
   * lets a copy join an earlier op, so that the patches in between stay one batch.
   */
  capture(copies: TileCopies, surface: SurfaceState, tiles: readonly number[]): void {
    const fresh = tiles.filter((tile) => !copies.has(tile));
    if (fresh.length === 0) return;
    const { log, resources } = this.#runtime;
    const first = this.#submission !== log.recording;
    if (first) this.#saving.clear();
    this.#submission = log.recording;
    const size = copies.size;
    let jobs: Words | undefined;
    let lastPage: Page | undefined;
    let lastSlab: Slab | undefined;
    fresh.forEach((tile, i) => {
      const { x, y } = surface.written.rectOf(tile);
      const page = surface.levels[0].at(x, y);
      // Room for those to follow, and for a step that goes on growing as it has.
      const slab = page && this.#slabFor(surface, Math.max(fresh.length - i, 3 * size));
      const copy = { surface, tile, slab, slot: slab?.copies.length ?? 0, bytes: undefined };
      copies.set(tile, copy);
      if (!page || !slab) return;
      if (!jobs || page !== lastPage || slab !== lastSlab)
        jobs = this.#jobsFor(copies, page.subresource, slab);
      lastPage = page;
      lastSlab = slab;
      addJob(jobs, x - page.x, y - page.y, copy.slot, 0, 1);
      slab.lastWrite = log.recording;
      slab.live++;
      if (slab.copies.push(copy) === slab.slots) this.#filling.delete(slab.subresource.format);
    });
    if (first) resources.afterSubmit(() => this.#keepBudget());
    log.whenCancelled(() => {
      for (const tile of fresh) {
        this.free(copies.get(tile) as TileCopy);
        copies.delete(tile);
      }
    });
  }

  /** The paint that puts a copy back on its `rect`, for an edit that is recorded before the next submit. */
  paintOf({ surface, slab, slot, bytes }: TileCopy, { width, height }: Rect): Paint {
    if (slab) return copyOf(regionOf(slab.subresource, { ...slotRect(slot), width, height }));
    if (!bytes) return ZEROS;
    const { atlas, schedule } = this.#runtime;
    const to = atlas.allocate(surface.format.storage, { width, height });
    schedule.add({ kind: 'upload', bytes, bytesPerRow: bytes.length / TILE, to });
    atlas.release(to);
    return copyOf(to);
  }

  free(copy: TileCopy): void {
    const { slab, bytes } = copy;
    copy.slab = copy.bytes = undefined;
    this.hostBytes = Math.max(0, this.hostBytes - (bytes?.length ?? 0));
    if (slab && --slab.live === 0 && slab !== this.#filling.get(slab.subresource.format))
      this.#close(slab);
  }

  /** Resolves when no slab is on its way to the host. */
  async spilled(): Promise<void> {
    await Promise.all([...this.#slabs].map(({ spill }) => spill));
  }

  destroy(): void {
    for (const slab of this.#slabs) slab.copies.length = 0;
    for (const subresource of this.#textures) this.#release(subresource);
    this.#slabs.clear();
    this.hostBytes = 0;
  }

  #jobsFor(copies: TileCopies, page: Subresource, { subresource }: Slab): Words {
    let saving = this.#saving.get(page);
    if (saving?.copies !== copies) {
      saving = { op: { kind: 'save-tiles', surface: page, jobs: new Map() }, copies };
      this.#saving.set(page, saving);
      this.#runtime.schedule.add(saving.op);
    }
    const { jobs } = saving.op;
    if (!jobs.has(subresource)) jobs.set(subresource, new Words());
    return jobs.get(subresource) as Words;
  }

  /** Slabs start small and grow with the step and with what is held, so that a light user pays for little. */
  #slabFor({ format: { storage: format }, label }: SurfaceState, wanted: number): Slab {
    const filling = this.#filling.get(format);
    if (filling && !filling.subresource.texture.failed) return filling;
    if (filling) this.#close(filling);

    const bytes = tileBytes(format);
    let subresource = [...this.#spare].findLast((it) => it.format === format && !it.texture.failed);
    if (!subresource) {
      const most = Math.max(Math.min(this.#budget / 8, MAX_SLAB_BYTES) / bytes, SLOT_ROWS);
      const slots = Math.floor(
        clamp(Math.max(wanted, this.gpuBytes / bytes / 4), MIN_SLAB_SLOTS, most),
      );
      const size = slotsSize(slots > SLOT_ROWS ? slots - (slots % SLOT_ROWS) : slots);
      subresource = subresourceOf(textureHandle(`${label} (history)`, format, size));
    }
    const [slots, lastWrite] = [subresource.texture.bytes / bytes, this.#runtime.log.recording];
    const slab = { subresource, slots, copies: [], live: 0, lastWrite, spill: undefined };
    this.#spare.delete(subresource);
    this.#textures.add(subresource);
    this.#slabs.add(slab);
    this.#filling.set(format, slab);
    return slab;
  }

  /** A slab's texture is kept for the next one only if the budget has room for it. */
  #close(slab: Slab): void {
    if (!this.#slabs.delete(slab)) return;
    const { subresource } = slab;
    if (this.gpuBytes > this.#budget || subresource.texture.failed) this.#release(subresource);
    else
      this.#runtime.resources.afterSubmit(
        () => this.#textures.has(subresource) && this.#spare.add(subresource),
      );
  }

  #release(subresource: Subresource): void {
    this.#textures.delete(subresource);
    this.#spare.delete(subresource);
    this.#runtime.resources.release(subresource.texture);
  }

  #keepBudget(): void {
    const { lifetime, log } = this.#runtime;
    if (this.gpuBytes <= this.#budget || lifetime.ended) return;
    for (const subresource of this.#spare) this.#release(subresource);
    let excess = this.gpuBytes - this.#budget;
    for (const slab of this.#slabs) {
      // A slab with writes that are still only recorded gets its turn after their submit.
      if (excess <= 0 || slab.lastWrite === log.recording) break;
      const { format, texture } = slab.subresource;
      excess -= texture.failed ? 0 : texture.bytes;
      if (slab === this.#filling.get(format)) this.#filling.delete(format);
      if (slab.live === 0) this.#close(slab);
      // Calls on the patcher report a lost device.
      else slab.spill ??= this.#spill(slab).catch(() => {});
    }
  }

  /** A column of slots is one tile wide, so in the buffer each tile's bytes lie together. */
  async #spill(slab: Slab): Promise<void> {
    const { subresource } = slab;
    const size = tileBytes(subresource.format);
    const pieces = Array.from({ length: subresource.width / TILE }, (_, column) => ({
      from: { subresource, x: column * TILE, y: 0, width: TILE, height: subresource.height },
      offset: column * SLOT_ROWS * size,
    }));
    const buffer = bufferHandle('readback', subresource.texture.bytes);
    const op = { kind: 'read', buffer, bytesPerRow: size / TILE, pieces, clear: false } as const;
    await download(this.#runtime, op, (mapped) => {
      for (const copy of slab.copies) {
        if (!copy.slab) continue;
        copy.bytes = mapped.slice(copy.slot * size, (copy.slot + 1) * size);
        copy.slab = undefined;
        this.hostBytes += size;
      }
      this.#close(slab);
      this.#onSpill();
    });
    // If its buffer was refused, the slab stays whole and gets another turn after a later submit.
    slab.spill = undefined;
  }
}
