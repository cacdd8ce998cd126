import { checkArea, checkPositions, coordinate } from '../check/geometry.ts';
import { checkRead } from '../check/reading.ts';
import { checkStrips } from '../check/strips.ts';
import {
  checkFill,
  checkPairing,
  checkStyle,
  PLACED_KEYS,
  plainBlend,
  STYLE_KEYS,
} from '../check/style.ts';
import { checkLimit, fields, noMoreOptions, refuse, unlessIndex } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { Format } from '../common/formats.ts';
import { MAX_WRAPPED_COPIES } from '../common/limits.ts';
import { firstTexel, isEmpty, type Rect, whole } from '../common/rect.ts';
import type { Texels } from '../common/texels.ts';
import { watchChanges } from '../edit/changes.ts';
import { fillEdit, type PatchesEdit, type Read, rectsEdit, type StripsEdit } from '../edit/edit.ts';
import { clearPreview, setPreview } from '../edit/preview.ts';
import { SourceTexels } from '../edit/source-texels.ts';
import { destroySurface, record, recordPlain } from '../edit/stages.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { valueAt } from '../plan/columns.ts';
import { uniformCorners, wrappedCopies } from '../plan/place.ts';
import type { Style } from '../plan/style.ts';
import type { Runtime } from '../runtime/runtime.ts';
import type {
  ApplyManyOptions,
  ApplyOptions,
  Colour,
  FillOptions,
  ReadResult,
  ReadTarget,
  StripFrameOf,
  StripOf,
  SurfaceReadOptions,
} from './options.ts';
import { readAll } from './reading.ts';
import { Saved } from './saved.ts';
import { Source, texelsOf } from './source.ts';

type Patchable<Owner> = Source | EditableOf<Owner>;

/**
 * The editing calls of a `Surface` and of a `PagedSurface`. They record; `patcher.submit()` runs them.
 * `Owner` is always `Patcher`, and `Data` is what `read` gives.
 */
export class EditableOf<Owner, Data extends Texels = Texels> {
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

  apply(source: Patchable<Owner>, options?: ApplyOptions, ...surplus: []): void {
    noMoreOptions('apply', surplus);
    const target = this.#state.checkWritable();
    const from = this.#checkSource(source);
    const blend = plainBlend(options, target.format);
    if (blend && from instanceof SourceTexels && !isEmpty(from)) {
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
    ...surplus: []
  ): void {
    noMoreOptions('applyMany', surplus);
    const target = this.#state.checkWritable();
    const from = this.#checkSource(source);
    const count = checkPositions(xy).length / 2;
    const style = checkStyle(fields('options', options, STYLE_KEYS), from, target, count);
    const copies = style.wrap ? wrappedCopies(style, xy, target) : 0;
    checkLimit(
      'The number of copies that wrap adds',
      copies,
      MAX_WRAPPED_COPIES,
      'Split the call.',
    );
    const edit = count > 0 && this.#patches(from, style, xy, uniformCorners(style, xy));
    if (edit) record(edit);
  }

  /** Paints a rectangle, or the whole surface, with one colour. */
  fill(colour: Colour, rect?: Rect, options?: FillOptions, ...surplus: []): void {
    noMoreOptions('fill', surplus);
    const target = this.#state.checkWritable();
    record(
      fillEdit(
        target,
        checkFill(colour, rect, unlessIndex(options, surplus), target),
        checkArea('rect', rect, target),
      ),
    );
  }

  /** Copies a rectangle, or the whole surface, on the GPU. */
  save(rect?: Rect, ...surplus: []): Saved {
    noMoreOptions('save', surplus);
    return new Saved(this.#state.check(), checkArea('rect', rect, this));
  }

  restore(saved: Saved, ...surplus: []): void {
    noMoreOptions('restore', surplus);
    const target = this.#state.checkWritable();
    const snapshot = Saved.snapshotOf(saved);
    if (snapshot.surface !== target) {
      const message = `The rectangle was saved from another surface, "${snapshot.surface.label}". To copy between surfaces, apply one to the other.`;
      throw new PatchError('wrong-owner', message);
    }
    record(rectsEdit(target, snapshot.patches()));
  }

  /** Paints raycaster strips. Later ones win. */
  paintStrips(
    strips: readonly StripOf<Patchable<Owner>>[] | StripFrameOf<Patchable<Owner>>,
    ...surplus: []
  ): void {
    noMoreOptions('paintStrips', surplus);
    const target = this.#state.checkWritable();
    const { columns, sources } = checkStrips(strips);
    const reads = sources.map((source) => {
      const from = this.#checkSource(source);
      checkPairing(from.format, target.format);
      return checkedRead(from, whole(from));
    });
    const opaque = target.format.channels < 4;
    const edit = withoutEmptyReads({
      kind: 'strips',
      target,
      reads,
      columns: opaque ? { ...columns, threshold: 0 } : columns,
    });
    if (edit) record(edit);
  }

  /** Shows a patch in the texture, in place of the last preview. Nothing else ever sees it. */
  preview(source: Patchable<Owner>, options?: ApplyOptions, ...surplus: []): void {
    noMoreOptions('preview', surplus);
    const target = this.#state.check();
    const edit = this.#onePatch(this.#checkSource(source), options);
    if (edit) setPreview(edit);
    else clearPreview(target);
  }

  clearPreview(): void {
    clearPreview(this.#state.check());
  }

  /** Gives the texels as they are at this call, in tightly packed rows. By default it submits what is pending. */
  async read<Into extends ReadTarget<Texels> = never>(
    options?: SurfaceReadOptions<Into> & SurfaceReadOptions<ReadTarget<Data>>,
    ...surplus: []
  ): Promise<ReadResult<Data, NoInfer<Into>>> {
    noMoreOptions('read', surplus);
    const state = this.#state.check();
    const read = checkRead(options, state.levels);
    if (read.submit) this.#runtime.checkNotEncoding('read');
    return readAll(this.#runtime, state, read) as Promise<ReadResult<Data, Into>>;
  }

  /**
   * Calls `listener`, in a microtask, with rectangles that hold every texel that commands, undo or peers
   * have written since. Previews do not count. Returns a function that stops it.
   */
  watch(listener: (rects: Rect[]) => void, ...surplus: []): () => void {
    noMoreOptions('watch', surplus);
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

/** The strips of an empty source lose their height, and name another source. None if all are empty. */
function withoutEmptyReads(edit: StripsEdit): StripsEdit | undefined {
  const { reads, columns } = edit;
  const empty = reads.map(({ rect }) => isEmpty(rect));
  if (!empty.includes(true)) return edit;
  const other = reads[empty.indexOf(false)];
  const height = new Float64Array(columns.count).map((_, i) =>
    empty[valueAt(columns.source, i)] ? 0 : valueAt(columns.height, i),
  );
  return (
    other && {
      ...edit,
      reads: reads.map((read, i) => (empty[i] ? other : read)),
      columns: { ...columns, height },
    }
  );
}

/** @internal */
export const stateOf = EditableOf.stateOf;
