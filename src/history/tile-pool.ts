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
import { copyOf, type Paint, ZEROS } from '../plan/paint.ts';
import { SLOT_ROWS, slotRect, slotsSize, TILE, TileSet } from '../plan/tiles.ts';
import { Words } from '../plan/words.ts';
import { download } from '../runtime/download.ts';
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

/** A texture of slots for tiles. It is filled once, in order, and leaves the GPU as a whole. */
interface Slab {
  readonly subresource: Subresource;
  readonly slots: number;
  readonly runs: TileRun[];
  /** How many slots have been filled, and how many of those are not freed. */
  filled: number;
  live: number;
  lastWrite: Submission;
  spill: Promise<void> | undefined;
}

const tileBytes = (format: StorageFormat): number => TILE * TILE * FORMATS[format].bytes;

export const hostBytesOf = ({ bytes }: TileRun): number =>
  bytes.reduce((sum, it) => sum + (it?.length ?? 0), 0);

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
  /** By page: the op that can still take more jobs, for the same runs in the same submission. */
  readonly #saving = new Map<Subresource, { op: SaveTilesOp; runs: TileRun[] }>();
  /** By surface: the tiles of the runs that were last added to. */
  readonly #held = new Map<SurfaceState, { runs: TileRun[]; tiles: TileSet }>();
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
   * Copies those of the tiles that `runs` lacks. It must have seen every write since its first, which
   * lets a copy join an earlier op, so that the patches in between stay one batch.
   */
  capture(runs: TileRun[], surface: SurfaceState, tiles: readonly number[]): void {
    const held = this.#tilesOf(runs, surface);
    const before = held.list.length;
    for (const tile of tiles) held.add(tile);
    if (held.list.length === before) return;

    const { log, resources } = this.#runtime;
    const first = this.#submission !== log.recording;
    if (first) this.#saving.clear();
    this.#submission = log.recording;
    const added: TileRun[] = [];
    for (let next = before; next < held.list.length; next += added[added.length - 1].tiles.length) {
      // Room for these, and for a step that goes on growing as it has.
      added.push(
        this.#copyRun(runs, surface, held, next, Math.max(held.list.length - next, 3 * before)),
      );
    }
    for (const run of added) log.splice(runs, runs.length, 0, run);
    if (first) resources.afterSubmit(() => this.#keepBudget());
    log.whenCancelled(() => {
      for (const run of added) this.free(run);
      this.#held.clear();
    });
  }

  /** The paint that puts a run's tile back on `rect`, for an edit that is recorded before the next submit. */
  paintOf(
    { slab, firstSlot, bytes }: TileRun,
    index: number,
    format: StorageFormat,
    { width, height }: Rect,
  ): Paint {
    if (slab)
      return copyOf(regionOf(slab.subresource, { ...slotRect(firstSlot + index), width, height }));
    if (!bytes[index]) return ZEROS;
    const { atlas, schedule } = this.#runtime;
    const to = atlas.allocate(format, { width, height });
    schedule.add({
      kind: 'upload',
      bytes: bytes[index],
      bytesPerRow: tileBytes(format) / TILE,
      to,
    });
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
    if (slab?.live === 0 && slab !== this.#filling.get(slab.subresource.format)) this.#close(slab);
  }

  /** Resolves when no slab is on its way to the host. */
  async spilled(): Promise<void> {
    await Promise.all([...this.#slabs].map(({ spill }) => spill));
  }

  destroy(): void {
    for (const slab of this.#slabs) slab.runs.length = 0;
    for (const subresource of this.#textures) this.#release(subresource);
    this.#slabs.clear();
    this.hostBytes = 0;
  }

  #tilesOf(runs: TileRun[], surface: SurfaceState): TileSet {
    const held = this.#held.get(surface);
    if (held?.runs === runs) return held.tiles;
    const tiles = held?.tiles ?? new TileSet(surface);
    tiles.clear();
    for (const run of runs) for (const tile of run.tiles) tiles.add(tile);
    this.#held.set(surface, { runs, tiles });
    return tiles;
  }

  /** Copies the listed tiles from `first` on, as far as they lie on one page and fit one slab. */
  #copyRun(
    runs: TileRun[],
    surface: SurfaceState,
    listed: TileSet,
    first: number,
    wanted: number,
  ): TileRun {
    const [table] = surface.levels;
    const corner = listed.rectOf(listed.list[first]);
    const page = table.at(corner.x, corner.y);
    const slab = page && this.#slabFor(surface, wanted);
    const jobs = slab && this.#jobsFor(runs, page.subresource, slab);
    const run: TileRun = { tiles: [], slab, firstSlot: slab?.filled ?? 0, bytes: [] };
    for (let i = first; i < listed.list.length && !(slab && slab.filled === slab.slots); i++) {
      const { x, y } = listed.rectOf(listed.list[i]);
      if (table.at(x, y) !== page) break;
      run.tiles.push(listed.list[i]);
      if (jobs) addJob(jobs, x - page.x, y - page.y, slab.filled++, 0, 1);
    }
    if (!slab) return run;
    slab.runs.push(run);
    slab.live += run.tiles.length;
    slab.lastWrite = this.#runtime.log.recording;
    if (slab.filled === slab.slots) this.#filling.delete(slab.subresource.format);
    return run;
  }

  #jobsFor(runs: TileRun[], page: Subresource, { subresource }: Slab): Words {
    let saving = this.#saving.get(page);
    if (saving?.runs !== runs) {
      saving = { op: { kind: 'save-tiles', surface: page, jobs: new Map() }, runs };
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
    const slab = { subresource, slots, runs: [], filled: 0, live: 0, lastWrite, spill: undefined };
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
      for (const run of slab.runs) {
        const start = (i: number): number => (run.firstSlot + i) * size;
        run.slab = undefined;
        run.bytes = run.tiles.map((tile, i) =>
          tile === FREED ? undefined : mapped.slice(start(i), start(i + 1)),
        );
        this.hostBytes += hostBytesOf(run);
      }
      this.#close(slab);
      this.#onSpill();
    });
    // If its buffer was refused, the slab stays whole and gets another turn after a later submit.
    slab.spill = undefined;
  }
}
