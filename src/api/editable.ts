import { checkArea, checkPositions, coordinate } from '../check/geometry.ts';
import { checkRead } from '../check/reading.ts';
import { checkStrips } from '../check/strips.ts';
import {
  checkColour,
  checkPairing,
  checkStyle,
  PLACED_KEYS,
  plainBlend,
  STYLE_KEYS,
} from '../check/style.ts';
import { checkLimit, fields, refuse } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { Format } from '../common/formats.ts';
import { firstTexel, isEmpty, type Rect, whole } from '../common/rect.ts';
import type { Texels } from '../common/texels.ts';
import { watchChanges } from '../edit/changes.ts';
import { fillEdit, type PatchesEdit, type Read, rectsEdit } from '../edit/edit.ts';
import { clearPreview, setPreview } from '../edit/preview.ts';
import { SourceTexels } from '../edit/source-texels.ts';
import { destroySurface, record, recordPlain } from '../edit/stages.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { uniformCorners } from '../plan/place.ts';
import type { Style } from '../plan/style.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type {
  ApplyManyOptions,
  ApplyOptions,
  Colour,
  ReadOptions,
  StripFrameOf,
  StripOf,
} from './options.ts';
import { readAll } from './reading.ts';
import { Saved } from './saved.ts';
import { Source, texelsOf } from './source.ts';

type Patchable<Owner> = Source | EditableOf<Owner>;

/**
 * The editing calls of a `Surface` and of a `PagedSurface`. They record; `patcher.submit()` runs them.
 * `Owner` is always `Patcher`.
 */
export class EditableOf<Owner> {
  readonly patcher: Owner;
  readonly width: number;
  readonly height: number;
  readonly format: Format;
  readonly components: number;
  readonly mipLevelCount: number;
  readonly label: string;
  readonly #runtime: Runtime;
  readonly #state: SurfaceState;

  /** @internal */
  constructor(patcher: Owner, runtime: Runtime, state: SurfaceState, components: number) {
    this.patcher = patcher;
    this.width = state.width;
    this.height = state.height;
    this.format = state.format.name;
    this.components = components;
    this.mipLevelCount = state.levels.length;
    this.label = state.label;
    this.#runtime = runtime;
    this.#state = state;
  }

  /** @internal The state behind an argument that must be a live surface. */
  static stateOf(surface: unknown): SurfaceState {
    return surface instanceof EditableOf
      ? surface.#state.check()
      : refuse('surface', surface, 'a surface');
  }

  apply(source: Patchable<Owner>, options?: ApplyOptions): void {
    const target = this.#state.checkWritable();
    const from = this.#checkSource(source);
    const blend = plainBlend(options, target.format);
    if (blend && from instanceof SourceTexels) {
      const x = firstTexel(coordinate('x', options?.x));
      const y = firstTexel(coordinate('y', options?.y));
      checkPairing(from.format, target.format);
      recordPlain(target, from.region, blend, x, y);
    } else {
      const edit = this.#onePatch(from, options);
      if (edit) record(edit);
    }
  }

  /** Applies the source at every x, y pair of `xy`, in order. */
  applyMany(
    source: Patchable<Owner>,
    xy: Int32Array | Float32Array,
    options?: ApplyManyOptions,
  ): void {
    const target = this.#state.checkWritable();
    const from = this.#checkSource(source);
    const count = checkPositions(xy).length / 2;
    const style = checkStyle(fields('options', options, STYLE_KEYS), from, target, count);
    const edit = count > 0 && this.#patches(from, style, xy, uniformCorners(style, xy));
    if (edit) record(edit);
  }

  /** Sets a rectangle, or the whole surface, to one colour. */
  fill(colour: Colour, rect?: Rect): void {
    const target = this.#state.checkWritable();
    record(
      fillEdit(
        target,
        checkColour('colour', colour, target.format),
        checkArea('rect', rect, target),
      ),
    );
  }

