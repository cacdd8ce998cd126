import { FORMATS, type StorageFormat } from '../common/formats.ts';
import { clamp, MIB } from '../common/numbers.ts';
import type { Rect } from '../common/rect.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { MAP_READ } from '../gpu/usage.ts';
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
import { onPage } from '../plan/page-table.ts';
import { copyOf, type Paint, ZEROS } from '../plan/paint.ts';
import { SLOT_ROWS, slotRect, slotsSize, TILE, TileSet } from '../plan/tiles.ts';
import { Words } from '../plan/words.ts';
import type { Runtime } from '../runtime/runtime.ts';

/** A slab takes at most an eighth of the budget, within these sizes, so that a spill is a small step. */
const MAX_SLAB_BYTES = 64 * MIB;
const MIN_SLAB_SLOTS = 16;

/**
 * The texels that some tiles once had, in neighbouring slots of a slab or else on the host. With neither,
 * they were zeros. A storm saves thousands of tiles, so no tile has an object of its own.
 */
export interface TileRun {
  /** `FREED` for one that is given up. */
  readonly tiles: number[];
  slab: Slab | undefined;
  readonly firstSlot: number;
  bytes: (Uint8Array<ArrayBuffer> | undefined)[];
}

export const FREED = -1;

/**
 * A texture of slots for tiles. It is filled once, in order, and leaves the GPU as a whole. Once no slot is
 * live, its texture may serve a new slab.
 */
interface Slab {
  readonly subresource: Subresource;
  readonly runs: TileRun[];
  /** How many slots it may fill, how many it has, and how many of those are not freed. */
  slots: number;
  filled: number;
  live: number;
  lastWrite?: Submission;
  lastRead?: Submission;
  spill?: Promise<void> | undefined;
}

/** The runs that a surface's tiles were last added to. */
interface OpenRuns {
  readonly runs: TileRun[];
  readonly tiles: TileSet;
  /** By texture, the op that can take more jobs as long as `submission` is being recorded. */
  readonly ops: Map<Subresource, SaveTilesOp>;
  submission?: Submission;
}

const tileBytes = (format: StorageFormat): number => TILE * TILE * FORMATS[format].bytes;

const gpuBytesOf = ({ subresource: { texture } }: Slab): number =>
  texture.failed ? 0 : texture.bytes;

export const hostBytesOf = ({ bytes }: TileRun): number =>
  bytes.reduce((sum, it) => sum + (it?.length ?? 0), 0);

/** Copies of tiles: on the GPU within a budget, and the oldest on the host. */
export class TilePool {
  hostBytes = 0;
  readonly #runtime: Runtime;
  readonly #budget: number;
  readonly #onSpill: (() => void) | undefined;
  /** All that count against the budget, oldest first. */
  readonly #slabs = new Set<Slab>();
  readonly #open = new Map<SurfaceState, OpenRuns>();

  constructor(runtime: Runtime, budget: number, onSpill?: () => void) {
    this.#runtime = runtime;
    this.#budget = budget;
    this.#onSpill = onSpill;
  }

