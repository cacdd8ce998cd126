import type { BlendTable } from '../common/blends.ts';
import { outOfMemory, PatchError } from '../common/errors.ts';
import type { FormatInfo } from '../common/formats.ts';
import type { Basis } from '../memory/rollback.ts';
import { MIP_BLOCK } from '../plan/mips.ts';
import type { PageTable } from '../plan/page-table.ts';
import { TILE, TileSet } from '../plan/tiles.ts';
import type { Preview } from './preview.ts';
import type { Recorder } from './recorder.ts';
import type { RegionSnapshot } from './region-snapshot.ts';

/** Something that needs a surface's texels as they are before a write: undo, or a read in progress. */
export interface Capture {
  /** Schedules copies of what it needs of these tiles. The set is reused afterwards. */
  capture(surface: SurfaceState, tiles: TileSet): void;
}

/** A copy of a surface as it is shown, such as an engine's texture. */
export interface Mirror {
  /** The tiles of the first level that it lacks. */
  readonly stale: TileSet;
  /** Schedules the copy of those. */
  update(): void;
}

/** Decides which pages a paged surface has. */
export interface Residency {
  /** Refuses a write that there is no room for. `lasting` is false for a preview. */
  reserve(tiles: TileSet, lasting: boolean): void;
  /** Gives up the pages that only an earlier preview needed. */
  prune(): void;
  /** Gives up the pages whose memory the GPU refused. */
  dropRefused(): void;
}

/** The data behind a surface. The functions of stages.ts act on it. */
export class SurfaceState {
  readonly recorder: Recorder;
  readonly format: FormatInfo;
  readonly label: string;
  readonly width: number;
  readonly height: number;
  readonly levels: readonly PageTable[];
  /** What it cannot exist without. */
  readonly bases: Basis[] = [];
  residency?: Residency | undefined;
  /** The patcher's, or for the calls of a shared log the built-in ones alone. */
  blends: BlendTable;
  /** One of `MIP_FILTERS`. */
  mipFilter = 0;
  /** For a surface that is computed from layers: records the work that brings it up to date. */
  update?: (() => void) | undefined;

  readonly captures = new Set<Capture>();
  /** The one of those that keeps undo steps. */
  journal?: Capture | undefined;
  /** They hear of the tiles that edits write, but not of previews. The set is reused afterwards. */
  readonly listeners = new Set<(tiles: TileSet) => void>();
  readonly mirrors = new Set<Mirror>();
  /** Ends what cannot outlive the surface. */
  readonly onDestroy = new Set<() => void>();

  preview?: Preview | undefined;
  /** Copies of the texels under the preview that the last submit drew. */
  covered: readonly RegionSnapshot[] = [];

  /** The tiles of the edit at hand. */
  readonly written: TileSet;
  /** By level, what has changed since the mips and the output texture were brought up to date. */
  readonly dirty: readonly TileSet[];

  /** Why direct writes are refused, if they are. */
  lock = '';
  destroyed = false;
  /** Whether it was destroyed because the GPU had no memory for it. */
  refused = false;
  readonly #plain: boolean;

  constructor(recorder: Recorder, format: FormatInfo, label: string, levels: readonly PageTable[]) {
    const [top] = levels;
    this.recorder = recorder;
    this.blends = recorder.blends;
    this.format = format;
    this.label = label;
    this.width = top.width;
    this.height = top.height;
    this.levels = levels;
    this.written = new TileSet(top);
    this.dirty = levels.map((table, i) => new TileSet(table, i ? MIP_BLOCK : TILE));
    this.#plain = levels.length === 1 && top.only !== undefined && !top.only.output;
    recorder.surfaces.add(this);
  }

  /** Whether anything depends on where an edit lands. If not, its tiles need not be found. */
  get tracksTiles(): boolean {
    return !this.#plain || this.captures.size + this.listeners.size + this.mirrors.size > 0;
  }

  /** Comes first in every call that names the surface. */
  check(): this {
    this.recorder.lifetime.check();
    this.update?.();
    if (!this.destroyed) return this;
    if (this.refused) throw outOfMemory(`the surface "${this.label}" does not exist`);
    throw new PatchError('destroyed', `The surface "${this.label}" was destroyed. Make a new one.`);
  }

  checkWritable(): this {
    if (!this.check().lock) return this;
    throw new PatchError('wrong-state', `The surface "${this.label}" ${this.lock}`);
  }

  /** Comes with any work that reads or writes the surface, so that the work sees no preview. */
  touch(): void {
    this.recorder.touched.add(this);
  }
}
