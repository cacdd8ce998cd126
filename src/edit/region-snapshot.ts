import { intersect, type Rect } from '../common/rect.ts';
import type { Basis } from '../memory/rollback.ts';
import type { Page } from '../plan/page-table.ts';
import { copyOf, type Patch, ZEROS } from '../plan/paint.ts';
import type { Schedule } from '../plan/schedule.ts';
import { SourceTexels } from './source-texels.ts';
import type { SurfaceState } from './surface-state.ts';

/** A copy of a rectangle of a surface, to be put back. Pages that do not exist take no room in it. */
export class RegionSnapshot {
  readonly surface: SurfaceState;
  readonly rect: Rect;
  /** The submission that makes the copy. */
  readonly basis: Basis;
  /** For each page that existed, its part of `rect`. */
  readonly #copies = new Map<Page, SourceTexels>();

  /** `rect` lies on the surface. */
  constructor(surface: SurfaceState, rect: Rect) {
    const { log } = surface.recorder;
    this.surface = surface;
    this.rect = rect;
    this.basis = log.recording;
    log.whenCancelled(() => this.release());
    for (const part of surface.levels[0].partsOf(rect))
      this.#copies.set(part.page, SourceTexels.copy(surface, part.rect));
  }

  /** Copies the part that lies in `area` again. The surface has one page. */
  retake(schedule: Schedule, area: Rect): void {
    for (const { rect, region } of this.surface.levels[0].partsOf(intersect(area, this.rect))) {
      for (const copy of this.#copies.values()) schedule.copy(region, copy.part(rect));
    }
  }

  /** The patches that put it back. A page that came later returns to zeros. */
  patches(): Patch[] {
    return this.surface.levels[0].partsOf(this.rect).map(({ page, rect }) => {
      const copy = this.#copies.get(page);
      return { box: rect, paint: copy ? copyOf(copy.region) : ZEROS };
    });
  }

  release(): void {
    for (const copy of this.#copies.values()) copy.release();
    this.#copies.clear();
  }
}
