import { outOfMemory, PatchError } from '../common/errors.ts';
import type { FormatInfo } from '../common/formats.ts';
import { intersect, type Rect } from '../common/rect.ts';
import type { Ink } from '../plan/batch.ts';
import { draw } from '../plan/draw.ts';
import { type Grid, onPage, type Page } from '../plan/grid.ts';
import { MIP_BLOCK, planMips } from '../plan/mips.ts';
import type { Patches } from '../plan/place.ts';
import type { Schedule } from '../plan/schedule.ts';
import { TILE, TileSet } from '../plan/tiles.ts';
import type { Engine, Settler } from './engine.ts';

/** Something that needs a sheet's texels before they change. */
export interface Watcher {
  /** What it schedules here runs before the write. The set is reused afterwards. */
  beforeWrite?(tiles: TileSet): void;
  /** The caller has written these tiles from outside. */
  invalidated?(tiles: TileSet): void;
  /** Every level is current and the overlay lies on top. A destroyed sheet settles once more. */
  settled?(): void;
  /** The sheet is about to be destroyed. */
  close(): void;
}

/** Drawn after all of a submit's commands, and taken off again before those of the next. */
export interface Overlay {
  /** The rectangles on which it lies. */
  readonly rects: readonly Rect[];
  lay(): void;
  /** Takes it off if it lies there, except where the caller has overwritten it. */
  lift(overwritten: readonly Rect[]): void;
}

/**
 * The texels behind a surface. Commands write its first level; at each submit it brings the mips, the
 * mirrors and the preview up to date, where they were touched.
 */
export class Sheet implements Settler {
  readonly engine: Engine;
  readonly format: FormatInfo;
  readonly label: string;
  readonly width: number;
  readonly height: number;
  readonly levels: readonly Grid[];
  readonly watchers = new Set<Watcher>();
  overlay: Overlay | undefined;
  /** What is freed with the sheet, and needs no word of writes. */
  readonly dependents = new Set<Watcher>();
  /** The one watcher that keeps undo steps. */
  journal: Watcher | undefined;
  /** Whether direct writes are refused. */
  locked = false;
  destroyed = false;
  /** Whether the GPU had no memory for it. */
  refused = false;

  readonly #touched: TileSet;
  /** By level, what has changed since `propagate`. Empty if nothing follows from a change. */
  readonly #dirty: readonly TileSet[];
  readonly #overwritten: Rect[] = [];
  #enlistedAt = -1;

  constructor(engine: Engine, format: FormatInfo, label: string, levels: readonly Grid[]) {
    const [top] = levels;
    this.engine = engine;
    this.format = format;
    this.label = label;
    this.width = top.width;
    this.height = top.height;
    this.levels = levels;
    this.#touched = new TileSet(top);
    const plain = levels.length === 1 && top.only && !top.only.mirror;
    this.#dirty = plain ? [] : levels.map((grid, i) => new TileSet(grid, i ? MIP_BLOCK : TILE));
    engine.sheets.add(this);
  }

  check(): this {
    this.engine.lifetime.check();
    if (this.refused) throw outOfMemory(`the surface "${this.label}" does not exist`);
    if (!this.destroyed) return this;
    throw new PatchError('destroyed', `The surface "${this.label}" was destroyed. Make a new one.`);
  }

  checkWritable(): this {
    if (!this.check().locked) return this;
    const message = `The surface "${this.label}" is shared, and peers would not see a direct write. Edit it through its SharedSurface or its node.`;
    throw new PatchError('wrong-state', message);
  }

