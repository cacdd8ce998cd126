import type { FormatInfo } from '../common/formats.ts';
import { intersect, type Rect, type Size } from '../common/rect.ts';
import { ZEROS } from '../plan/batch.ts';
import { onPage } from '../plan/grid.ts';
import { halvingInk, type Texture } from '../plan/place.ts';
import { partOf, type Region } from '../plan/regions.ts';
import type { Engine } from './engine.ts';
import type { Change } from './ledger.ts';
import type { Sheet } from './sheet.ts';

/** How many halved parts a picture keeps for the linear filter. */
const MAX_HALVED = 256;
const ORIGIN = { x: 0, y: 0 };

/**
 * The texels that a command reads from: all of a source, or the part of a surface that it needs.
 * They never change, and are freed when the last holder lets go.
 */
export class Picture implements Texture, Change {
  readonly format: FormatInfo;
  readonly region: Region;
  readonly engine: Engine;
  readonly width: number;
  readonly height: number;
  /** Whether it never got its texels, for lack of memory. */
  lost = false;
  /** Where the region starts, in the source's coordinates. */
  readonly #corner: { x: number; y: number };
  readonly #owned: boolean;
  /** Oldest first. */
  #halved: Map<string, Region> | undefined;
  #holders = 1;

  constructor(engine: Engine, format: FormatInfo, region: Region, corner = ORIGIN, owned = true) {
    this.engine = engine;
    this.format = format;
    this.region = region;
    this.width = region.width;
    this.height = region.height;
    this.#corner = corner;
    this.#owned = owned;
    if (owned) engine.grants.whenRefused(region.plane.texture, () => this.undo());
  }

  /** A surface's own texels, for a command that is recorded now and writes elsewhere. */
  static view(sheet: Sheet, rect: Rect): Picture {
    const page = sheet.levels[0].only;
    if (!page) return Picture.copy(sheet, rect);
    sheet.use();
    return new Picture(sheet.engine, sheet.format, onPage(page, rect), rect, false);
  }

  /** A copy of a rectangle of a surface, as the commands so far leave it. */
  static copy(sheet: Sheet, rect: Rect): Picture {
    const { engine, format } = sheet;
    const [grid] = sheet.levels;
    const region = engine.atlas.allocate(format.storage, rect);
    const pages = grid.under(rect);
    sheet.use();
    if (pages.length < grid.indicesUnder(rect).length) engine.schedule.paint(region, ZEROS);
    for (const page of pages) {
      const part = intersect(rect, page);
      engine.schedule.copy(onPage(page, part), partOf(region, rect, part));
    }
    const picture = new Picture(engine, format, region, rect);
    engine.ledger.note(picture);
    return picture;
  }

  part(cut: Rect, halvingsX: number, halvingsY: number): Region {
    if (halvingsX + halvingsY > 0) return this.#halve(cut, halvingsX, halvingsY);
    const { region } = this;
    const all = cut.width === region.width && cut.height === region.height;
    return all ? region : partOf(region, this.#corner, cut);
  }

  undo(): void {
    this.lost = true;
  }

  retain(): this {
    this.#holders++;
    return this;
  }

  release(): void {
    if (--this.#holders > 0) return;
    if (this.#owned) this.engine.retire(this.region);
    for (const key of this.#halved?.keys() ?? []) this.#forget(key);
  }

  #forget(key: string): void {
    const region = this.#halved?.get(key);
    this.#halved?.delete(key);
    if (region) this.engine.retire(region);
  }

  /** Both axes are halved together first, and then the one that needs more. */
  #halve(cut: Rect, across: number, down: number): Region {
    const key = `${cut.x} ${cut.y} ${cut.width} ${cut.height} ${across} ${down}`;
    this.#halved ??= new Map();
    const known = this.#halved.get(key);
    if (known) return known;

    const larger = this.part(cut, across - Number(across >= down), down - Number(down >= across));
    const size: Size = {
      width: Math.ceil(cut.width / 2 ** across),
      height: Math.ceil(cut.height / 2 ** down),
    };
    const region = this.engine.atlas.allocate(this.format.storage, size, larger.plane);
    this.engine.schedule.paint(region, halvingInk(larger, size, this.format));
    this.#halved.set(key, region);
    this.engine.ledger.note({ undo: () => this.#forget(key) });
    const [oldest] = this.#halved.keys();
    if (this.#halved.size > MAX_HALVED) this.#forget(oldest);
    return region;
  }
}
