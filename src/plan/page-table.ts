import { between, intersect, isEmpty, type Rect, type Size, whole } from '../common/rect.ts';
import type { Region, Subresource, TextureHandle } from '../memory/handles.ts';
import type { TileSet } from './tiles.ts';

/** The part of a level that one texture holds. */
export interface Page extends Rect {
  readonly subresource: Subresource;
  /** The texture that users draw with, where kernels cannot write it and work on a copy. */
  readonly output: TextureHandle | undefined;
}

export const texturesOf = ({ subresource, output }: Page): TextureHandle[] =>
  output ? [subresource.texture, output] : [subresource.texture];

/** A rectangle of a level, as a region of the page that it lies on. */
export function onPage(page: Page, { x, y, width, height }: Rect): Region {
  return { subresource: page.subresource, x: x - page.x, y: y - page.y, width, height };
}

/** One mip level of a surface, as square pages that are made when first written. */
export class PageTable implements Size {
  readonly width: number;
  readonly height: number;
  readonly rect: Rect;
  readonly pageSize: number;
  /** By row-major index. A page that is not here is zeros. */
  readonly pages = new Map<number, Page>();
  /** The page of a level that is one lasting texture. */
  only: Page | undefined;
  readonly #create: (rect: Rect) => Page;

  constructor(size: Size, pageSize: number, create: (rect: Rect) => Page) {
    this.width = size.width;
    this.height = size.height;
    this.rect = whole(size);
    this.pageSize = pageSize;
    this.#create = create;
  }

  /** The table of a level that is one lasting texture. */
  static of(subresource: Subresource, output?: TextureHandle): PageTable {
    const table = new PageTable(subresource, 2 ** 16, (rect) => ({ ...rect, subresource, output }));
    table.only = table.page(0);
    return table;
  }

  /** The index of the page that holds a texel. */
  indexAt(x: number, y: number): number {
    const { pageSize } = this;
    return Math.floor(y / pageSize) * Math.ceil(this.width / pageSize) + Math.floor(x / pageSize);
  }

  rectOf(index: number): Rect {
    const { pageSize, width, height } = this;
    const columns = Math.ceil(width / pageSize);
    const x = (index % columns) * pageSize;
    const y = Math.floor(index / columns) * pageSize;
    return between(x, y, Math.min(x + pageSize, width), Math.min(y + pageSize, height));
  }

  /** The indices of the pages under a rectangle, whether they exist or not. */
  indicesUnder(rect: Rect): number[] {
    const { pageSize } = this;
    const area = intersect(rect, this.rect);
    const indices: number[] = [];
    if (isEmpty(area)) return indices;
    for (let y = area.y - (area.y % pageSize); y < area.y + area.height; y += pageSize) {
      for (let x = area.x - (area.x % pageSize); x < area.x + area.width; x += pageSize) {
        indices.push(this.indexAt(x, y));
      }
    }
    return indices;
  }

  /** The indices of the pages that hold some tiles. */
  indicesOf(tiles: TileSet): number[] {
    const corners = tiles.list.map((tile) => tiles.rectOf(tile));
    return [...new Set(corners.map(({ x, y }) => this.indexAt(x, y)))];
  }

  /** The pages under a rectangle that exist. */
  under(rect: Rect): Page[] {
    return this.indicesUnder(rect).flatMap((index) => this.pages.get(index) ?? []);
  }

  /** The parts of a rectangle that lie on pages, each with the region that holds it. The rest is zeros. */
  partsOf(area: Rect): { rect: Rect; page: Page; region: Region }[] {
    return this.under(area).map((page) => {
      const rect = intersect(area, page);
      return { rect, page, region: onPage(page, rect) };
    });
  }

  /** The page that holds a texel, if that is on the level and the page exists. */
  at(x: number, y: number): Page | undefined {
    if (x >= this.width || y >= this.height) return undefined;
    return this.only ?? this.pages.get(this.indexAt(x, y));
  }

  /** A page, which is made if it does not exist. */
  page(index: number): Page {
    let page = this.pages.get(index);
    if (!page) {
      page = this.#create(this.rectOf(index));
      this.pages.set(index, page);
    }
    return page;
  }
}
