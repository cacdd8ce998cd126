import { EditableOf } from '../api/editable.ts';
import type { ApplyManyOptions, ApplyOptions, Colour, FillOptions } from '../api/options.ts';
import { type Patchable, type Patcher, runtimeOf } from '../api/patcher.ts';
import { unlessIndex } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { Rect } from '../common/rect.ts';
import { withAlphaLock } from '../paint/alpha-lock.ts';
import { TileSet } from '../plan/tiles.ts';
import type { TiledState } from './tiled.ts';

/** The texels of a layer on one map, or a mask. It takes memory only for the tiles that are painted. */
export class LayerSurface extends EditableOf<Patcher> {
  readonly #state: TiledState;

  /** @internal */
  constructor(patcher: Patcher, state: TiledState) {
    super(patcher, runtimeOf(patcher), state, state.format.channels);
    this.#state = state;
  }

  /** @internal */
  static tiledOf(surface: LayerSurface): TiledState {
    return surface.#state;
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
    this.#state.checkWritable().free(this.#state.painted);
  }

  override apply(source: Patchable, options?: ApplyOptions, ...surplus: []): void {
    super.apply(source, withAlphaLock(this.#state, options), ...surplus);
  }

  override applyMany(
    source: Patchable,
    xy: Int32Array | Float32Array,
    options?: ApplyManyOptions,
    ...surplus: []
  ): void {
    super.applyMany(source, xy, withAlphaLock(this.#state, options), ...surplus);
  }

  override fill(colour: Colour, rect?: Rect, options?: FillOptions, ...surplus: []): void {
    const given = unlessIndex(options, surplus) as FillOptions | undefined;
    super.fill(colour, rect, withAlphaLock(this.#state, given), ...surplus);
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

  #refuse(why: string): never {
    throw new PatchError('wrong-state', `The layer's surface "${this.label}" ${why}`);
  }
}

/** @internal */
export const tiledOf = LayerSurface.tiledOf;
