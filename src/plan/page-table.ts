import { intersect, isEmpty, type Rect, type Size, whole } from '../common/rect.ts';
import { PARENT_PAGES, PARENT_SIDE, PARENT_SIZE } from '../common/wgsl.generated.ts';
import type { Region, Subresource, TextureHandle } from '../memory/handles.ts';
import type { MipOp } from './ops.ts';
import type { TileSet } from './tiles.ts';

/** The part of a level that one texture holds. */
export interface Page extends Rect {
  readonly subresource: Subresource;
  /** The texture that users draw with, where kernels cannot write it and work on a copy. */
  readonly output: TextureHandle | undefined;
  /** Where on the level the texture's first texel would lie, if the page shares its texture with others. */
  readonly origin?: { readonly x: number; readonly y: number };
}

export const texturesOf = ({ subresource, output }: Page): TextureHandle[] =>
  output ? [subresource.texture, output] : [subresource.texture];

/** A rectangle of a level, as a region of the page that it lies on. */
export function onPage(page: Page, { x, y, width, height }: Rect): Region {
  const { subresource, origin = page } = page;
  return { subresource, x: x - origin.x, y: y - origin.y, width, height };
}

/** Blocks of a mip level that one op rebuilds. */
export type MipGroup = Pick<MipOp, 'reads' | 'writes' | 'corner' | 'blocks' | 'parent'>;

/** One mip level of a surface, as one page. src/paged extends it to many, which are made when first written. */
export class PageTable implements Size {
  readonly width: number;
  readonly height: number;
  readonly rect: Rect;
  /** By row-major index. A page that is not here is zeros. */
  readonly pages = new Map<number, Page>();
  /** The page of a level that is one lasting texture. */
  readonly only: Page | undefined;

  protected constructor(size: Size, only?: Page) {
    this.width = size.width;
    this.height = size.height;
    this.rect = whole(size);
    this.only = only;
    if (only) this.pages.set(0, only);
  }

  static of(subresource: Subresource, output?: TextureHandle): PageTable {
    return new PageTable(subresource, { ...whole(subresource), subresource, output });
  }

  /** The page that holds a texel of the level, if it exists. */
  at(_texel: Pick<Rect, 'x' | 'y'>): Page | undefined {
    return this.only;
  }

  /** The pages under a rectangle. Those that do not exist are made, or left out. */
  under(rect: Rect, _make = false): Page[] {
    return isEmpty(intersect(rect, this.rect)) ? [] : [this.only as Page];
  }

  /** The pages that hold some tiles, which are made if they do not exist. */
  holding(_tiles: TileSet): Page[] {
    return [this.only as Page];
  }

  /** Whether part of a rectangle has no page. */
  hasGaps(_rect: Rect): boolean {
    return false;
  }

  /** The parts of a rectangle that lie on pages, each with the region that holds it. The rest is zeros. */
  partsOf(area: Rect): { rect: Rect; page: Page; region: Region }[] {
    return this.under(area).map((page) => {
      const rect = intersect(area, page);
      return { rect, page, region: onPage(page, rect) };
    });
  }

  /** Sorts blocks of the next level by the pages that they are read from and written to. */
  mipGroups(next: PageTable, blocks: Rect[]): MipGroup[] {
    const [from, to] = [this.only, next.only] as Page[];
    const parent = {
      [PARENT_SIZE]: [from.width, from.height],
      [PARENT_SIDE]: 2 ** 16,
      [PARENT_PAGES]: 1,
    };
    return [
      { reads: [from.subresource], writes: [to.subresource], corner: [0, 0], blocks, parent },
    ];
  }
}
