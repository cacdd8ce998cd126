import type { Rect } from '../common/rect.ts';
import { planeOf } from '../gpu/resources.ts';
import { Grid, onPage, type Page } from '../plan/grid.ts';
import { MIP_BLOCK, planMips } from '../plan/mips.ts';
import type { Schedule } from '../plan/schedule.ts';
import { TileSet } from '../plan/tiles.ts';
import type { Sheet } from '../record/sheet.ts';
import { convert, partsOf } from './carry.ts';

const UPRIGHT = { flipped: false, premultiplied: true };

/**
 * A sheet's texels times their alpha, with mips of their own. The sheet's mips cannot be premultiplied
 * instead: they have mixed in the colour of transparent texels, which would show as a fringe.
 */
export class Premultiplied {
  readonly levels: readonly Grid[];
  readonly #sheet: Sheet;
  readonly #straight: Grid;
  readonly #texture: GPUTexture;
  readonly #dirty: readonly TileSet[];

  /** `levels` are the sheet's, from any one on. */
  constructor(sheet: Sheet, levels: readonly Grid[], schedule: Schedule) {
    const { engine, format, label } = sheet;
    const name = `${label} (premultiplied)`;
    this.#sheet = sheet;
    this.#straight = levels[0];
    this.#texture = engine.resources.createTexture(name, format.storage, levels[0], levels.length);
    this.levels = levels.map((_, i) => Grid.of(planeOf(this.#texture, i), undefined));
    this.#dirty = this.levels.map((grid) => new TileSet(grid, MIP_BLOCK));
    this.update(schedule, [levels[0].rect]);
  }

  /** Whether the GPU had no memory for it. */
  get refused(): boolean {
    return this.#sheet.engine.grants.isRefused(this.#texture);
  }

  update(schedule: Schedule, rects: readonly Rect[]): void {
    if (this.refused) return;
    const { levels } = this;
    const dirty = this.#dirty;
    for (const { rect, from } of partsOf(this.#straight, rects)) {
      convert(schedule, from, onPage(levels[0].only as Page, rect), UPRIGHT);
      dirty[0].mark(rect.x, rect.y, rect.width, rect.height);
    }
    planMips(schedule, levels, dirty, this.#sheet.format.srgb);
    for (const tiles of dirty) tiles.clear();
  }

  destroy(): void {
    const { engine } = this.#sheet;
    engine.afterSubmit(() => engine.resources.destroy(this.#texture));
  }
}
