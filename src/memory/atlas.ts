import { FORMATS, type StorageFormat } from '../common/formats.ts';
import { MIB, roundUp } from '../common/numbers.ts';
import { type Size, whole } from '../common/rect.ts';
import { type Region, regionOf, type Subresource, subresourceOf } from './handles.ts';
import type { Resources } from './resources.ts';
import { Shelves } from './shelves.ts';

const FIRST_PAGE_SIDE = 1024;
const MAX_PAGE_BYTES = 64 * MIB;
/** A region too large to share a page gets a texture in steps of this, so that it can be recycled. */
const SIZE_STEP = 64;

/**
 * Room for sources and saved rectangles. Small ones share pages, so that a change of source does not
 * end a batch. Nothing is ever moved: each new page has twice the side of the one before instead, and
 * a dispatch binds several.
 */
export class Atlas {
  readonly #resources: Resources;
  readonly #tuning: { readonly atlasSide: number };
  readonly #pages = new Map<Subresource, Shelves>();

  constructor(resources: Resources, tuning: { readonly atlasSide: number }) {
    this.#resources = resources;
    this.#tuning = tuning;
  }

  /** A region with any contents. `apartFrom` is a subresource that it will be computed from. */
  allocate(format: StorageFormat, size: Size, apartFrom?: Subresource): Region {
    const borrow = (label: string, width: number, height: number): Subresource =>
      subresourceOf(this.#resources.borrowTexture(label, format, { width, height }));
    const { width, height } = size;
    if (Math.max(width, height) > this.#tuning.atlasSide) {
      const own = borrow('source', roundUp(width, SIZE_STEP), roundUp(height, SIZE_STEP));
      return regionOf(own, whole(size));
    }

    let side = FIRST_PAGE_SIDE;
    for (const [page, shelves] of this.#pages) {
      if (page.format !== format || page.texture.failed) continue;
      const rect = page === apartFrom ? undefined : shelves.allocate(size);
      if (rect) return regionOf(page, rect);
      if (4 * side * side * FORMATS[format].bytes <= MAX_PAGE_BYTES) side *= 2;
    }
    const page = borrow('atlas', side, side);
    this.#pages.set(page, new Shelves(page));
    return this.allocate(format, size, apartFrom);
  }

  /** Takes back a region, once the work so far is submitted. */
  release(region: Region): void {
    this.#resources.afterSubmit(() => {
      const page = region.subresource;
      if (this.#pages.get(page)?.free(region)) return;
      this.#pages.delete(page);
      this.#resources.recycle(page.texture);
    });
  }
}
