import { EditableOf, stateOf } from '../api/editable.ts';
import type { Optional, SourceImage, SurfaceOptions, SurfaceSettings } from '../api/options.ts';
import { type Patcher, runtimeOf } from '../api/patcher.ts';
import { refuseSource } from '../api/source.ts';
import { checkArea } from '../check/geometry.ts';
import { checkSurface, SURFACE_KEYS } from '../check/surface.ts';
import { fields, integer, keys, noMoreOptions, refuse, within } from '../check/values.ts';
import { MAX_PAGED_SIDE } from '../common/limits.ts';
import { MIB } from '../common/numbers.ts';
import type { Rect } from '../common/rect.ts';
import { cropTexels, type Texels } from '../common/texels.ts';
import { loadFirstTexels } from '../runtime/first-texels.ts';
import { bytesOf, pagedSurface } from './residency.ts';

export interface PagedSurfaceSettings extends SurfaceSettings {
  /** Texels a side of a page: a power of two from 64 to 4096, 512 by default. */
  readonly pageSize?: number | undefined;
  /** The most bytes that the first level's pages may take, 8 GiB by default. */
  readonly budget?: number | undefined;
}

export interface PagedSurfaceOptions extends SurfaceOptions, PagedSurfaceSettings {}

/** A texture, and the rectangle of a level that it holds. */
export interface Page {
  readonly rect: Rect;
  readonly texture: GPUTexture;
}

const KIND = {
  known: keys(...SURFACE_KEYS, 'pageSize', 'budget'),
  maxSide: MAX_PAGED_SIDE,
  label: 'paged surface',
};
const PAGES = keys('rect', 'level');
const PAGE_SIZES = [64, 128, 256, 512, 1024, 2048, 4096];
const DEFAULT_BUDGET = 8192 * MIB;

/** A surface of up to 65536² texels, held as pages that exist only once written. */
export class PagedSurface<Data extends Texels = Texels> extends EditableOf<Patcher, Data> {
  readonly pageSize: number;

  constructor(
    patcher: Patcher,
    image: PagedSurfaceOptions | SourceImage,
    options?: PagedSurfaceSettings,
    ...surplus: []
  ) {
    const runtime = runtimeOf(patcher);
    noMoreOptions('new PagedSurface', surplus);
    refuseSource(image);
    const checked = checkSurface(runtime.device, image, options, KIND);
    const { width, height, format, label, levels, data, external, texture } = checked;
    const { pageSize = 512, budget = DEFAULT_BUDGET } = checked.given;
    const paging = {
      width,
      height,
      format,
      label,
      levels,
      pageSize:
        PAGE_SIZES.find((size) => size === pageSize) ??
        refuse('pageSize', pageSize, `one of ${PAGE_SIZES.join(', ')}`),
      budget: within('budget', budget, 0, Infinity),
    };
    const state = pagedSurface(runtime, paging, Boolean(data ?? external ?? texture));
    loadFirstTexels(runtime, state, checked, (all, page) =>
      cropTexels(all, width, format.channels, page),
    );

    super(patcher, runtime, state, checked.components);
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
  pages(options?: Optional<{ rect: Rect; level: number }>, ...surplus: []): Page[] {
    noMoreOptions('pages', surplus);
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
