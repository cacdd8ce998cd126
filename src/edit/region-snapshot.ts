import { intersect, type Rect } from '../common/rect.ts';
import { partOf, type Region } from '../memory/handles.ts';
import type { Basis } from '../memory/rollback.ts';
import { copyOf, type Patch, ZEROS } from '../plan/paint.ts';
import type { Schedule } from '../plan/schedule.ts';
import type { SurfaceState } from './surface-state.ts';

/** A copy of a rectangle of a surface, to be put back. Pages that do not exist take no room in it. */
export class RegionSnapshot {
  readonly surface: SurfaceState;
  readonly rect: Rect;
  /** The submission that makes the copy. */
  readonly basis: Basis;
  /** By page index. */
  readonly #pieces = new Map<number, Region>();

  /** `rect` lies on the surface. */
  constructor(surface: SurfaceState, rect: Rect) {
    const { atlas, schedule, log } = surface.recorder;
    const [table] = surface.levels;
    this.surface = surface;
    this.rect = rect;
    this.basis = log.recording;
    surface.touch();
    log.whenCancelled(() => this.release());
    for (const { page, region } of table.partsOf(rect)) {
      const piece = atlas.allocate(region.subresource.format, region);
      schedule.copy(region, piece);
      this.#pieces.set(table.indexAt(page.x, page.y), piece);
    }
  }

  /** Copies the part that lies in `area` again. */
  retake(schedule: Schedule, area: Rect): void {
    const [table] = this.surface.levels;
    for (const { rect, page, region } of table.partsOf(intersect(area, this.rect))) {
      const piece = this.#pieces.get(table.indexAt(page.x, page.y));
      if (piece) schedule.copy(region, partOf(piece, intersect(this.rect, page), rect));
    }
  }

  /** The patches that put it back. */
  patches(): Patch[] {
    const [table] = this.surface.levels;
    return table.indicesUnder(this.rect).flatMap((index) => {
      const piece = this.#pieces.get(index);
      if (!piece && !table.pages.has(index)) return [];
      return {
        box: intersect(this.rect, table.rectOf(index)),
        paint: piece ? copyOf(piece) : ZEROS,
      };
    });
  }

  release(): void {
    for (const piece of this.#pieces.values()) this.surface.recorder.atlas.release(piece);
    this.#pieces.clear();
  }
}
