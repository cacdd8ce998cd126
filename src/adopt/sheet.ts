import { FORMATS, type Format } from '../common/formats.ts';
import type { Rect } from '../common/rect.ts';
import type { Page } from '../plan/grid.ts';
import { footprint } from '../plan/mips.ts';
import type { Patches } from '../plan/place.ts';
import type { Region } from '../plan/regions.ts';
import { Schedule } from '../plan/schedule.ts';
import { TileSet } from '../plan/tiles.ts';
import { Sheet } from '../record/sheet.ts';
import { carry } from './carry.ts';
import type { Outlet } from './host.ts';
import { Premultiplied } from './premultiplied.ts';

/**
 * A sheet that copies its touched tiles to an engine's textures at each submit. The engine goes on
 * drawing with what it made itself, so nothing about a material or a sampler can change.
 */
export class FeedingSheet extends Sheet {
  /** Whether a command has written since `feed`. */
  edited = false;
  /** By level, what the outlets lack. */
  readonly #stale = this.levels.map((grid) => new TileSet(grid));
  #outlets: () => readonly Outlet[] = () => [];
  #premultiplied: Premultiplied | undefined;
  #onQueue = false;

  /** Starts to copy. The commands so far give the sheet the texels that the outlets have. */
  feed(outlets: () => readonly Outlet[]): void {
    const note = (tiles: TileSet): void => {
      this.edited = true;
      this.#stale[0].include(tiles);
    };
    this.#outlets = outlets;
    this.watchers.add({ beforeWrite: note, invalidated: note, close: () => {} });
    this.engine.afterSubmit(() => {
      this.#onQueue = true;
    });
  }

  /** Whether the outlets wait for a submit. */
  get behind(): boolean {
    return this.#stale[0].list.length > 0;
  }

  override writeUnseen(schedule: Schedule, patches: Patches): void {
    patches(({ x, y, width, height }) => this.#stale[0].mark(x, y, width, height));
    super.writeUnseen(schedule, patches);
  }

  override settle(): void {
    super.settle();
    if (this.behind) this.#catchUp();
    // A destroyed sheet settles once more, for the commands that it had recorded.
    if (this.destroyed) this.#premultiplied?.destroy();
  }

  /** Copies all that is submitted to an outlet now, and leaves the recorded commands waiting. */
  refill(outlet: Outlet): void {
    const { engine, levels } = this;
    if (!this.#onQueue || engine.lifetime.ended) return;
    const schedule = new Schedule(engine.tuning);
    const everything = levels.map(({ rect }) => [rect]);
    const scratch = this.#carry(schedule, everything, outlet);
    for (const op of schedule.ops) engine.runAlone(op);
    for (const region of scratch) engine.retire(region);
  }

  #catchUp(): void {
    const changes = this.#stale.map((stale, level) => {
      const rects = stale.runs();
      for (const rect of rects) {
        const { x, y, width, height } = footprint(rect, this.levels[level]);
        this.#stale[level + 1]?.mark(x, y, width, height);
      }
      stale.clear();
      return rects;
    });
    const { engine } = this;
    this.#premultiplied?.update(engine.schedule, changes[0]);
    const scratch = this.#outlets().flatMap((it) => this.#carry(engine.schedule, changes, it));
    for (const region of scratch) engine.retire(region);
  }

  #carry(schedule: Schedule, changes: readonly Rect[][], outlet: Outlet): Region[] {
    const { width, height, format, mipLevelCount } = outlet.texture;
    // The app may have given the engine's texture another image since.
    const alike = FORMATS[format as Format]?.storage === this.format.storage;
    if (!alike || width !== this.width || height !== this.height) return [];
    let { levels } = this;
    let { premultiplied } = outlet;
    if (premultiplied && mipLevelCount > 1) {
      this.#premultiplied ??= new Premultiplied(this, schedule);
      [levels, premultiplied] = [this.#premultiplied.levels, false];
    }
    return changes.slice(0, mipLevelCount).flatMap((rects, level) => {
      const { plane } = levels[level].only as Page;
      return carry(this.engine, schedule, plane, rects, { ...outlet, premultiplied });
    });
  }
}
