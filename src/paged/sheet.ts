import { PatchError } from '../common/errors.ts';
import { FORMATS, type FormatInfo } from '../common/formats.ts';
import { MIB } from '../common/numbers.ts';
import type { Rect, Size } from '../common/rect.ts';
import { cropTexels, type TexelData, toTextureLayout } from '../common/texels.ts';
import { planeOf } from '../gpu/resources.ts';
import { writeTexels } from '../gpu/write.ts';
import { Grid, onPage, type Page } from '../plan/grid.ts';
import { footprint, levelSize } from '../plan/mips.ts';
import type { TileSet } from '../plan/tiles.ts';
import type { Engine } from '../record/engine.ts';
import { Sheet } from '../record/sheet.ts';

export interface Paging extends Size {
  readonly format: FormatInfo;
  readonly label: string;
  readonly levels: number;
  readonly pageSize: number;
  /** Bytes of the first level's pages. */
  readonly budget: number;
}

/** A format that kernels cannot write is held twice. */
export function bytesOf({ width, height }: Size, format: FormatInfo): number {
  const mirror = format.storage === format.name ? 0 : format.bytes;
  return width * height * (FORMATS[format.storage].bytes + mirror);
}

export function checkBudget(bytes: number, { label, budget }: Paging): void {
  if (bytes <= budget) return;
  const mebibytes = (count: number): string => `${Math.ceil(count / MIB)} MiB`;
  const message = `The pages of "${label}" would take ${mebibytes(bytes)}, and its budget is ${mebibytes(budget)}. Write a smaller area, or pass a larger budget.`;
  throw new PatchError('limit', message);
}

function gridsOf({ resources, grants }: Engine, paging: Paging): Grid[] {
  const { format, label, levels, pageSize } = paging;
  return Array.from({ length: levels }, (_, level) => {
    const create = (rect: Rect): Page => {
      const name = `${label} level ${level} at ${rect.x}, ${rect.y}`;
      const plane = planeOf(resources.createTexture(name, format.storage, rect));
      const plain = format.storage === format.name;
      const mirror = plain ? undefined : resources.createTexture(name, format.name, rect);
      const textures = [plane.texture, mirror ?? []].flat();
      // Every write to such a page is cancelled, so it is zeros again.
      const drop = (): void => {
        const index = grid.indexAt(rect.x, rect.y);
        if (grid.pages.get(index)?.plane === plane) grid.pages.delete(index);
        for (const texture of textures) resources.destroy(texture);
      };
      for (const texture of textures) grants.whenRefused(texture, drop);
      return { ...rect, plane, mirror };
    };
    const grid: Grid = new Grid(levelSize(paging, level), pageSize, create);
    return grid;
  });
}

/** A sheet whose pages are made when first written, within a budget. */
export class PagedSheet extends Sheet {
  readonly #paging: Paging;
  /** The first level's pages that a command has written. Any other is there for a preview. */
  readonly #written = new Set<number>();
  #writtenBytes = 0;
  /** Where the preview lay at the last submit. */
  #previewed: readonly Rect[] = [];

  constructor(engine: Engine, paging: Paging) {
    super(engine, paging.format, paging.label, gridsOf(engine, paging));
    this.#paging = paging;
  }

  /** Fills a new sheet. */
  load(data: TexelData): void {
    const { engine, format } = this;
    const [grid] = this.levels;
    const indices = grid.indicesUnder(grid.rect);
    this.#reserve(indices, true);
    for (const index of indices) {
      const page = grid.page(index);
      this.needs(page.plane.texture);
      if (page.mirror) this.needs(page.mirror);
      const texels = toTextureLayout(cropTexels(data, this.width, format.channels, page), format);
      writeTexels(engine.device, page.mirror ?? page.plane.texture, onPage(page, page), texels);
    }
    this.adopt();
  }

  /** Also gives up the pages that only the previous preview needed. */
  override settle(): void {
    super.settle();
    const [top] = this.levels;
    const before = this.#previewed;
    this.#previewed = this.overlay?.rects ?? [];
    const shown = new Set(this.#previewed.flatMap((rect) => top.indicesUnder(rect)));
    for (const index of before.flatMap((rect) => top.indicesUnder(rect))) {
      if (!this.#written.has(index) && !shown.has(index)) this.#prune(0, index);
    }
  }

  protected override admit(tiles: TileSet, lasting: boolean): void {
    const corners = tiles.list.map((tile) => tiles.rectOf(tile));
    this.#reserve(
      corners.map(({ x, y }) => this.levels[0].indexAt(x, y)),
      lasting,
    );
  }

  #reserve(indices: readonly number[], lasting: boolean): void {
    const fresh = [...new Set(indices)].filter((index) => !this.#written.has(index));
    let bytes = this.#writtenBytes;
    for (const index of fresh) bytes += bytesOf(this.levels[0].rectOf(index), this.format);
    checkBudget(bytes, this.#paging);
    if (!lasting) return;
    this.#writtenBytes = bytes;
    for (const index of fresh) this.#written.add(index);
  }

  /** Drops a page of zeros, and the pages of the smaller levels that nothing else feeds. */
  #prune(level: number, index: number): void {
    const [grid, next] = this.levels.slice(level);
    const page = grid.pages.get(index);
    if (!page) return;
    grid.pages.delete(index);
    this.discard(page);
    for (const fed of next?.indicesUnder(footprint(page, grid)) ?? []) {
      const { x, y, width, height } = next.rectOf(fed);
      const odd = { x: grid.width % 2, y: grid.height % 2 };
      const feeding = { x: 2 * x, y: 2 * y, width: 2 * width + odd.x, height: 2 * height + odd.y };
      if (grid.under(feeding).length === 0) this.#prune(level + 1, fed);
    }
  }
}
