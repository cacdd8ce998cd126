import { DEFAULT_BUDGET, putBack } from '../history/journal.ts';
import { type Snapshot, TileStore } from '../history/store.ts';
import type { TileSet } from '../plan/tiles.ts';
import type { Sheet, Watcher } from '../record/sheet.ts';

/** A sheet as it is now, to return to. Only tiles that are written are copied, and only those put back. */
export class Original implements Watcher {
  readonly #sheet: Sheet;
  readonly #store: TileStore;
  readonly #tiles = new Map<number, Snapshot>();
  #changed = new Set<number>();

  constructor(sheet: Sheet) {
    this.#sheet = sheet;
    this.#store = new TileStore(sheet, DEFAULT_BUDGET);
    sheet.watchers.add(this);
  }

  beforeWrite(tiles: TileSet): void {
    this.#store.captureInto(this.#tiles, tiles);
    for (const tile of tiles.list) this.#changed.add(tile);
  }

  restore(): void {
    const changed = [...this.#changed];
    putBack(
      this.#sheet,
      this.#store,
      changed.flatMap((tile) => this.#tiles.get(tile) ?? []),
    );
    this.#changed.clear();
    this.#sheet.engine.ledger.note({
      undo: () => {
        this.#changed = new Set([...changed, ...this.#changed]);
      },
    });
  }

  close(): void {
    this.#sheet.watchers.delete(this);
    this.#store.destroy();
  }
}
