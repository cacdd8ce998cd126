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
  /** By page index: the part of `rect` on that page, and its copy. */
  readonly #pieces = new Map<number, { box: Rect; copy: Region }>();

  /** `rect` lies on the surface. */
  constructor(surface: SurfaceState, rect: Rect) {
    const { atlas, schedule, log } = surface.recorder;
    const [table] = surface.levels;
    this.surface = surface;
    this.rect = rect;
    this.basis = log.recording;
    surface.touch();
    log.whenCancelled(() => this.release());
    for (const { rect: box, region } of table.partsOf(rect)) {
      const copy = atlas.allocate(region.subresource.format, region);
      schedule.copy(region, copy);
      this.#pieces.set(table.indexAt(box.x, box.y), { box, copy });
    }
  }

  /** Copies the part that lies in `area` again. */
  retake(schedule: Schedule, area: Rect): void {
    const [table] = this.surface.levels;
    for (const { rect, region } of table.partsOf(intersect(area, this.rect))) {
      const piece = this.#pieces.get(table.indexAt(rect.x, rect.y));
      if (piece) schedule.copy(region, partOf(piece.copy, piece.box, rect));
    }
  }

  /** The patches that put it back. */
  patches(): Patch[] {
    const [table] = this.surface.levels;
    return table.indicesUnder(this.rect).flatMap((index) => {
      const piece = this.#pieces.get(index);
      if (piece) return { box: piece.box, paint: copyOf(piece.copy) };
      const page = table.pages.get(index);
      return page ? { box: intersect(this.rect, page), paint: ZEROS } : [];
    });
  }

  release(): void {
    for (const { copy } of this.#pieces.values()) this.surface.recorder.atlas.release(copy);
    this.#pieces.clear();
  }
}
