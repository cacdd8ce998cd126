import { between, intersect, isEmpty, type Rect, type Size } from '../common/rect.ts';
import { PARENT_CORNER, PARENT_PAGES, PARENT_SIDE, PARENT_SIZE } from '../common/wgsl.generated.ts';
import { type MipGroup, type Page, PageTable } from '../plan/page-table.ts';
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

  /** The index of the page that holds a texel. */
  indexAt(x: number, y: number): number {
    return Math.floor(y / this.#pageSize) * this.#columns + Math.floor(x / this.#pageSize);
  }

  /** The indices of the pages under a rectangle, whether they exist or not. */
  indicesUnder(rect: Rect): number[] {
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

  /** The indices of the pages that hold some tiles. */
  indicesOf(tiles: TileSet): number[] {
    const corners = tiles.list.map((tile) => tiles.rectOf(tile));
    return [...new Set(corners.map(({ x, y }) => this.indexAt(x, y)))];
  }

  /** The page of that index, which is made if it does not exist. */
  page(index: number): Page {
    let page = this.pages.get(index);
    if (!page) {
      page = this.#create(this.rectOf(index));
      this.pages.set(index, page);
    }
    return page;
  }

  override at({ x, y }: Pick<Rect, 'x' | 'y'>): Page | undefined {
    return this.pages.get(this.indexAt(x, y));
  }

  override under(rect: Rect, make = false): Page[] {
    const indices = this.indicesUnder(rect);
    return make
      ? indices.map((it) => this.page(it))
      : indices.flatMap((it) => this.pages.get(it) ?? []);
  }

  override holding(tiles: TileSet): Page[] {
    return this.indicesOf(tiles).map((index) => this.page(index));
  }

  override hasGaps(rect: Rect): boolean {
    return this.indicesUnder(rect).some((index) => !this.pages.has(index));
  }

  /** A group for each page of this level. */
  override mipGroups(next: SparseTable, blocks: Rect[]): MipGroup[] {
    const groups = new Map<number, MipGroup>();
    for (const block of blocks) {
      const { x, y } = block;
      const index = this.indexAt(2 * x, 2 * y);
      const group = groups.get(index) ?? this.#groupOf(index, next.page(next.indexAt(x, y)));
      groups.set(index, group);
      group.blocks.push(block);
    }
    return [...groups.values()];
  }

  /** It reads the page of that index, and its neighbours to the right, below, and both. */
  #groupOf(index: number, page: Page): MipGroup {
    const pageSize = this.#pageSize;
    const { x, y } = this.rectOf(index);
    // Only an odd size reaches into the next page.
    const right = this.width % 2 === 1 && x + pageSize < this.width;
    const below = this.height % 2 === 1 && y + pageSize < this.height;
    const parents = [
      this.at({ x, y }),
      right ? this.at({ x: x + pageSize, y }) : undefined,
      below ? this.at({ x, y: y + pageSize }) : undefined,
      right && below ? this.at({ x: x + pageSize, y: y + pageSize }) : undefined,
    ].map((it) => it?.subresource);
    const pages = parents.reduce((bits, it, unit) => (it ? bits | (1 << unit) : bits), 0);
    // A unit without a page is not read, so any texture can stand in.
    const spare = parents.find(Boolean);
    const reads = spare ? parents.map((it) => it ?? spare) : [];
    const size = [this.width, this.height] as const;
    return {
      reads,
      writes: [page.subresource],
      corner: [page.x, page.y],
      blocks: [],
      parent: {
        [PARENT_SIZE]: size,
        [PARENT_CORNER]: [x, y],
        [PARENT_SIDE]: pageSize,
        [PARENT_PAGES]: pages,
      },
    };
  }
}
