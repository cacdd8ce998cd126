import type { Editable, Rect } from 'texpatch';
import { CellSet, rectOf } from '../common/cells.ts';
import type { Progress } from '../feedback/tasks.ts';
import { TILE_SIDE, type Tile, tileKey } from './snapshot.ts';

/** Bounds the memory of read-backs in flight. */
const TILES_AT_ONCE = 64;

/** A copy of a surface's written tiles, off the GPU. As blobs, the browser may keep them on disk. */
export class Backup {
  readonly #surface: Editable;
  readonly #tiles: Map<string, Tile>;
  /** The tiles that were written since they were last read. */
  readonly #stale: CellSet;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(surface: Editable, tiles: readonly Tile[]) {
    this.#surface = surface;
    this.#tiles = new Map(tiles.map((tile) => [tileKey(tile), tile]));
    this.#stale = new CellSet(surface, TILE_SIDE);
  }

  /** As of the last refresh that finished. A tile that has not changed is the same object. */
  get tiles(): Tile[] {
    return [...this.#tiles.values()];
  }

  written(rects: readonly Rect[]): void {
    this.#stale.cover(rects);
  }

  refresh(progress?: Progress): Promise<void> {
    const refreshed = this.#turn.then(() => this.#read(progress));
    this.#turn = refreshed.catch(() => {});
    return refreshed;
  }

  /**
   * What is written meanwhile is read again, so the result is the surface at one instant: that of
   * the last round, whose reads all start together.
   */
  async #read(progress: Progress | undefined): Promise<void> {
    const taken: Rect[] = [];
    const fresh: Tile[] = [];
    try {
      for (let last = false; !last; ) {
        progress?.signal.throwIfAborted();
        const round = this.#stale.take(TILES_AT_ONCE).map(rectOf);
        last = this.#stale.size === 0;
        taken.push(...round);
        fresh.push(...(await Promise.all(round.map((rect) => this.#readTile(rect)))));
        progress?.onProgress(last ? 1 : taken.length / (taken.length + this.#stale.size));
      }
    } catch (error) {
      this.#stale.cover(taken);
      throw error;
    }
    for (const tile of fresh) this.#tiles.set(tileKey(tile), tile);
  }

  async #readTile(rect: Rect): Promise<Tile> {
    return { ...rect, data: new Blob([await this.#surface.read({ rect })]) };
  }
}
