import { intersect, type Rect, subtract } from '../common/rect.ts';
import { copyOf, ZEROS } from '../plan/batch.ts';
import { onPage } from '../plan/grid.ts';
import type { Patches } from '../plan/place.ts';
import { partOf, type Region } from '../plan/regions.ts';
import type { Change } from './ledger.ts';
import type { Sheet } from './sheet.ts';

/** A copy of a rectangle of a sheet, to be put back. Pages that do not exist take no room in it. */
export class Cutting implements Change {
  readonly sheet: Sheet;
  readonly rect: Rect;
  /** Whether the copy was cancelled for lack of memory. */
  lost = false;
  /** By page index. */
  readonly #pieces = new Map<number, Region>();

  /** `rect` lies on the sheet. */
  constructor(sheet: Sheet, rect: Rect) {
    const { atlas, schedule, ledger } = sheet.engine;
    const [grid] = sheet.levels;
    this.sheet = sheet;
    this.rect = rect;
    sheet.use();
    ledger.note(this);
    for (const page of grid.under(rect)) {
      const from = onPage(page, intersect(rect, page));
      const piece = atlas.allocate(from.plane.format, from);
      schedule.copy(from, piece);
      this.#pieces.set(grid.indexAt(page.x, page.y), piece);
    }
  }

  /** The patches that put it back, around any `holes`. */
  patches(holes: readonly Rect[] = []): Patches {
    const [grid] = this.sheet.levels;
    return (visit) => {
      for (const index of grid.indicesUnder(this.rect)) {
        const piece = this.#pieces.get(index);
        if (!piece && !grid.pages.has(index)) continue;
        const box = intersect(this.rect, grid.rectOf(index));
        const parts = holes.reduce((rest, hole) => rest.flatMap((it) => subtract(it, hole)), [box]);
        for (const part of parts) visit(part, piece ? copyOf(partOf(piece, box, part)) : ZEROS);
      }
    };
  }

  undo(): void {
    this.lost = true;
  }

  release(): void {
    for (const piece of this.#pieces.values()) this.sheet.engine.retire(piece);
    this.#pieces.clear();
  }
}
