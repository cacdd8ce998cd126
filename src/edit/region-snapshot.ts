import { pair } from '../common/numbers.ts';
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
  /** The parts of `rect` that had a page, each with its copy, by the pair of its corner. */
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
      this.#pieces.set(pair(box.x, box.y), { box, copy });
    }
  }

  /** Copies the part that lies in `area` again. */
  retake(schedule: Schedule, area: Rect): void {
    const [table] = this.surface.levels;
    for (const { box, copy } of this.#pieces.values()) {
      for (const { rect, region } of table.partsOf(intersect(area, box))) {
        schedule.copy(region, partOf(copy, box, rect));
      }
    }
  }

  /** The patches that put it back. A page that came later returns to zeros. */
  patches(): Patch[] {
    const later = this.surface.levels[0]
      .partsOf(this.rect)
      .filter(({ rect }) => !this.#pieces.has(pair(rect.x, rect.y)));
    return [
      ...[...this.#pieces.values()].map(({ box, copy }) => ({ box, paint: copyOf(copy) })),
      ...later.map(({ rect }) => ({ box: rect, paint: ZEROS })),
    ];
  }

  release(): void {
    for (const { copy } of this.#pieces.values()) this.surface.recorder.atlas.release(copy);
    this.#pieces.clear();
  }
}
