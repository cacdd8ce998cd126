import type { Rect } from 'texpatch';
import type { LayerSurface } from 'texpatch/layers';
import { CellSet, rectOf } from '../common/cells.ts';
import type { Progress } from '../feedback/tasks.ts';
import type { Material } from './material.ts';
import { describeLayers, surfacesIn } from './outline.ts';
import { type Snapshot, TILE_SIDE, type Tile, tileKey } from './snapshot.ts';

/** Bounds the memory of read-backs in flight. */
const TILES_AT_ONCE = 64;

type Contents = Pick<Snapshot, 'layers' | 'tiles'>;

interface Copy {
  readonly surface: LayerSurface;
  readonly tiles: Map<string, Tile>;
  /** The tiles that were written since they were last read. */
  readonly stale: CellSet;
  /** Whether it began blank, so that a blank tile need not be kept. */
  readonly added: boolean;
}

/** A copy of the layers and their written tiles, off the GPU. As blobs, the browser may keep them on disk. */
export class Backup {
  /** As of the last refresh that finished. A tile that has not changed is the same object. */
  contents: Contents;
  readonly #materials: readonly Material[];
  readonly #copies = new WeakMap<LayerSurface, Copy>();
  #turn: Promise<unknown> = Promise.resolve();

  /** The materials show `contents`, whose tiles all name their surface. */
  constructor(materials: readonly Material[], contents: Contents) {
    this.contents = contents;
    this.#materials = materials;
    const tiles = Map.groupBy(contents.tiles, ({ surface }) => surface);
    for (const [name, surface] of this.#surfaces())
      this.#follow(surface, tiles.get(name) ?? [], false);
  }

  /** For materials that hold more than the basis and `contents` say. */
  readAllAgain(): void {
    for (const [, surface] of this.#surfaces())
      this.#copies.get(surface)?.stale.cover([surface.bounds]);
  }

  refresh(progress?: Progress): Promise<void> {
    const refreshed = this.#turn.then(() => this.#read(progress));
    this.#turn = refreshed.catch(() => {});
    return refreshed;
  }

  #surfaces(): [string, LayerSurface][] {
    return this.#materials.flatMap(({ stack }) => surfacesIn(stack));
  }

  #follow(surface: LayerSurface, tiles: readonly Tile[], added: boolean): Copy {
    const stale = new CellSet(surface, TILE_SIDE).cover(added ? [surface.bounds] : []);
    const copy = { surface, stale, added, tiles: new Map(tiles.map((it) => [tileKey(it), it])) };
    surface.watch((rects) => stale.cover(rects));
    this.#copies.set(surface, copy);
    return copy;
  }

  #layers(): Contents['layers'] {
    const layers = this.#materials.map(({ stack }) => describeLayers(stack.layers));
    const start = this.#materials.map((material) => material.basis);
    return JSON.stringify(layers) === JSON.stringify(start) ? undefined : layers;
  }

  /**
   * What is written meanwhile is read again, so the result is the document at one instant: that of
   * the last round, whose reads all start together.
   */
  async #read(progress: Progress | undefined): Promise<void> {
    for (let done = 0; ; ) {
      progress?.signal.throwIfAborted();
      const copies = this.#surfaces().map(
        ([name, it]) => [name, this.#copies.get(it) ?? this.#follow(it, [], true)] as const,
      );
      const layers = this.#layers();
      const reads: Promise<void>[] = [];
      for (const [name, copy] of copies)
        for (const cell of copy.stale.take(TILES_AT_ONCE - reads.length))
          reads.push(readTile(name, copy, rectOf(cell)));
      const left = copies.reduce((sum, [, { stale }]) => sum + stale.size, 0);
      await Promise.all(reads);
      done += reads.length;
      progress?.onProgress(left ? done / (done + left) : 1);
      if (left > 0) continue;
      this.contents = { layers, tiles: copies.flatMap(([, { tiles }]) => [...tiles.values()]) };
      return;
    }
  }
}

async function readTile(name: string, copy: Copy, rect: Rect): Promise<void> {
  const { surface, tiles, stale, added } = copy;
  try {
    const texels = await surface.read({ rect });
    const tile = { ...rect, surface: name, data: new Blob([texels]) };
    const { blank } = surface;
    if (added && texels.every((it) => it === blank)) tiles.delete(tileKey(tile));
    else tiles.set(tileKey(tile), tile);
  } catch (error) {
    stale.cover([rect]);
    throw error;
  }
}
