import { EditableOf, stateOf } from '../api/editable.ts';
import type { Optional, SurfaceOptions } from '../api/options.ts';
import { type Patcher, runtimeOf, SURFACE_KEYS } from '../api/patcher.ts';
import { checkArea } from '../check/geometry.ts';
import { checkImage, checkNaming } from '../check/images.ts';
import { fields, flag, integer, keys, refuse, within } from '../check/values.ts';
import { checkCreatable } from '../check/webgpu.ts';
import { MAX_PAGED_SIDE } from '../common/limits.ts';
import { MIB } from '../common/numbers.ts';
import type { Rect } from '../common/rect.ts';
import { levelCount } from '../plan/mips.ts';
import { bytesOf, checkBudget, pagedSurface } from './residency.ts';

export interface PagedSurfaceOptions extends SurfaceOptions {
  /** Texels a side of a page: a power of two from 64 to 4096, 512 by default. */
  readonly pageSize?: number | undefined;
  /** The most bytes that the first level's pages may take, 8 GiB by default. */
  readonly budget?: number | undefined;
}

/** A texture, and the rectangle of a level that it holds. */
export interface Page {
  readonly rect: Rect;
  readonly texture: GPUTexture;
}

const OPTIONS = keys(...SURFACE_KEYS, 'pageSize', 'budget');
const PAGES = keys('rect', 'level');
const PAGE_SIZES = [64, 128, 256, 512, 1024, 2048, 4096];
const DEFAULT_BUDGET = 8192 * MIB;

/** A surface of up to 65536² texels, held as pages that exist only once written. */
export class PagedSurface extends EditableOf<Patcher> {
  readonly pageSize: number;

  constructor(patcher: Patcher, options: PagedSurfaceOptions) {
    const runtime = runtimeOf(patcher);
    const given = fields('options', options, OPTIONS);
    const image = checkImage(given, MAX_PAGED_SIDE);
    checkCreatable(runtime.device, image.format);
    const { components, label } = checkNaming(given, image.format.channels, 'paged surface');
    const { pageSize = 512, budget = DEFAULT_BUDGET } = given;
    const paging = {
      width: image.width,
      height: image.height,
      format: image.format,
      label,
      levels: flag('mips', given.mips) ? levelCount(image) : 1,
      pageSize:
        PAGE_SIZES.find((size) => size === pageSize) ??
        refuse('pageSize', pageSize, `one of ${PAGE_SIZES.join(', ')}`),
      budget: within('budget', budget, 0, Infinity),
    };
    if (image.data) checkBudget(bytesOf(image, image.format), paging);

    super(patcher, runtime, pagedSurface(runtime, paging, image.data), components);
    this.pageSize = paging.pageSize;
  }

  /** The GPU memory of all pages, of every level. */
  get gpuBytes(): number {
    const { levels, format } = stateOf(this);
    let bytes = 0;
    for (const table of levels)
      for (const page of table.pages.values()) bytes += bytesOf(page, format);
    return bytes;
  }

  /**
   * The pages to draw for a rectangle of a level. Where there is none, the surface is zeros. Ask after
   * each submit: pages come with writes, and come and go with previews.
   */
  pages(options?: Optional<{ rect: Rect; level: number }>): Page[] {
    const { levels } = stateOf(this);
    const { rect, level = 0 } = fields('options', options, PAGES);
    const table = levels[integer('level', level, 0, levels.length - 1)];
    return table
      .under(checkArea('rect', rect, table))
      .map(({ x, y, width, height, subresource, output }) => ({
        rect: { x, y, width, height },
        texture: runtimeOf(this.patcher).allocations.get(output ?? subresource.texture),
      }));
  }
}
