import { EditableOf } from '../api/editable.ts';
import type { ApplyManyOptions, ApplyOptions, Colour, FillOptions } from '../api/options.ts';
import type { Patchable, Patcher } from '../api/patcher.ts';
import type { Saved } from '../api/saved.ts';
import { noMoreOptions, refuse, unlessIndex } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { Rect } from '../common/rect.ts';
import { withAlphaLock } from '../paint/alpha-lock.ts';
import { TileSet } from '../plan/tiles.ts';
import type { SurfaceLog } from './sharing.ts';
import type { StackState } from './stack-state.ts';
import type { TiledState } from './tiled.ts';

/** The texels of a layer on one map, or a mask. It takes memory only for the tiles that are painted. */
export class LayerSurface extends EditableOf<Patcher> {
  readonly #stack: StackState;
  readonly #state: TiledState;

  /** @internal */
  constructor(stack: StackState, state: TiledState) {
    super(stack.patcher, stack.runtime, state, state.format.channels);
    this.#stack = stack;
    this.#state = state;
  }

  /** @internal */
  static tiledOf(surface: LayerSurface): TiledState {
    return surface.#state;
  }

  /** @internal The state behind an argument that must be a surface which is in this stack. */
  static checkIn(stack: StackState, surface: unknown): TiledState {
    if (surface instanceof LayerSurface && surface.#stack === stack)
      return surface.#state.checkWritable();
    return refuse('surface', surface, "a surface or a mask of one of this stack's layers");
  }

  /** What each channel is outside the painted tiles: 0, or a mask's first value. */
  get blank(): number {
    return this.#state.table.blank;
  }

  /** The rectangle round the painted tiles. It is empty if there are none. */
  get bounds(): Rect {
    const tiles = new TileSet(this);
    for (const tile of this.#state.painted) tiles.markRect(tiles.rectOf(tile));
    return tiles.bounds.rect();
  }

  /** Makes it blank, and frees its tiles. */
  clear(): void {
    const clear = (): void => this.#state.checkWritable().free(this.#state.painted);
    if (this.#log) this.#log.clear(clear);
    else clear();
  }

  override apply(source: Patchable, options?: ApplyOptions, ...surplus: []): void {
    noMoreOptions('apply', surplus);
    if (this.#log) this.#log.apply(source, options);
    else super.apply(source, withAlphaLock(this.#state, options));
  }

  override applyMany(
    source: Patchable,
    xy: Int32Array | Float32Array,
    options?: ApplyManyOptions,
    ...surplus: []
  ): void {
    noMoreOptions('applyMany', surplus);
    if (this.#log) this.#log.applyMany(source, xy, options);
    else super.applyMany(source, xy, withAlphaLock(this.#state, options));
  }

  override fill(colour: Colour, rect?: Rect, options?: FillOptions, ...surplus: []): void {
    noMoreOptions('fill', surplus);
    const given = unlessIndex(options, surplus) as FillOptions | undefined;
    if (this.#log) this.#log.fill(colour, rect, given);
    else super.fill(colour, rect, withAlphaLock(this.#state, given));
  }

  override restore(saved: Saved, ...surplus: []): void {
    noMoreOptions('restore', surplus);
    if (this.#log) this.#log.restore(saved);
    else super.restore(saved);
  }

  override preview(source: Patchable, options?: ApplyOptions, ...surplus: []): void {
    this.#state.checkWritable();
    super.preview(source, withAlphaLock(this.#state, options), ...surplus);
  }

  override edit(): never {
    return this.#refuse('has no texture of its own for edit(). Edit a Surface, and apply that.');
  }

  override paintStrips(): never {
    return this.#refuse('takes no strips. Paint them on a Surface, and apply that.');
  }

  override destroy(): never {
    return this.#refuse('ends with its layer. Call stack.remove(), or layer.removeMask().');
  }

  get #log(): SurfaceLog | undefined {
    return this.#stack.log?.logOf(this.#state);
  }

  #refuse(why: string): never {
    throw new PatchError('wrong-state', `The layer's surface "${this.label}" ${why}`);
  }
}

/** @internal */
export const tiledOf = LayerSurface.tiledOf;
