import type { Doc } from 'yjs';
import { stateOf } from '../api/editable.ts';
import type {
  ApplyManyOptions,
  ApplyOptions,
  Colour,
  FillOptions,
  SourceImage,
} from '../api/options.ts';
import type { Editable, Patchable, Strip, StripFrame } from '../api/patcher.ts';
import type { Saved } from '../api/saved.ts';
import { checkArea } from '../check/geometry.ts';
import { noMoreOptions, unlessIndex } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import type { Rect } from '../common/rect.ts';
import { checkCommit, type RevertOptions } from '../history/history.ts';
import { PageBudget } from '../paged/residency.ts';
import { paintLogs } from '../paint/sharing.ts';
import { SharedMeshes } from './calls/meshes.ts';
import { OpenStrokes } from './calls/open-strokes.ts';
import { painterOf } from './calls/painter.ts';
import { SurfaceWriter } from './calls/writer.ts';
import { checkSharing, type SurfaceShareOptions } from './options.ts';
import { Replica } from './replay/replica.ts';
import { SOURCE_BYTES, type Subject } from './replay/subject.ts';
import { lockSurface } from './replay/surface-subject.ts';
import { SharedEdits } from './shared-edits.ts';

/** Edits a surface so that every peer of a Yjs document ends with the same bytes. */
export class SharedSurface extends SharedEdits {
  /** For drawing, reading and previews. It refuses direct writes until `destroy`. */
  readonly surface: Editable;
  readonly #writer: SurfaceWriter;
  readonly #revert: (area: Rect) => void;

  /** Every peer starts from an equal 8-bit surface. The caller connects the document. */
  constructor(surface: Editable, doc: Doc, options?: SurfaceShareOptions, ...surplus: []) {
    noMoreOptions('new SharedSurface', surplus);
    const state = stateOf(surface);
    const sharing = checkSharing('surface', doc, options);
    const [strokes, meshes] = [new OpenStrokes(surface), new SharedMeshes(sharing.meshes)];
    const { journal, ...locked } = lockSurface(surface, sharing);
    const revert = (area: Rect): boolean => journal.revert(area);
    const pages = state.residency instanceof PageBudget ? state.residency : undefined;
    // Its state is its number of pages, so that those of an entry which is taken back leave the budget again.
    const subject: Subject<number> = {
      ...locked,
      get state() {
        return pages?.writtenCount ?? 0;
      },
      set state(count) {
        pages?.keepFirst(count);
      },
      sourceBytes: SOURCE_BYTES,
      checkpoints: {
        describe: () => ({}),
        restore: () => {},
        surfacesIn: () => new Map([['', state]]),
        isGone: () => false,
      },
      run: painterOf(surface, strokes, meshes, revert),
      endEntry: () => strokes.close(),
      obstacle: (ops) => meshes.obstacle(ops),
    };
    super(new Replica(subject, sharing));
    this.surface = surface;
    this.#revert = revert;
    this.#writer = new SurfaceWriter({ surface, replica: this.replica, strokes, meshes });
    paintLogs.set(this, this.#writer.paintLog);
  }

  apply(source: Patchable, options?: ApplyOptions, ...surplus: []): void {
    noMoreOptions('apply', surplus);
    this.#writer.apply(source, options);
  }

  /** The image travels as a source. */
  write(image: SourceImage, options?: ApplyOptions, ...surplus: []): void {
    noMoreOptions('write', surplus);
    this.#writer.write(image, options);
  }

  /** Always refused. */
  edit(..._call: Parameters<Editable['edit']>): never {
    const message = `The surface "${this.surface.label}" is shared, and peers cannot run your passes. Edit another surface, and apply that.`;
    throw new PatchError('wrong-state', message);
  }

  applyMany(
    source: Patchable,
    xy: Int32Array | Float32Array,
    options?: ApplyManyOptions,
    ...surplus: []
  ): void {
    noMoreOptions('applyMany', surplus);
    this.#writer.applyMany(source, xy, options);
  }

  fill(colour: Colour, rect?: Rect, options?: FillOptions, ...surplus: []): void {
    noMoreOptions('fill', surplus);
    this.#writer.fill(colour, rect, unlessIndex(options, surplus) as FillOptions);
  }

  paintStrips(strips: readonly Strip[] | StripFrame, ...surplus: []): void {
    noMoreOptions('paintStrips', surplus);
    this.#writer.paintStrips(strips);
  }

  save(rect?: Rect, ...surplus: []): Saved {
    noMoreOptions('save', surplus);
    this.replica.check();
    return this.surface.save(rect);
  }

  /** The saved texels travel as a source. */
  restore(saved: Saved, ...surplus: []): void {
    noMoreOptions('restore', surplus);
    this.#writer.restore(saved);
  }

  /**
   * Returns the surface, or a rectangle of it, to the texels that all peers started from. It joins the
   * edits since the last commit, or with `commit: true` is an entry of its own.
   */
  revert(rect?: Rect, options?: RevertOptions, ...surplus: []): void {
    noMoreOptions('revert', surplus);
    this.replica.check();
    checkArea('rect', rect, this.surface);
    const alone = checkCommit(unlessIndex(options, surplus), false);
    if (alone) this.commit();
    this.#writer.revert(rect, this.#revert);
    if (alone) this.commit();
  }
}
