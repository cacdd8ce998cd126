// The texels of a layer or a mask: a page for each painted tile, in a slot of its stack's pool.

import type { Rect, Size } from '../common/rect.ts';
import type { Recorder } from '../edit/recorder.ts';
import type { Region } from '../memory/handles.ts';
import { SparseTable } from '../paged/sparse-table.ts';
import type { Page } from '../plan/page-table.ts';
import { TILE } from '../plan/tiles.ts';
import type { SlotPool } from './slots.ts';

export interface TilePage extends Page {
  readonly slot: Region;
}

const pageOn = (rect: Rect, slot: Region): TilePage => ({
  ...rect,
  slot,
  subresource: slot.subresource,
  output: undefined,
  origin: { x: rect.x - slot.x, y: rect.y - slot.y },
});

/** A page's index is its tile's number. */
export class TileTable extends SparseTable {
  declare readonly pages: Map<number, TilePage>;
  /** What every channel is outside the painted tiles. Only a mask has another value than 0. */
  readonly blank: number;
  readonly #recorder: Recorder;
  readonly #pool: SlotPool;
  /** They are kept, because undo tells pages apart by identity. */
  readonly #blankPages = new Map<number, TilePage>();

  constructor(recorder: Recorder, pool: SlotPool, size: Size, blank: number) {
    super(size, TILE, (rect) => {
      const page = pageOn(rect, pool.take(blank));
      recorder.log.whenCancelled(() => {
        this.pages.delete(this.indexAt(rect.x, rect.y));
        pool.give(page.slot);
      });
      return page;
    });
    this.blank = blank;
    this.#recorder = recorder;
    this.#pool = pool;
  }

  /** Frees a tile, which is blank from here on. */
  drop(tile: number): void {
    const page = this.pages.get(tile);
    if (!page) return;
    const { log } = this.#recorder;
    this.pages.delete(tile);
    log.whenCancelled(() => this.pages.set(tile, page));
    log.retire(() => this.#pool.give(page.slot));
  }

  // The core reads a missing page as zeros. So for any other blank it is shown pages that all lie in one slot.

  override at({ x, y }: Pick<Rect, 'x' | 'y'>): Page | undefined {
    return this.#toRead(this.indexAt(x, y));
  }

  override under(rect: Rect, make = false): Page[] {
    if (make) return super.under(rect, true);
    return this.indicesUnder(rect).flatMap((tile) => this.#toRead(tile) ?? []);
  }

  override hasGaps(rect: Rect): boolean {
    return this.blank === 0 && super.hasGaps(rect);
  }

  #toRead(tile: number): Page | undefined {
    const page = this.pages.get(tile);
    if (page || this.blank === 0) return page;
    const slot = this.#pool.constant(this.blank);
    if (this.#blankPages.get(tile)?.slot !== slot)
      this.#blankPages.set(tile, pageOn(this.rectOf(tile), slot));
    return this.#blankPages.get(tile);
  }
}
