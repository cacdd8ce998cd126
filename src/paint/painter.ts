import { checkMask, checkSource } from '../api/editable.ts';
import { Source } from '../api/source.ts';
import { type Fields, keys, refuse, within } from '../check/values.ts';
import { outOfMemory, PatchError } from '../common/errors.ts';
import { isEmpty, type Rect, type Size } from '../common/rect.ts';
import { IN_LINEAR_LIGHT, LINEAR_LIGHT, WRAPS } from '../common/wgsl.generated.ts';
import { type Read, rectsEdit } from '../edit/edit.ts';
import { SourceTexels } from '../edit/source-texels.ts';
import { record } from '../edit/stages.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import type { Page } from '../plan/page-table.ts';
import type { TileSet } from '../plan/tiles.ts';
import { Deferred } from './deferred.ts';
import { blurFill, type Fill, maskFill, originalFill } from './fresh-tiles.ts';
import type { Texels } from './modes.ts';
import type { HeldTiles, StrokePaint } from './stroke-op.ts';
import { type HeldTile, StrokeTiles } from './stroke-tiles.ts';
import { gaussian } from './window.ts';

export const TIP_KEYS = keys('hardness', 'tip', 'mask', 'wrap', 'symmetry');

export type DabList = Float32Array | Float64Array;

/** Takes a stroke's dabs to one surface, directly or through a shared log. */
export interface DabSink {
  /** Refuses the dabs, or returns the function that paints them. */
  plan(dabs: DabList): () => void;
  /** Takes back all that was painted. */
  cancel(): void;
  release(): void;
}

/** Whether the edit being recorded is a stroke's. */
let stroking = false;

/** One stroke on one surface: its paint, and the tiles that it has reached. A subclass places and draws the dabs. */
export abstract class Painter<Placed> implements DabSink {
  protected readonly target: SurfaceState;
  protected readonly paint: StrokePaint;
  protected readonly texels: Texels | undefined;
  protected readonly tip: SourceTexels | undefined;
  protected readonly hardness: number;
  protected readonly tiles: StrokeTiles;
  /** Fills the paint's slots. A subclass sets it for the modes whose texels depend on where dabs lie. */
  protected paintFill: Fill | undefined;
  readonly #mask: Read['from'] | undefined;
  readonly #maskFill: Fill | undefined;
  /** What it reads or holds until its release. */
  readonly #inputs: Read['from'][] = [];
  readonly #stores: StrokeTiles[] = [];
  readonly #deferred: Deferred<Placed>;
  /** Whether some of its work was rolled back, for lack of memory. */
  #lost = false;

