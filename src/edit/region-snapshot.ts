import { intersect, type Rect } from '../common/rect.ts';
import type { Basis } from '../memory/rollback.ts';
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
  readonly #copies: [Rect, SourceTexels][];

  /** `rect` lies on the surface. */
  constructor(surface: SurfaceState, rect: Rect) {
    const { log } = surface.recorder;
    this.surface = surface;
    this.rect = rect;
    this.basis = log.recording;
    log.whenCancelled(() => this.release());
    this.#copies = surface.levels[0]
      .partsOf(rect)
      .map(({ rect }) => [rect, SourceTexels.copy(surface, rect)]);
  }

  /** Copies the part that lies in `area` again. The surface has one page. */
  retake(schedule: Schedule, area: Rect): void {
    for (const { rect, region } of this.surface.levels[0].partsOf(intersect(area, this.rect))) {
      for (const [, copy] of this.#copies) schedule.copy(region, copy.part(rect));
    }
  }

  /** The patches that put it back. A page that came later returns to zeros. */
  patches(): Patch[] {
    const [table] = this.surface.levels;
    return [
      ...(table.only ? [] : table.partsOf(this.rect)).map(({ rect }) => ({
        box: rect,
        paint: ZEROS,
      })),
      ...this.#copies.map(([box, copy]) => ({ box, paint: copyOf(copy.region) })),
    ];
  }

  release(): void {
    for (const [, copy] of this.#copies.splice(0)) copy.release();
  }
}
