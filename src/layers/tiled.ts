// The state behind a layer's surface or its mask.

import type { FormatInfo } from '../common/formats.ts';
import type { Size } from '../common/rect.ts';
import { tilesOf } from '../edit/draw.ts';
import { clearPreview, erasePreview } from '../edit/preview.ts';
import type { Recorder } from '../edit/recorder.ts';
import { record } from '../edit/stages.ts';
import { type Capture, type Residency, SurfaceState } from '../edit/surface-state.ts';
import type { TileSet } from '../plan/tiles.ts';
import type { SlotPool } from './slots.ts';
import { TileTable } from './tile-table.ts';

export interface Tiling extends Size {
  readonly format: FormatInfo;
  readonly label: string;
  readonly blank: number;
}

export class TiledState extends SurfaceState implements Residency {
  readonly table: TileTable;
  /** The tiles that no edit has written, and that have a page for a preview. */
  readonly #previewOnly = new Set<number>();

  constructor(recorder: Recorder, pool: SlotPool, { format, label, blank, ...size }: Tiling) {
    const table = new TileTable(recorder, pool, size, blank);
    super(recorder, format, label, [table]);
    this.table = table;
    this.residency = this;
    // Destroying a surface frees the textures of its pages, and these belong to the pool.
    this.onDestroy.add(() => {
      erasePreview(this);
      table.pages.clear();
    });
  }

  get painted(): number[] {
    return [...this.table.pages.keys()].filter((tile) => this.isPainted(tile));
  }

  /** Whether a tile takes memory for more than a preview. */
  isPainted(tile: number): boolean {
    return this.table.pages.has(tile) && !this.#previewOnly.has(tile);
  }

  /** Makes tiles blank and frees them, as an edit. `undoing` is a history that must not capture it. */
  free(tiles: readonly number[], undoing?: Capture): void {
    if (tiles.length === 0) return;
    // Work that is waiting, and the copies for undo, must find the tiles in their slots, with no preview.
    this.recorder.schedule.flush();
    erasePreview(this);
    const boxes = tiles.map((tile) => this.table.rectOf(tile));
    const draw = (): void => {
      for (const tile of tiles) this.table.drop(tile);
    };
    record({ kind: 'kernel', target: this, reads: [], boxes, undoing, draw });
    if (this.preview) this.reserve(tilesOf(this.preview.edit), false);
  }

  /** Takes it out of use or back into it. Until it is back, only a history holds it. */
  setRemoved(removed: boolean): void {
    this.lock = removed ? 'was removed from its stack. Undo that first.' : '';
    if (removed) clearPreview(this);
    this.recorder.surfaces[removed ? 'delete' : 'add'](this);
  }

  reserve({ list }: TileSet, lasting: boolean): void {
    for (const tile of list) {
      if (lasting) this.#previewOnly.delete(tile);
      else if (!this.table.pages.has(tile)) this.#previewOnly.add(tile);
    }
  }

  prune(): void {
    if (this.#previewOnly.size === 0) return;
    const shown = new Set(this.covered.flatMap(({ rect }) => this.table.indicesUnder(rect)));
    for (const tile of this.#previewOnly) {
      if (shown.has(tile)) continue;
      this.#previewOnly.delete(tile);
      this.table.drop(tile);
    }
  }

  /** A refused slab cancels the work that made its pages, and that has dropped them. */
  dropRefused(): void {}
}