  /** The mask lies on a surface of the size `base`. The painters of one `stroke` do not read each other's surfaces. */
  protected constructor(
    target: SurfaceState,
    options: Fields<string>,
    [paint, texels]: [StrokePaint, Texels | undefined],
    base: Size,
    stroke: object,
  ) {
    const { hardness = 1, wrap } = options;
    this.target = target;
    this.paint = paint;
    this.texels = texels;
    this.hardness = within('hardness', hardness, 0, 1);
    this.tip = options.tip === undefined ? undefined : checkTip(target, options);
    this.#mask = options.mask === undefined ? undefined : checkMask(target.recorder, options.mask);
    if (this.#mask === target)
      refuse('mask', options.mask, 'another surface than the one that is painted');
    this.#maskFill = this.#mask && maskFill(this.#mask, base, target);
    this.#deferred = new Deferred(target, stroke, (placed) => this.draw(placed));
    // A smudge's dabs have tiles of their own, so there these keep only the start, for `cancel`.
    this.tiles = this.newTiles(texels?.kind !== 'smudge');

    if (texels?.kind === 'original') this.paintFill = originalFill(target, this.tiles);
    if (texels?.kind === 'blur') {
      const flags = (wrap ? WRAPS : 0) | (paint.brush.flags & LINEAR_LIGHT ? IN_LINEAR_LIGHT : 0);
      this.paintFill = blurFill(target, this.tiles, gaussian(target.format, texels.sigma, flags));
    }
    for (const input of [this.tip, this.#mask]) if (input) this.keep(input);
    target.listeners.add(this.#forget);
    target.onDestroy.add(this.release);
  }

  /** Where the dabs land, and boxes that hold all that they write. */
  protected abstract place(dabs: DabList): [placed: Placed[], boxes: Rect[]];

  /** Hears of dabs as they are recorded, which may be long before they are drawn. */
  protected onRecord?(placed: Placed[]): void;

  protected abstract draw(placed: Placed[]): void;

  plan(dabs: DabList): () => void {
    const target = this.target.checkWritable();
    for (const input of this.#inputs) if (!(input instanceof SourceTexels)) input.check();
    if (this.#lost) throw outOfMemory('the stroke cannot go on');
    if (this.texels?.kind === 'original' && !target.journal)
      throw new PatchError(
        'destroyed',
        `The history of "${target.label}" was destroyed, and its original with it.`,
      );
    const [placed, boxes] = this.place(dabs);
    if (boxes.length === 0) return () => {};
    const paint = this.#deferred.plan(boxes, [], () => placed);
    return () => {
      this.onRecord?.(placed);
      stroking = true;
      try {
        paint();
      } finally {
        stroking = false;
      }
      target.recorder.log.whenCancelled(this.#lose);
    };
  }

  cancel(): void {
    const { target } = this;
    if (target.destroyed || target.recorder.lifetime.ended) return;
    target.recorder.schedule.flush();
    const patches = this.tiles.patches();
    if (patches.length > 0) record(rectsEdit(target.checkWritable(), patches));
  }

  readonly release = (): void => {
    const { target } = this;
    if (!target.onDestroy.delete(this.release)) return;
    target.listeners.delete(this.#forget);
    target.recorder.schedule.flush();
    for (const store of this.#stores) store.release();
    for (const input of this.#inputs) if (input instanceof SourceTexels) input.release();
  };

  /** Holds a source until the release, or notes a surface that must last as long. */
  protected keep<Input extends Read['from']>(input: Input): Input {
    this.#inputs.push(input instanceof SourceTexels ? input.retain() : input);
    return input;
  }

  /** `painted` tiles have slots for the mask and the paint's texels too. */
  protected newTiles(painted: boolean): StrokeTiles {
    const { target } = this;
    const store = painted
      ? new StrokeTiles(target, this.texels && target.format.storage, this.#mask?.format.storage)
      : new StrokeTiles(target);
    this.#stores.push(store);
    return store;
  }

  /** Gives some tiles of a page their slots, and fills those that are new. */
  protected hold(page: Page, under: ReadonlySet<number>, store = this.tiles): HeldTiles {
    let fresh: readonly HeldTile[] = [];
    const all = store.hold(page, under, (added) => {
      fresh = added;
      this.#maskFill?.(added);
      this.paintFill?.(added);
    });
    return { all, fresh };
  }

  readonly #lose = (): void => {
    this.#lost = true;
  };

  /** Starts anew on the tiles that another edit writes, such as an undo. Another stroke would make it start anew in every frame. */
  readonly #forget = (written: TileSet): void => {
    if (stroking) return;
    this.target.recorder.schedule.flush();
    this.tiles.forget(written.list);
  };
}

function checkTip(target: SurfaceState, { tip: value, hardness }: Fields<string>): SourceTexels {
  if (hardness !== undefined)
    refuse('hardness', hardness, 'none with a tip, which has its own edge');
  const tip = value instanceof Source && checkSource(target.recorder, value, 'tip');
  if (tip instanceof SourceTexels && tip.format.channels !== 2 && !isEmpty(tip)) return tip;
  return refuse(
    'tip',
    value,
    'a Source with texels, of one channel or of four',
    'Make one with patcher.createSource().',
  );
}