  /** Copies a rectangle, or the whole surface, on the GPU. */
  save(rect?: Rect): Saved {
    return new Saved(this.#state.check(), checkArea('rect', rect, this));
  }

  restore(saved: Saved): void {
    const target = this.#state.checkWritable();
    const snapshot = Saved.snapshotOf(saved);
    if (snapshot.surface !== target) {
      const message = `The rectangle was saved from another surface, "${snapshot.surface.label}". To copy between surfaces, apply one to the other.`;
      throw new PatchError('wrong-owner', message);
    }
    record(rectsEdit(target, snapshot.patches()));
  }

  /** Paints raycaster strips. Later ones win. */
  paintStrips(strips: readonly StripOf<Patchable<Owner>>[] | StripFrameOf<Patchable<Owner>>): void {
    const target = this.#state.checkWritable();
    const { columns, sources } = checkStrips(strips);
    const reads = sources.map((source) => {
      const from = this.#checkSource(source);
      checkPairing(from.format, target.format);
      return checkedRead(from, whole(from));
    });
    const opaque = target.format.channels < 4;
    record({
      kind: 'strips',
      target,
      reads,
      columns: opaque ? { ...columns, threshold: 0 } : columns,
    });
  }

  /** Shows a patch in the texture, in place of the last preview. Nothing else ever sees it. */
  preview(source: Patchable<Owner>, options?: ApplyOptions): void {
    const target = this.#state.check();
    const edit = this.#onePatch(this.#checkSource(source), options);
    if (edit) setPreview(edit);
    else clearPreview(target);
  }

  clearPreview(): void {
    clearPreview(this.#state.check());
  }

  /** Submits what is pending, and gives the texels as they are at this call, in tightly packed rows. */
  async read(options?: ReadOptions): Promise<Texels> {
    const state = this.#state.check();
    this.#runtime.checkNotEncoding('read');
    return readAll(this.#runtime, state, checkRead(options, state.levels));
  }

  /**
   * Calls `listener`, in a microtask, with rectangles that hold every texel that commands, undo or peers
   * have written since. Previews do not count. Returns a function that stops it.
   */
  watch(listener: (rects: Rect[]) => void): () => void {
    if (typeof listener !== 'function') refuse('listener', listener, 'a function');
    return watchChanges(this.#state.check(), listener);
  }

  /** Commands that are already recorded still run. A wrapped texture stays the caller's. */
  destroy(): void {
    destroySurface(this.#state);
  }

  #onePatch(from: Read['from'], options: unknown): PatchesEdit | undefined {
    const given = fields('options', options, PLACED_KEYS);
    const xy = [coordinate('x', given.x), coordinate('y', given.y)];
    return this.#patches(from, checkStyle(given, from, this.#state), xy, undefined);
  }

  /** None if the patches take no texel of their source. */
  #patches(
    from: Read['from'],
    style: Style,
    xy: ArrayLike<number>,
    corners: Int32Array | undefined,
  ): PatchesEdit | undefined {
    if (isEmpty(style.cut)) return undefined;
    return {
      kind: 'patches',
      target: this.#state,
      reads: [checkedRead(from, style.cut)],
      style,
      xy,
      corners,
    };
  }

  #checkSource(source: unknown): Read['from'] {
    if (!(source instanceof Source || source instanceof EditableOf)) {
      const remedy = 'Make one with patcher.createSource().';
      return refuse('source', source, 'a Source or a surface', remedy);
    }
    const from = source instanceof Source ? texelsOf(source) : source.#state.check();
    if (from.recorder === this.#runtime) return from;
    const message = `The source "${source.label}" belongs to another Patcher. Create it with this surface's.`;
    throw new PatchError('wrong-owner', message);
  }
}

/** A part of a paged surface may be larger than the one texture that it would be copied to. */
function checkedRead(from: Read['from'], rect: Rect): Read {
  const side = Math.max(rect.width, rect.height);
  checkLimit("The source's longer side", side, from.recorder.maxSide, 'Take less with from.');
  return { from, rect };
}

/** @internal */
export const stateOf = EditableOf.stateOf;
