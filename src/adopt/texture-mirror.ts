import { FORMATS, type Format } from '../common/formats.ts';
import type { Rect } from '../common/rect.ts';
import { propagate } from '../edit/stages.ts';
import type { Mirror, SurfaceState } from '../edit/surface-state.ts';
import type { Region } from '../memory/handles.ts';
import { footprint } from '../plan/mips.ts';
import type { PageTable } from '../plan/page-table.ts';
import { Schedule } from '../plan/schedule.ts';
import { TileSet } from '../plan/tiles.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { copyToEngine } from './copy-to-engine.ts';
import type { EngineImage, EngineTexture } from './engine.ts';
import { Premultiplied } from './premultiplied.ts';

export interface MirrorTarget {
  readonly image: EngineImage;
  /** Whether the image has its bottom row first. */
  readonly upsideDown: boolean;
  /** The surface's level that is as large as the image. */
  readonly level: number;
}

/**
 * Copies a surface's changed tiles to an engine's textures at each submit. The engine goes on drawing
 * with what it made itself, so nothing about a material or a sampler can change.
 */
export class TextureMirror implements Mirror {
  readonly stale: TileSet;
  readonly #runtime: Runtime;
  readonly #surface: SurfaceState;
  readonly #target: MirrorTarget;
  /** By level, what the engine lacks. */
  readonly #staleLevels: readonly TileSet[];
  #premultiplied: Premultiplied | undefined;
  /** Whether the edits from before the mirror, which give the surface its texels, are submitted. */
  #onQueue = false;

  constructor(runtime: Runtime, surface: SurfaceState, target: MirrorTarget) {
    this.#runtime = runtime;
    this.#surface = surface;
    this.#target = target;
    this.#staleLevels = surface.levels.map((table) => new TileSet(table));
    this.stale = this.#staleLevels[0];
    // Earlier changes are not for this mirror.
    propagate(surface);
    surface.mirrors.add(this);
    // The edits that a destroyed surface has recorded still reach the engine, unless it never had texels.
    surface.onDestroy.add(this.#onDestroy);
    runtime.resources.afterSubmit(() => {
      this.#onQueue = true;
    });
    target.image.attach((texture) => this.#overwritten(texture));
  }

  /** Has the next submit copy the whole surface. */
  resend(): void {
    const surface = this.#surface;
    if (!surface.mirrors.has(this)) return;
    surface.touch();
    this.stale.markRect(surface.levels[0].rect);
    this.#runtime.log.repeat(() => this.resend());
  }

  update(): void {
    const { atlas, schedule } = this.#runtime;
    const { levels, destroyed } = this.#surface;
    if (this.stale.list.length > 0) {
      const byLevel = this.#staleLevels.map((stale, level) => {
        const rects = stale.rects();
        for (const rect of rects)
          this.#staleLevels[level + 1]?.markRect(footprint(rect, levels[level]));
        stale.clear();
        return rects;
      });
      const changes = byLevel.slice(this.#target.level);
      this.#premultiplied?.update(schedule, changes[0]);
      const scratch = this.#target.image
        .gpuTextures()
        .flatMap((it) => this.#copy(schedule, changes, it));
      for (const region of scratch) atlas.release(region);
    }
    if (destroyed) this.stop();
  }

  /** Nothing more reaches the engine. */
  stop(): void {
    this.#target.image.detach();
    this.#surface.mirrors.delete(this);
    this.#surface.onDestroy.delete(this.#onDestroy);
    this.#premultiplied?.destroy();
    this.#premultiplied = undefined;
  }

  readonly #onDestroy = (): void =>
    this.#surface.refused ? this.stop() : this.#target.image.detach();

  /** Called when the engine has uploaded its own image over one of its textures. */
  #overwritten(overwritten: EngineTexture): void {
    const { resources } = this.#runtime;
    this.#refill(overwritten);
    // What is encoded already was planned without this texture.
    if (!resources.encoding) return;
    resources.afterEncoded(() => {
      const textures = this.#surface.mirrors.has(this) ? this.#target.image.gpuTextures() : [];
      if (textures.some(({ texture }) => texture === overwritten.texture))
        this.#refill(overwritten);
    });
  }

  /** Copies all that is submitted to a texture now, and leaves the recorded edits waiting. */
  #refill(texture: EngineTexture): void {
    const runtime = this.#runtime;
    if (!this.#onQueue || runtime.lifetime.ended) return;
    const schedule = new Schedule(runtime.tuning);
    const everything = this.#surface.levels.slice(this.#target.level).map(({ rect }) => [rect]);
    const scratch = this.#copy(schedule, everything, texture);
    runtime.runAlone(schedule.ops);
    for (const region of scratch) runtime.atlas.release(region);
  }

  #copy(schedule: Schedule, changes: readonly Rect[][], theirs: EngineTexture): Region[] {
    const { format } = this.#surface;
    const { texture } = theirs;
    let levels: readonly PageTable[] = this.#surface.levels.slice(this.#target.level);
    // The app may have given the engine's texture another image since.
    const alike = FORMATS[texture.format as Format]?.storage === format.storage;
    if (!alike || texture.width !== levels[0].width || texture.height !== levels[0].height)
      return [];

    const flipped = theirs.flipped !== this.#target.upsideDown;
    let premultiplied = theirs.premultiplied && format.hasAlpha;
    if (premultiplied && texture.mipLevelCount > 1) {
      if (!this.#premultiplied || this.#premultiplied.lost) {
        this.#premultiplied?.destroy();
        this.#premultiplied = new Premultiplied(this.#surface, levels, schedule);
      }
      [levels, premultiplied] = [this.#premultiplied.levels, false];
    }
    const to = { texture, flipped, premultiplied };
    const present = changes.slice(0, texture.mipLevelCount);
    return copyToEngine(this.#runtime, schedule, levels, present, to);
  }
}
