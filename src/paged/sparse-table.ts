import { between, intersect, isEmpty, type Rect, type Size } from '../common/rect.ts';
import { type MipParents, type Page, PageTable } from '../plan/page-table.ts';
import type { TileSet } from '../plan/tiles.ts';

/** One mip level of a paged surface, as square pages that are made when first written. */
export class SparseTable extends PageTable {
  readonly #pageSize: number;
  readonly #columns: number;
  readonly #create: (rect: Rect) => Page;

  constructor(size: Size, pageSize: number, create: (rect: Rect) => Page) {
    super(size);
    this.#pageSize = pageSize;
    this.#columns = Math.ceil(size.width / pageSize);
    this.#create = create;
  }

  rectOf(index: number): Rect {
    const side = this.#pageSize;
    const x = (index % this.#columns) * side;
    const y = Math.floor(index / this.#columns) * side;
    return between(x, y, Math.min(x + side, this.width), Math.min(y + side, this.height));
  }

  override indexAt(x: number, y: number): number {
    return Math.floor(y / this.#pageSize) * this.#columns + Math.floor(x / this.#pageSize);
  }

  override indicesUnder(rect: Rect): number[] {
    const side = this.#pageSize;
    const area = intersect(rect, this.rect);
    const indices: number[] = [];
    if (isEmpty(area)) return indices;
    for (let y = area.y - (area.y % side); y < area.y + area.height; y += side) {
      for (let x = area.x - (area.x % side); x < area.x + area.width; x += side) {
        indices.push(this.indexAt(x, y));
      }
    }
    return indices;
  }

  override indicesOf(tiles: TileSet): number[] {
    const corners = tiles.list.map((tile) => tiles.rectOf(tile));
    return [...new Set(corners.map(({ x, y }) => this.indexAt(x, y)))];
  }

  override page(index: number): Page {
    let page = this.pages.get(index);
    if (!page) {
      page = this.#create(this.rectOf(index));
      this.pages.set(index, page);
    }
    return page;
  }

  /** The page, and its neighbours to the right, below, and both. */
  override mipParents(index: number): MipParents {
    const pageSize = this.#pageSize;
    const { x, y } = this.rectOf(index);
    // Only an odd size reaches into the next page.
    const right = this.width % 2 === 1 && x + pageSize < this.width;
    const below = this.height % 2 === 1 && y + pageSize < this.height;
    const parents = [
      this.at(x, y),
      right ? this.at(x + pageSize, y) : undefined,
      below ? this.at(x, y + pageSize) : undefined,
      right && below ? this.at(x + pageSize, y + pageSize) : undefined,
    ].map((page) => page?.subresource);
    return { parents, parentCorner: [x, y], pageSize };
  }
}
