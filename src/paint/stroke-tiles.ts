import { FORMATS, type StorageFormat } from '../common/formats.ts';
import { clamp, MIB, powerOfTwo } from '../common/numbers.ts';
import { intersect, type Rect } from '../common/rect.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import {
  type BufferHandle,
  partOf,
  type Region,
  regionOf,
  type Subresource,
  subresourceOf,
} from '../memory/handles.ts';
import { addJob } from '../plan/bin.ts';
import { onPage, type Page } from '../plan/page-table.ts';
import { copyOf, type Patch } from '../plan/paint.ts';
import { slotRect, slotsSize, TILE } from '../plan/tiles.ts';
import { Words } from '../plan/words.ts';
import { type Gatherable, gatherable } from './gather.ts';

const MIN_SLOTS = 16;
const MAX_SLAB_BYTES = 64 * MIB;
const COVERAGE_BYTES = 4;

/** Room for some tiles. A tile has the same slot in each of these. */
export interface Slab {
  readonly slots: number;
  filled: number;
  /** The texels of the stroke's start. */
  readonly start: Subresource;
  /** For a paint that is not one colour. */
  readonly paint: Subresource | undefined;
  readonly mask: Subresource | undefined;
  readonly coverage: BufferHandle;
}

export interface HeldTile {
  /** Its number on the surface, and its texels there. */
  readonly tile: number;
  readonly rect: Rect;
  readonly slab: Slab;
  readonly slot: number;
}

/** A tile's slot in one of its slab's textures. */
export const slotIn = (texture: Subresource, { slot, rect }: HeldTile): Region =>
  regionOf(texture, { ...slotRect(slot), width: rect.width, height: rect.height });

/** Where a tile that has a page lies in that page's texture. */
export const placeOf = ({ levels: [table] }: SurfaceState, tile: Rect): Region =>
  onPage(table.at(tile) as Page, tile);

/**
 * What a stroke keeps for the tiles that its dabs have reached, and for no others. It reads as the
 * surface did at the stroke's start.
 */
export class StrokeTiles implements Gatherable {
  readonly width: number;
  readonly height: number;
  readonly #target: SurfaceState;
  readonly #formats: { paint: StorageFormat | undefined; mask: StorageFormat | undefined };
  readonly #slabs: Slab[] = [];
  readonly #held = new Map<number, HeldTile>();

  constructor(target: SurfaceState, paint?: StorageFormat, mask?: StorageFormat) {
    this.width = target.width;
    this.height = target.height;
    this.#target = target;
    this.#formats = { paint, mask };
  }

  /** The number of the tile that holds a texel. */
  numberAt(x: number, y: number): number {
    return Math.floor(y / TILE) * Math.ceil(this.width / TILE) + Math.floor(x / TILE);
  }

  /** The numbers of the tiles under a rectangle of the surface. */
  under({ x, y, width, height }: Rect, tiles = new Set<number>()): Set<number> {
    const columns = Math.ceil(this.width / TILE);
    for (let row = Math.floor(y / TILE); row * TILE < y + height; row++) {
      for (let column = Math.floor(x / TILE); column * TILE < x + width; column++)
        tiles.add(row * columns + column);
    }
    return tiles;
  }

  /**
   * Gives a slot to each of these tiles, which lie in the texture of `page`. `fill` gets those that had none,
   * while the surface still has their start.
   */
  hold(page: Page, tiles: ReadonlySet<number>, fill?: (fresh: HeldTile[]) => void): HeldTile[] {
    const { schedule, log } = this.#target.recorder;
    const missing = [...tiles].filter((tile) => !this.#held.has(tile));
    const fresh = missing.map((tile, i): HeldTile => {
      const slab = this.#slabFor(missing.length - i);
      return { tile, rect: this.#target.written.rectOf(tile), slab, slot: slab.filled++ };
    });
    if (fresh.length > 0) {
      fill?.(fresh);
      const jobs = new Map<Subresource, Words>();
      for (const held of fresh) {
        const { tile, rect, slab, slot } = held;
        const place = placeOf(this.#target, rect);
        const list = jobs.get(slab.start) ?? new Words();
        addJob(list, place.x, place.y, slot, 0, 1);
        jobs.set(slab.start, list);
        this.#held.set(tile, held);
      }
      schedule.add({ kind: 'save-tiles', surface: page.subresource, jobs });
      log.whenCancelled(() => {
        for (const tile of missing) this.#held.delete(tile);
      });
    }
    return [...tiles].map((tile) => this.#held.get(tile) as HeldTile);
  }

  copy(rect: Rect, to: Region): void {
    const target = this.#target;
    const surface = gatherable(target);
    for (const tile of this.under(rect)) {
      const held = this.#held.get(tile);
      const part = intersect(rect, target.written.rectOf(tile));
      const into = partOf(to, rect, part);
      if (held)
        target.recorder.schedule.copy(partOf(slotIn(held.slab.start, held), held.rect, part), into);
      else surface.copy(part, into);
    }
  }

  /** The patches that put the stroke's start back. */
  patches(): Patch[] {
    return [...this.#held.values()].map((held) => ({
      box: held.rect,
      paint: copyOf(slotIn(held.slab.start, held)),
    }));
  }

  /** A dab that reaches one of these tiles again gives it a new slot. */
  forget(tiles: readonly number[]): void {
    for (const tile of tiles) this.#held.delete(tile);
  }

  /** Forgets every tile, and keeps the largest slab for the next. */
  clear(): void {
    this.#free(this.#slabs.splice(0, this.#slabs.length - 1));
    for (const slab of this.#slabs) slab.filled = 0;
    this.#held.clear();
  }

  release(): void {
    this.#free(this.#slabs.splice(0));
    this.#held.clear();
  }

  #free(slabs: readonly Slab[]): void {
    const { resources } = this.#target.recorder;
    for (const { start, paint, mask, coverage } of slabs) {
      for (const handle of [start.texture, paint?.texture, mask?.texture, coverage]) {
        if (handle) resources.afterSubmit(() => resources.recycle(handle));
      }
    }
  }

  /** Each slab is at least four times the last, so that a frame's tiles lie in few. */
  #slabFor(wanted: number): Slab {
    const last = this.#slabs.at(-1);
    if (last && last.filled < last.slots) return last;
    const {
      format,
      recorder: { resources },
    } = this.#target;
    const most = MAX_SLAB_BYTES / (TILE * TILE * FORMATS[format.storage].bytes);
    const slots = clamp(Math.max(powerOfTwo(wanted), 4 * (last?.slots ?? 0)), MIN_SLOTS, most);
    const borrow = (name: StorageFormat): Subresource =>
      subresourceOf(resources.borrowTexture('stroke', name, slotsSize(slots)));
    const { paint, mask } = this.#formats;
    const slab = {
      slots,
      filled: 0,
      start: borrow(format.storage),
      paint: paint && borrow(paint),
      mask: mask && borrow(mask),
      coverage: resources.borrowBuffer('scratch', slots * TILE * TILE * COVERAGE_BYTES),
    };
    this.#slabs.push(slab);
    return slab;
  }
}