  get gpuBytes(): number {
    return [...this.#slabs].reduce((sum, slab) => sum + gpuBytesOf(slab), 0);
  }

  /**
   * Copies those of the tiles that `runs` lacks. It must have seen every write since its first, which
   * lets a copy join an earlier op, so that the patches in between stay one batch.
   */
  capture(runs: TileRun[], surface: SurfaceState, tiles: readonly number[]): void {
    const open = this.#openRuns(runs, surface);
    const { list } = open.tiles;
    const before = list.length;
    for (const tile of tiles) open.tiles.add(tile);
    if (list.length === before) return;

    const { log, resources } = this.#runtime;
    const first = open.submission !== log.recording;
    if (first) open.ops.clear();
    open.submission = log.recording;
    const runCount = runs.length;
    for (let next = before; next < list.length; ) {
      // Room for these, and for a step that goes on growing as it has.
      next = this.#copyRun(open, surface, next, Math.max(list.length - next, 3 * before));
    }
    if (first) resources.afterSubmit(() => this.#keepBudget());
    log.whenCancelled(() => {
      for (const run of runs.splice(runCount)) this.free(run);
      this.#open.clear();
    });
  }

  /** The paint that puts a run's tile back on `rect`, for an edit that is recorded before the next submit. */
  paintOf(
    { slab, firstSlot, bytes }: TileRun,
    index: number,
    format: StorageFormat,
    { width, height }: Rect,
  ): Paint {
    const { device, allocations, atlas, log } = this.#runtime;
    if (slab) {
      slab.lastRead = log.recording;
      return copyOf(regionOf(slab.subresource, { ...slotRect(firstSlot + index), width, height }));
    }
    if (!bytes[index]) return ZEROS;
    const to = atlas.allocate(format, { width, height });
    // Nothing uses the region yet, so the write may go on the queue ahead of the recorded work.
    const corner = { texture: allocations.get(to.subresource.texture), origin: to };
    device.queue.writeTexture(corner, bytes[index], { bytesPerRow: tileBytes(format) / TILE }, to);
    atlas.release(to);
    return copyOf(to);
  }

  /** Gives up a run's tiles, except those that `keep` names. */
  free({ tiles, slab, bytes }: TileRun, keep?: (tile: number) => boolean): void {
    tiles.forEach((tile, i) => {
      if (tile === FREED || keep?.(tile)) return;
      this.hostBytes = Math.max(0, this.hostBytes - (bytes[i]?.length ?? 0));
      tiles[i] = FREED;
      if (slab) slab.live--;
      else bytes[i] = undefined;
    });
    if (slab) this.#releaseIfSurplus(slab);
  }

  /** Resolves when no slab is on its way to the host. */
  spilled(): Promise<unknown> {
    return Promise.all([...this.#slabs].map(({ spill }) => spill));
  }

  destroy(): void {
    for (const slab of this.#slabs) this.#release(slab);
    this.hostBytes = 0;
  }

  #openRuns(runs: TileRun[], surface: SurfaceState): OpenRuns {
    let open = this.#open.get(surface);
    if (open?.runs === runs) return open;
    const tiles = open?.tiles ?? new TileSet(surface);
    tiles.clear();
    for (const run of runs) for (const tile of run.tiles) tiles.add(tile);
    open = { runs, tiles, ops: new Map() };
    this.#open.set(surface, open);
    return open;
  }

  /** Copies the listed tiles from `next` on, as far as they lie on one page and fit one slab. Returns how far. */
  #copyRun(
    { runs, tiles, ops }: OpenRuns,
    surface: SurfaceState,
    next: number,
    wanted: number,
  ): number {
    const [table] = surface.levels;
    const page = table.at(tiles.rectOf(tiles.list[next]));
    const slab = page && this.#slabFor(surface, wanted);
    const jobs = slab && this.#jobsFor(ops, page.subresource, slab);
    const run: TileRun = { tiles: [], slab, firstSlot: slab?.filled ?? 0, bytes: [] };
    runs.push(run);
    for (; next < tiles.list.length && (!slab || slab.filled < slab.slots); next++) {
      const rect = tiles.rectOf(tiles.list[next]);
      if (table.at(rect) !== page) break;
      run.tiles.push(tiles.list[next]);
      if (!jobs) continue;
      const { x, y } = onPage(page, rect);
      addJob(jobs, x, y, slab.filled++, 0, 1);
    }
    if (slab) {
      slab.runs.push(run);
      slab.live += run.tiles.length;
      slab.lastWrite = this.#runtime.log.recording;
    }
    return next;
  }

  #jobsFor(ops: OpenRuns['ops'], surface: Subresource, { subresource }: Slab): Words {
    let op = ops.get(surface);
    if (!op) {
      op = { kind: 'save-tiles', surface, jobs: new Map() };
      ops.set(surface, op);
      this.#runtime.schedule.add(op);
    }
    const jobs = op.jobs.get(subresource) ?? new Words();
    op.jobs.set(subresource, jobs);
    return jobs;
  }

  /** Slabs start small and grow with the step and with what is held, so that a light user pays for little. */
  #slabFor({ format: { storage: format }, label }: SurfaceState, wanted: number): Slab {
    const usable = [...this.#slabs].filter(
      ({ subresource }) => subresource.format === format && !subresource.texture.failed,
    );
    const filling = usable.find(({ filled, slots }) => filled < slots);
    if (filling) return filling;

    const { recording } = this.#runtime.log;
    const spare = usable.findLast(({ live, lastRead }) => live === 0 && lastRead !== recording);
    if (spare) this.#slabs.delete(spare);
    const bytes = tileBytes(format);
    const most = Math.max(Math.min(this.#budget / 8, MAX_SLAB_BYTES) / bytes, SLOT_ROWS);
    const count = Math.floor(
      clamp(Math.max(wanted, this.gpuBytes / bytes / 4), MIN_SLAB_SLOTS, most),
    );
    const size = slotsSize(count > SLOT_ROWS ? count - (count % SLOT_ROWS) : count);
    const subresource =
      spare?.subresource ?? subresourceOf(textureHandle(`${label} (history)`, format, size));
    const slots = subresource.texture.bytes / bytes;
    const slab = { subresource, runs: [], slots, filled: 0, live: 0 };
    this.#slabs.add(slab);
    return slab;
  }

  /** An empty slab's texture is kept for the next one only if the budget has room for it. */
  #releaseIfSurplus(slab: Slab): void {
    if (slab.live === 0 && this.gpuBytes > this.#budget) this.#release(slab);
  }

  #release(slab: Slab): void {
    slab.runs.length = 0;
    if (this.#slabs.delete(slab)) this.#runtime.resources.release(slab.subresource.texture);
  }

  #keepBudget(): void {
    const { lifetime, log } = this.#runtime;
    for (const slab of this.#slabs) this.#releaseIfSurplus(slab);
    let excess = this.gpuBytes - this.#budget;
    for (const slab of this.#slabs) {
      // A slab with writes that are still only recorded gets its turn after their submit.
      if (excess <= 0 || slab.lastWrite === log.recording || lifetime.ended) break;
      excess -= gpuBytesOf(slab);
      slab.slots = slab.filled;
      // Calls on the patcher report a lost device.
      slab.spill ??= this.#spill(slab).catch(() => {});
    }
  }

  /** A column of slots is one tile wide, so in the buffer each tile's bytes lie together. */
  async #spill(slab: Slab): Promise<void> {
    const { allocations, lifetime, resources } = this.#runtime;
    const { subresource } = slab;
    const size = tileBytes(subresource.format);
    const pieces = Array.from({ length: subresource.width / TILE }, (_, column) => ({
      from: { subresource, x: column * TILE, y: 0, width: TILE, height: subresource.height },
      offset: column * SLOT_ROWS * size,
    }));
    const buffer = bufferHandle('readback', subresource.texture.bytes);
    const pending = this.#runtime.runAlone([
      { kind: 'read', buffer, bytesPerRow: size / TILE, pieces, clear: false },
    ]);
    try {
      await lifetime.wait(allocations.answered());
      // The slab then stays whole, and gets another turn after a later submit.
      if (pending.some(({ failed }) => failed)) return;
      await lifetime.wait(allocations.get(buffer).mapAsync(MAP_READ));
      const mapped = new Uint8Array(allocations.get(buffer).getMappedRange());
      for (const run of slab.runs.splice(0)) {
        const start = (i: number): number => (run.firstSlot + i) * size;
        run.slab = undefined;
        run.bytes = run.tiles.map((tile, i) =>
          tile === FREED ? undefined : mapped.slice(start(i), start(i + 1)),
        );
        this.hostBytes += hostBytesOf(run);
      }
      slab.live = 0;
      this.#releaseIfSurplus(slab);
      this.#onSpill?.();
    } finally {
      slab.spill = undefined;
      resources.discard(buffer);
    }
  }
}
