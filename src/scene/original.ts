import type { Capture, SurfaceState } from '../edit/surface-state.ts';
import { DEFAULT_BUDGET, putBack } from '../history/journal.ts';
import { FREED, TilePool, type TileRun } from '../history/tile-pool.ts';
import type { TileSet } from '../plan/tiles.ts';
import type { Runtime } from '../runtime/runtime.ts';

/** A surface as it is now, to return to. Only tiles that are written are copied, and only those put back. */
export class Original implements Capture {
  /** The tiles that were written since the last `restore`. */
  changed = new Set<number>();
  readonly #surface: SurfaceState;
  readonly #pool: TilePool;
  readonly #runs: TileRun[] = [];

  constructor(runtime: Runtime, surface: SurfaceState) {
    this.#surface = surface;
    this.#pool = new TilePool(runtime, DEFAULT_BUDGET);
    surface.captures.add(this);
    surface.onDestroy.add(this.close);
  }

  capture(surface: SurfaceState, tiles: TileSet): void {
    this.#pool.capture(this.#runs, surface, tiles.list);
    for (const tile of tiles.list) this.changed.add(tile);
  }

  restore(): void {
    const changed = this.#runs.map((run) => ({
      ...run,
      tiles: run.tiles.map((tile) => (this.changed.has(tile) ? tile : FREED)),
    }));
    putBack(this.#surface, this.#pool, changed);
    this.#surface.recorder.log.set(this, 'changed', new Set<number>());
  }

  readonly close = (): void => {
    this.#surface.captures.delete(this);
    this.#surface.onDestroy.delete(this.close);
    this.#pool.destroy();
  };
}
