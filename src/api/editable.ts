import { checkArea, checkPositions, coordinate } from '../check/geometry.ts';
import { checkPairing, isAlike } from '../check/mixing.ts';
import { checkRead } from '../check/reading.ts';
import { checkStrips } from '../check/strips.ts';
import {
  checkFill,
  checkStyle,
  FILL_KEYS,
  PLACED_KEYS,
  plainBlend,
  STYLE_KEYS,
} from '../check/style.ts';
import {
  checkLimit,
  type Fields,
  fields,
  noMoreOptions,
  refuse,
  unlessIndex,
} from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { Format } from '../common/formats.ts';
import { MAX_WRAPPED_COPIES } from '../common/limits.ts';
import { firstTexel, intersect, isEmpty, type Rect, whole } from '../common/rect.ts';
import type { Texels } from '../common/texels.ts';
import { watchChanges } from '../edit/changes.ts';
import { tilesOf } from '../edit/draw.ts';
import { type Edit, fillEdit, type Read, rectsEdit, type StripsEdit } from '../edit/edit.ts';
import { clearPreview, setPreview } from '../edit/preview.ts';
import type { Recorder } from '../edit/recorder.ts';
import { SourceTexels } from '../edit/source-texels.ts';
import { destroySurface, record, recordPlain } from '../edit/stages.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { callerOp, type EditCallback } from '../encode/caller.ts';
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
  SourceImage,
  StripFrameOf,
  StripOf,
  SurfaceReadOptions,
} from './options.ts';
import { readAll } from './reading.ts';
import { Saved } from './saved.ts';
import { createSource, Source, texelsOf } from './source.ts';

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
    const from = checkSource(this.#runtime, source);
    const blend = plainBlend(options, target);
    if (
      blend &&
      from instanceof SourceTexels &&
      !isEmpty(from) &&
      isAlike(from.format, target.format)
    ) {
      const x = firstTexel(coordinate('x', options?.x));
      const y = firstTexel(coordinate('y', options?.y));
      recordPlain(target, from.region, blend, x, y);
    } else {
      const edit = this.#onePatch(from, options);
      if (edit) record(edit);
    }
  }

  /** Uploads anything that `createSource` takes, in order with other commands. Bare data is in the surface's format. */
  write(image: SourceImage, options?: ApplyOptions, ...surplus: []): void {
    noMoreOptions('write', surplus);
    const source = createSource(
      this.#runtime,
      image,
      undefined,
      this.#state.checkWritable().format.name,
    );
    try {
      this.apply(source, options);
    } finally {
      source.destroy();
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
    const from = checkSource(this.#runtime, source);
    const count = checkPositions(xy).length / 2;
    const given = fields('options', options, STYLE_KEYS);
    const style = checkStyle(given, from, target, count);
    const copies = style.wrap ? wrappedCopies(style, xy, target) : 0;
    checkLimit(
      'The number of copies that wrap adds',
      copies,
      MAX_WRAPPED_COPIES,
      'Split the call.',
    );
    const edit = this.#patches(from, given, style, xy, uniformCorners(style, xy));
    if (edit && count > 0) record(edit);
  }

  /** Paints a rectangle, or the whole surface, with one colour. */
  fill(colour: Colour, rect?: Rect, options?: FillOptions, ...surplus: []): void {
    noMoreOptions('fill', surplus);
    const target = this.#state.checkWritable();
    const given = fields('options', unlessIndex(options, surplus), FILL_KEYS);
    const style = checkFill(colour, rect, given, target);
    const edit = this.#confined(fillEdit(target, style, checkArea('rect', rect, target)), given);
    if (edit) record(edit);
  }

  /**
   * Runs passes of your own, which write only within `rect`, in order with other commands. The callback
   * is called when its turn is encoded: on a paged surface, once for each page.
   */
  edit(rect: Rect | undefined, callback: EditCallback, ...surplus: []): void {
    noMoreOptions('edit', surplus);
    const target = this.#state.checkWritable();
    if (typeof callback !== 'function') refuse('callback', callback, 'a function');
    const area = checkArea('rect', rect, target);
    // The passes may read the texture of any surface, so no later patch may go ahead of them.
    const read = [...this.#runtime.surfaces].flatMap(
      ({ levels }) => levels[0].only?.subresource ?? [],
    );
    record({
      kind: 'kernel',
      target,
      reads: [],
      boxes: [area],
      draw(schedule) {
        for (const page of target.levels[0].under(area, true))
          schedule.add(callerOp(page, read, callback));
      },
    });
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
      const message = `The rectangle was saved from another surface, "${snapshot.surface.label}". Apply that surface instead.`;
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
      const from = checkSource(this.#runtime, source);
      checkPairing(from.format, target.format);
      return checkedRead(from, whole(from));
    });
    const edit = withoutEmptyReads({
      kind: 'strips',
      target,
      reads,
      columns: target.format.hasAlpha ? columns : { ...columns, threshold: 0 },
    });
    if (edit) record(edit);
  }

  /** Shows a patch in the texture, in place of the last preview. Nothing else ever sees it. */
  preview(source: Patchable<Owner>, options?: ApplyOptions, ...surplus: []): void {
    noMoreOptions('preview', surplus);
    const target = this.#state.check();
    const edit = this.#onePatch(checkSource(this.#runtime, source), options);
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

  #onePatch(from: Read['from'], options: unknown): Edit | undefined {
    const given = fields('options', options, PLACED_KEYS);
    const xy = [coordinate('x', given.x), coordinate('y', given.y)];
    return this.#patches(from, given, checkStyle(given, from, this.#state), xy);
  }

  /** None if the patches take no texel of their source. */
  #patches(
    from: Read['from'],
    given: Fields<'clip' | 'mask'>,
    style: Style,
    xy: ArrayLike<number>,
    corners?: Int32Array,
  ): Edit | undefined {
    const reads = [checkedRead(from, style.cut)];
    const edit = this.#confined(
      { kind: 'patches', target: this.#state, reads, style, xy, corners },
      given,
    );
    return isEmpty(style.cut) ? undefined : edit;
  }

  /** An edit within its `clip` and its `mask`. None if it misses the mask. */
  #confined(edit: Edit, { clip, mask }: Fields<'clip' | 'mask'>): Edit | undefined {
    if (clip === undefined && mask === undefined) return edit;
    const area = checkArea('clip', clip, this);
    if (mask === undefined) return { ...edit, clip: area };
    const from = checkMask(this.#runtime, mask);
    // Only the part of the mask that lies under the edit is read.
    const rect = tilesOf({ ...edit, clip: intersect(area, whole(from)) }).bounds.rect();
    if (isEmpty(rect)) return undefined;
    return { ...edit, clip: rect, masked: true, reads: [...edit.reads, checkedRead(from, rect)] };
  }
}

/** @internal The texels of an argument that must be a live source or surface of this patcher. */
export function checkSource(runtime: Recorder, source: unknown, name = 'source'): Read['from'] {
  if (!(source instanceof Source || source instanceof EditableOf)) {
    return refuse(name, source, 'a Source or a surface', 'Make one with patcher.createSource().');
  }
  const from = source instanceof Source ? texelsOf(source) : stateOf(source);
  if (from.recorder === runtime) return from;
  const message = `The ${name} "${source.label}" belongs to another Patcher. Create it with this surface's.`;
  throw new PatchError('wrong-owner', message);
}

/** @internal */
export function checkMask(runtime: Recorder, mask: unknown): Read['from'] {
  const from = checkSource(runtime, mask, 'mask');
  if (from.format.channels === 1) return from;
  return refuse(
    "The mask's format",
    from.format.name,
    'r8unorm or r32float',
    '',
    'format-mismatch',
  );
}

/** @internal A part of a paged surface may be larger than the one texture that it would be copied to. */
export function checkedRead(from: Read['from'], rect: Rect): Read {
  const side = Math.max(rect.width, rect.height);
  checkLimit(
    "The source's longer side",
    side,
    from.recorder.maxSide,
    'Take less with from or clip.',
  );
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
