import type { Rect } from '../common/rect.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { regionOf, subresourceOf, type TextureHandle, textureHandle } from '../memory/handles.ts';
import type { Basis } from '../memory/rollback.ts';
import { MIP_BLOCK, mipMode, planMips } from '../plan/mips.ts';
import { type Page, PageTable } from '../plan/page-table.ts';
import type { Schedule } from '../plan/schedule.ts';
import { TileSet } from '../plan/tiles.ts';
import { convert } from './copy-to-engine.ts';

const UPRIGHT = { flipped: false, premultiplied: true };

/**
 * A surface's texels times their alpha, with mips of their own. The surface's mips cannot be premultiplied
 * instead: they have mixed in the colour of transparent texels, which would show as a fringe.
 */
export class Premultiplied {
  readonly levels: readonly PageTable[];
  readonly #surface: SurfaceState;
  readonly #straight: PageTable;
  readonly #texture: TextureHandle;
  /** The submission that fills it. */
  readonly #basis: Basis;
  readonly #dirty: readonly TileSet[];

  /** `levels` are the surface's, from any one on. */
  constructor(surface: SurfaceState, levels: readonly PageTable[], schedule: Schedule) {
    const { recorder, format, label } = surface;
    this.#surface = surface;
    this.#straight = levels[0];
    this.#texture = textureHandle(
      `${label} (premultiplied)`,
      format.storage,
      levels[0],
      levels.length,
    );
    this.#basis = recorder.log.recording;
    this.levels = levels.map((_, i) => PageTable.of(subresourceOf(this.#texture, i)));
    this.#dirty = this.levels.map((table) => new TileSet(table, MIP_BLOCK));
    this.update(schedule, [levels[0].rect]);
  }

  /** Whether it never got its texels, for lack of memory. */
  get lost(): boolean {
    return Boolean(this.#texture.failed || this.#basis.failed);
  }

  update(schedule: Schedule, rects: readonly Rect[]): void {
    if (this.lost) return;
    const dirty = this.#dirty;
    const { subresource } = this.levels[0].only as Page;
    for (const { rect, region } of rects.flatMap((it) => this.#straight.partsOf(it))) {
      convert(schedule, region, regionOf(subresource, rect), UPRIGHT);
      dirty[0].markRect(rect);
    }
    planMips(schedule, this.levels, dirty, mipMode(this.#surface.format));
    for (const tiles of dirty) tiles.clear();
  }

  destroy(): void {
    this.#surface.recorder.resources.release(this.#texture);
  }
}
