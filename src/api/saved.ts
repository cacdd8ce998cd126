import { refuse } from '../check/values.ts';
import { outOfMemory, PatchError } from '../common/errors.ts';
import type { Rect } from '../common/rect.ts';
import { RegionSnapshot } from '../edit/region-snapshot.ts';
import type { SurfaceState } from '../edit/surface-state.ts';

/** A rectangle of a surface as it was at `surface.save`. It ends with its surface. */
export class Saved {
  /** What was saved, after clipping. */
  readonly rect: Rect;
  #snapshot: RegionSnapshot | undefined;
  readonly #end = (): void => this.destroy();

  /** @internal */
  constructor(surface: SurfaceState, rect: Rect) {
    this.rect = Object.freeze({ ...rect });
    this.#snapshot = new RegionSnapshot(surface, rect);
    surface.onDestroy.add(this.#end);
  }

  /** @internal The copy behind an argument that must be a live saved rectangle. */
  static snapshotOf(saved: unknown): RegionSnapshot {
    if (!(saved instanceof Saved)) return refuse('saved', saved, 'what save() returned');
    if (saved.#snapshot?.basis.failed) throw outOfMemory('the rectangle was not saved');
    if (saved.#snapshot) return saved.#snapshot;
    throw new PatchError('destroyed', 'The saved rectangle was destroyed. Save it again.');
  }

  /** Frees the copy. Restores that are already recorded still run. */
  destroy(): void {
    this.#snapshot?.surface.onDestroy.delete(this.#end);
    this.#snapshot?.release();
    this.#snapshot = undefined;
  }
}
