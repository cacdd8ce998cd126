import { intersect, isEmpty, type Rect, type Size, whole } from '../common/rect.ts';
import type { Region, Subresource, TextureHandle } from '../memory/handles.ts';
import type { MipOp } from './ops.ts';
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

/** The pages that a block of the next mip level reads. The fields are those of mip.wgsl. */
export type MipParents = Pick<MipOp, 'parents' | 'parentCorner' | 'pageSize'>;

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

  /** The index of the page that holds a texel. */
  indexAt(_x: number, _y: number): number {
    return 0;
  }

  /** The indices of the pages under a rectangle, whether they exist or not. */
  indicesUnder(rect: Rect): number[] {
    return isEmpty(intersect(rect, this.rect)) ? [] : [0];
  }

  /** The indices of the pages that hold some tiles. */
  indicesOf(_tiles: TileSet): number[] {
    return [0];
  }

  /** A page, which is made if it does not exist. */
  page(_index: number): Page {
    return this.only as Page;
  }

  /** What the next level reads, from the page of that index on. */
  mipParents(index: number): MipParents {
    return { parents: [this.page(index).subresource], parentCorner: [0, 0], pageSize: 2 ** 16 };
  }

  /** The page that holds a texel of the level, if it exists. */
  at(x: number, y: number): Page | undefined {
    return this.only ?? this.pages.get(this.indexAt(x, y));
  }

  /** The parts of a rectangle that lie on pages, each with the region that holds it. The rest is zeros. */
  partsOf(area: Rect): { rect: Rect; page: Page; region: Region }[] {
    return this.indicesUnder(area).flatMap((index) => {
      const page = this.pages.get(index);
      if (!page) return [];
      const rect = intersect(area, page);
      return { rect, page, region: onPage(page, rect) };
    });
  }
}