  /** Comes before any command that reads or writes the sheet. */
  use(): void {
    if (this.#enlistedAt === this.engine.epoch) return;
    this.#enlistedAt = this.engine.epoch;
    this.engine.enlist(this);
  }

  /** Comes once before all the writes of a call. `mark` says where they go, if anything asks. */
  announce(mark: (tiles: TileSet) => void): void {
    this.use();
    if (!this.#watched) return;
    const tiles = this.#marked(mark);
    if (tiles.list.length === 0) return;
    this.admit(tiles, true);
    for (const watcher of this.watchers) watcher.beforeWrite?.(tiles);
    this.#dirty[0]?.include(tiles);
  }

  write(patches: Patches): void {
    const { schedule } = this.engine;
    this.announce((tiles) => markAll(tiles, patches));
    patches((box, ink) => draw(schedule, this.levels[0], box, ink));
  }

  /** `write` for one patch, with nothing allocated unless something watches. */
  writeOne(box: Rect, ink: Ink): void {
    if (this.#watched) this.#announceOne(box);
    else this.use();
    draw(this.engine.schedule, this.levels[0], box, ink);
  }

  /** Throws what `write` would, for patches that an overlay is to draw later. */
  rehearse(patches: Patches): void {
    this.admit(
      this.#marked((tiles) => markAll(tiles, patches)),
      false,
    );
  }

  /** Writes for an overlay, which watchers never see. */
  writeUnseen(schedule: Schedule, patches: Patches): void {
    if (this.#dirty.length) markAll(this.#dirty[0], patches);
    patches((box, ink) => draw(schedule, this.levels[0], box, ink));
  }

  /** The sheet cannot exist without this texture. */
  needs(texture: GPUTexture): void {
    this.engine.grants.whenRefused(texture, () => {
      this.refused = true;
    });
  }

  /** Takes in the texels that a texture came with. */
  adopt(): void {
    const { rect } = this.levels[0];
    this.#againIfCancelled(() => this.adopt());
    this.#pull(this.engine.schedule, rect);
    if (this.levels.length > 1) this.#dirty[0].mark(0, 0, rect.width, rect.height);
  }

  /** Takes in a write from outside. It is on the queue already, so it precedes all recorded work. */
  invalidate(rect: Rect): void {
    this.#againIfCancelled(() => this.invalidate(rect));
    this.#pull(this.engine.early, rect);
    this.#overwritten.push(rect);
    const tiles = this.#marked((set) => set.mark(rect.x, rect.y, rect.width, rect.height));
    for (const watcher of this.watchers) watcher.invalidated?.(tiles);
    this.#dirty[0]?.include(tiles);
  }

  /** Makes every level current, without the overlay, for the next op to read. */
  refresh(): void {
    if (this.refused) return;
    this.use();
    this.overlay?.lift(this.#overwritten);
    this.#propagate();
  }

  settle(): void {
    if (this.refused) return;
    this.overlay?.lift(this.#overwritten);
    this.#overwritten.length = 0;
    this.overlay?.lay();
    this.#propagate();
    for (const watcher of this.watchers) watcher.settled?.();
  }

  destroy(): void {
    if (this.destroyed) return;
    for (const watcher of [...this.watchers, ...this.dependents]) watcher.close();
    // Now, so that the texture can be wrapped again before the next submit.
    this.refresh();
    this.overlay = undefined;
    this.destroyed = true;
    this.engine.sheets.delete(this);
    for (const grid of this.levels) for (const page of grid.pages.values()) this.discard(page);
  }

  /** Refuses a write that there is no room for. `lasting` is false for a preview. */
  protected admit(_tiles: TileSet, _lasting: boolean): void {}

  protected discard({ plane, mirror }: Page): void {
    const { resources } = this.engine;
    this.engine.afterSubmit(() => {
      resources.destroy(plane.texture);
      if (mirror) resources.destroy(mirror);
    });
  }

  get #watched(): boolean {
    return this.#dirty.length + this.watchers.size > 0;
  }

  #announceOne({ x, y, width, height }: Rect): void {
    this.announce((tiles) => tiles.mark(x, y, width, height));
  }

  #againIfCancelled(work: () => void): void {
    this.engine.ledger.note({ undo: () => this.destroyed || this.refused || work() });
  }

  #marked(mark: (tiles: TileSet) => void): TileSet {
    this.#touched.clear();
    mark(this.#touched);
    return this.#touched;
  }

  #pull(schedule: Schedule, rect: Rect): void {
    this.use();
    for (const page of this.levels[0].under(rect)) {
      if (!page.mirror) continue;
      const to = onPage(page, intersect(rect, page));
      const { format } = this;
      schedule.add(
        { kind: 'import', texture: page.mirror, format, x: to.x, y: to.y, to },
        [],
        to.plane,
      );
    }
  }

  /** Carries changes down the mip chain, and out to the mirrors. */
  #propagate(): void {
    const { levels, format } = this;
    const { schedule } = this.engine;
    const dirty = this.#dirty;
    if (!dirty[0]?.list.length) return;
    planMips(schedule, levels, dirty, format.srgb);
    levels.forEach((grid, i) => {
      const mirrored = grid.only ? grid.only.mirror : format.storage !== format.name;
      for (const run of mirrored ? dirty[i].runs() : []) {
        for (const page of grid.under(run)) {
          const from = onPage(page, intersect(run, page));
          const texture = page.mirror as GPUTexture;
          schedule.add({ kind: 'export', from, texture, format }, [page.plane]);
        }
      }
      dirty[i].clear();
    });
  }
}

function markAll(tiles: TileSet, patches: Patches): void {
  patches(({ x, y, width, height }) => tiles.mark(x, y, width, height));
}
