import { FORMATS, type StorageFormat } from '../common/formats.ts';
import { MIB, roundUp } from '../common/numbers.ts';
import type { Size } from '../common/rect.ts';
import type { Plane, Region } from '../plan/regions.ts';
import { Shelves } from '../plan/shelves.ts';
import { TILE } from '../plan/tiles.ts';
import type { Tuning } from '../plan/tuning.ts';
import type { Resources } from './resources.ts';

const FIRST_PAGE_SIDE = 1024;
const MAX_PAGE_BYTES = 64 * MIB;

/**
 * Room for sources and saved rectangles. Small ones share pages, so that a change of source does not
 * end a batch. Nothing is ever moved: each new page has twice the side of the one before instead, and
 * a dispatch binds several.
 */
export class Atlas {
  readonly #resources: Resources;
  readonly #tuning: Tuning;
  readonly #pages = new Map<Plane, Shelves>();

  constructor(resources: Resources, tuning: Tuning) {
    this.#resources = resources;
    this.#tuning = tuning;
  }

  /** A region with any contents. `apartFrom` is a plane that it will be computed from. */
  allocate(format: StorageFormat, size: Size, apartFrom?: Plane): Region {
    const { width, height } = size;
    if (Math.max(width, height) > this.#tuning.atlasSide) {
      const padded = { width: roundUp(width, TILE), height: roundUp(height, TILE) };
      const plane = this.#resources.borrowPlane('source', format, padded);
      return { plane, x: 0, y: 0, width, height };
    }

    let side = FIRST_PAGE_SIDE;
    for (const [plane, shelves] of this.#pages) {
      if (plane.format !== format) continue;
      const rect = plane === apartFrom ? undefined : shelves.allocate(size);
      if (rect) return { plane, x: rect.x, y: rect.y, width, height };
      if (4 * side * side * FORMATS[format].bytes <= MAX_PAGE_BYTES) side *= 2;
    }
    const plane = this.#resources.borrowPlane('atlas', format, { width: side, height: side });
    this.#pages.set(plane, new Shelves(plane));
    this.#resources.grants.whenRefused(plane.texture, () => this.#pages.delete(plane));
    return this.allocate(format, size, apartFrom);
  }

  /** Takes back a region. All work that uses it must have been submitted. */
  free(region: Region): void {
    const shelves = this.#pages.get(region.plane);
    shelves?.free(region);
    if (shelves && !shelves.empty) return;
    this.#pages.delete(region.plane);
    this.#resources.giveBack(region.plane);
  }
}
