import type { Rect } from '../common/rect.ts';
import { TileSet } from '../plan/tiles.ts';
import type { Sheet, Watcher } from './sheet.ts';

/** Gathers where a sheet is written, and tells a listener once the running code has returned. */
export class Changes implements Watcher {
  readonly #sheet: Sheet;
  readonly #listener: (rects: Rect[]) => void;
  readonly #tiles: TileSet;

  constructor(sheet: Sheet, listener: (rects: Rect[]) => void) {
    this.#sheet = sheet;
    this.#listener = listener;
    this.#tiles = new TileSet(sheet);
    sheet.watchers.add(this);
  }

  beforeWrite(tiles: TileSet): void {
    if (this.#tiles.list.length === 0) queueMicrotask(() => this.#report());
    this.#tiles.include(tiles);
  }

  invalidated(tiles: TileSet): void {
    this.beforeWrite(tiles);
  }

  close(): void {
    this.#sheet.watchers.delete(this);
    this.#tiles.clear();
  }

  #report(): void {
    const rects = this.#tiles.runs();
    this.#tiles.clear();
    if (rects.length > 0) this.#listener(rects);
  }
}
