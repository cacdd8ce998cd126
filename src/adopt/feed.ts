import { FORMATS, type Format } from '../common/formats.ts';
import type { Rect } from '../common/rect.ts';
import type { Grid } from '../plan/grid.ts';
import { footprint } from '../plan/mips.ts';
import type { Region } from '../plan/regions.ts';
import { Schedule } from '../plan/schedule.ts';
import { TileSet } from '../plan/tiles.ts';
import type { Sheet, Watcher } from '../record/sheet.ts';
import { carry } from './carry.ts';
import type { Host, Outlet } from './host.ts';
import { Premultiplied } from './premultiplied.ts';

export interface Feeding {
  readonly host: Host;
  /** Whether the host's image has its bottom row first. */
  readonly upsideDown: boolean;
  /** The sheet's level that is as large as the host's image. */
  readonly level: number;
}

/**
 * Copies a sheet's touched tiles to an engine's textures at each submit. The engine goes on drawing
 * with what it made itself, so nothing about a material or a sampler can change.
 */
export class Feed implements Watcher {
  /** Whether a command has written since the feed began. */
  edited = false;
  readonly #sheet: Sheet;
  readonly #feeding: Feeding;
  /** By level, what the outlets lack. */
  readonly #stale: readonly TileSet[];
  /** Where the preview lay at the last submit. */
  #previewed: readonly Rect[] = [];
  #premultiplied: Premultiplied | undefined;
  /** Whether the commands from before the feed, which give the sheet its texels, are submitted. */
  #onQueue = false;

  constructor(sheet: Sheet, feeding: Feeding) {
    this.#sheet = sheet;
    this.#feeding = feeding;
    this.#stale = sheet.levels.map((grid) => new TileSet(grid));
    sheet.watchers.add(this);
    sheet.engine.afterSubmit(() => {
      this.#onQueue = true;
    });
    feeding.host.attach((outlet) => this.#overwritten(outlet));
  }

  /** Whether the outlets wait for a submit. */
  get behind(): boolean {
    return this.#stale[0].list.length + this.#previewed.length > 0;
  }

  /** Has the next submit copy rectangles that no command has written. */
  resend(rects: readonly Rect[]): void {
    this.#sheet.use();
    for (const rect of rects) this.#mark(0, rect);
  }

  beforeWrite(tiles: TileSet): void {
    this.edited = true;
    this.#stale[0].include(tiles);
  }

  invalidated(tiles: TileSet): void {
    this.beforeWrite(tiles);
  }

  settled(): void {
    const covered = this.#sheet.overlay?.rects ?? [];
    for (const rect of [...this.#previewed, ...covered]) this.#mark(0, rect);
    this.#previewed = covered;
    if (this.behind) this.#catchUp();
    if (this.#sheet.destroyed) this.stop();
  }

  /** The commands that the sheet has recorded still reach the outlets. */
  close(): void {
    this.#feeding.host.detach();
  }

  /** Nothing more reaches the outlets. */
  stop(): void {
    this.close();
    this.#sheet.watchers.delete(this);
    this.#dropPremultiplied();
  }

  #dropPremultiplied(): void {
    this.#premultiplied?.destroy();
    this.#premultiplied = undefined;
  }

  #mark(level: number, { x, y, width, height }: Rect): void {
    this.#stale[level]?.mark(x, y, width, height);
  }

  #catchUp(): void {
    const { engine, levels } = this.#sheet;
    const { host, level: first } = this.#feeding;
    const byLevel = this.#stale.map((stale, level) => {
      const rects = stale.runs();
      for (const rect of rects) this.#mark(level + 1, footprint(rect, levels[level]));
      stale.clear();
      return rects;
    });
    engine.ledger.note({ undo: () => this.#cancelled(byLevel[0]) });
    const changes = byLevel.slice(first);
    this.#premultiplied?.update(engine.schedule, changes[0]);
    const scratch = host.outlets().flatMap((it) => this.#carry(engine.schedule, changes, it));
    for (const region of scratch) engine.retire(region);
  }

  /** The GPU ran out of memory, and dropped the submit that was to copy these. */
  #cancelled(rects: readonly Rect[]): void {
    this.#dropPremultiplied();
    if (!this.#sheet.destroyed) this.resend(rects);
  }

  #overwritten(outlet: Outlet): void {
    const { engine } = this.#sheet;
    this.#refill(outlet);
    // What is encoded already was planned without this texture.
    if (!engine.encoding) return;
    engine.afterEncoded(() => {
      const outlets = this.#sheet.watchers.has(this) ? this.#feeding.host.outlets() : [];
      if (outlets.some(({ texture }) => texture === outlet.texture)) this.#refill(outlet);
    });
  }

  /** Copies all that is submitted to an outlet now, and leaves the recorded commands waiting. */
  #refill(outlet: Outlet): void {
    const { engine, levels } = this.#sheet;
    if (!this.#onQueue || engine.lifetime.ended) return;
    const schedule = new Schedule(engine.tuning);
    const everything = levels.slice(this.#feeding.level).map(({ rect }) => [rect]);
    const scratch = this.#carry(schedule, everything, outlet);
    for (const op of schedule.ops) engine.runAlone(op);
    for (const region of scratch) engine.retire(region);
  }

  #carry(schedule: Schedule, changes: readonly Rect[][], outlet: Outlet): Region[] {
    const { engine, format } = this.#sheet;
    const { texture } = outlet;
    let levels: readonly Grid[] = this.#sheet.levels.slice(this.#feeding.level);
    // The app may have given the engine's texture another image since.
    const alike = FORMATS[texture.format as Format]?.storage === format.storage;
    if (!alike || texture.width !== levels[0].width || texture.height !== levels[0].height)
      return [];

    const flipped = outlet.flipped !== this.#feeding.upsideDown;
    let premultiplied = outlet.premultiplied && format.channels === 4;
    if (premultiplied && texture.mipLevelCount > 1) {
      if (!this.#premultiplied || this.#premultiplied.refused) {
        this.#premultiplied = new Premultiplied(this.#sheet, levels, schedule);
      }
      [levels, premultiplied] = [this.#premultiplied.levels, false];
    }
    const to = { texture, flipped, premultiplied };
    return changes
      .slice(0, texture.mipLevelCount)
      .flatMap((rects, level) => carry(engine.atlas, schedule, levels[level], rects, to, level));
  }
}
