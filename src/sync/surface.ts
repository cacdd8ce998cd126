import type { Doc } from 'yjs';
import { checkMask, checkSource, stateOf } from '../api/editable.ts';
import type {
  ApplyManyOptions,
  ApplyOptions,
  Colour,
  FillOptions,
  Mask,
  SourceImage,
} from '../api/options.ts';
import {
  type Editable,
  type Patchable,
  runtimeOf,
  type Strip,
  type StripFrame,
} from '../api/patcher.ts';
import type { Saved } from '../api/saved.ts';
import { createSource, Source, texelsOf } from '../api/source.ts';
import { checkArea } from '../check/geometry.ts';
import { checkCrops, FILL_KEYS, PLACED_KEYS, STYLE_KEYS } from '../check/style.ts';
import { checkLimit, fields, noMoreOptions, unlessIndex } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import { MAX_SHARED_SIDE } from '../common/limits.ts';
import { isEmpty, type Rect, translate } from '../common/rect.ts';
import { checkCommit, type RevertOptions, type Undoable } from '../history/history.ts';
import { paintLogs } from '../paint/sharing.ts';
import { Draft } from './draft.ts';
import { checkShareable } from './encoded-source.ts';
import { bare, type LoggedCall, type Values } from './format.ts';
import { SharedMeshes } from './meshes.ts';
import { OpenStrokes } from './open-strokes.ts';
import { checkSharing, refuseDefined, refuseFloats, type SurfaceShareOptions } from './options.ts';
import { painterOf, withSources } from './painter.ts';
import { Replica } from './replica.ts';
import { paintLogOf } from './shared-painting.ts';
import { copyOf, snapshotOf } from './snapshot.ts';

/** Options with more fields. They may be frozen, or have getters. */
const extended = (options: object = {}, more: Values): Values =>
  Object.create(options, Object.getOwnPropertyDescriptors(more));

/** Edits a surface so that every peer of a Yjs document ends with the same bytes. */
export class SharedSurface implements Undoable {
  /** For drawing, reading and previews. It refuses direct writes until `destroy`. */
  readonly surface: Editable;
  readonly #replica: Replica;
  #draft: Draft | undefined;
  /** This peer's entries, oldest first, and those that it has undone. */
  readonly #done: Draft[] = [];
  readonly #undone: Draft[] = [];

  /** Every peer starts from an equal 8-bit surface. The caller connects the document. */
  constructor(surface: Editable, doc: Doc, options?: SurfaceShareOptions, ...surplus: []) {
    noMoreOptions('new SharedSurface', surplus);
    stateOf(surface);
    const sharing = checkSharing('surface', doc, options);
    const [strokes, meshes] = [new OpenStrokes(surface), new SharedMeshes(sharing.meshes)];
    const painter = painterOf(surface, strokes, meshes, () => this.#replica.journal);
    this.surface = surface;
    this.#replica = new Replica(surface, painter, sharing);
    const [edit, numberOf] = [this.#edit.bind(this), this.#numberOf.bind(this)];
    paintLogs.set(
      this,
      paintLogOf({ surface, replica: this.#replica, strokes, meshes, edit, numberOf }),
    );
  }

  get undoCount(): number {
    return this.#done.length + Math.sign(this.#draft?.ops.length ?? 0);
  }

  get redoCount(): number {
    return this.#undone.length;
  }

  apply(source: Patchable, options?: ApplyOptions, ...surplus: []): void {
    noMoreOptions('apply', surplus);
    this.#checkSource(source);
    const given = this.#checkOptions(options, PLACED_KEYS);
    this.#edit(
      'apply',
      () => this.surface.apply(source, given),
      () => this.#patch(source, given),
    );
  }

  /** The image travels as a source. */
  write(image: SourceImage, options?: ApplyOptions, ...surplus: []): void {
    noMoreOptions('write', surplus);
    this.#replica.check();
    const { patcher, format } = this.surface;
    const source = createSource(runtimeOf(patcher), image, undefined, format);
    try {
      this.apply(source, options);
    } finally {
      source.destroy();
    }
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
    this.#checkSource(source);
    const given = this.#checkOptions(options, STYLE_KEYS);
    const describe = (): Values | undefined => {
      const patch = this.#patch(source, given, xy.length / 2);
      return patch && Object.assign(patch, { xy });
    };
    this.#edit('applyMany', () => this.surface.applyMany(source, xy, given), describe);
  }

  fill(colour: Colour, rect?: Rect, options?: FillOptions, ...surplus: []): void {
    noMoreOptions('fill', surplus);
    const given = this.#checkOptions(unlessIndex(options, surplus) as FillOptions, FILL_KEYS);
    this.#edit(
      'fill',
      () => this.surface.fill(colour, rect, given),
      () => this.#values(given, { colour, rect: bare(rect) }),
    );
  }

  paintStrips(strips: readonly Strip[] | StripFrame, ...surplus: []): void {
    noMoreOptions('paintStrips', surplus);
    const numbers = new Map<Patchable, number>();
    const numberOf = (source: Patchable): number => {
      const number = numbers.get(source) ?? (this.#patch(source, {})?.source as number);
      numbers.set(source, number);
      return number;
    };
    const describe = (): Values => ({ strips: withSources(strips, numberOf) });
    this.#edit('paintStrips', () => this.surface.paintStrips(strips), describe);
  }

  save(rect?: Rect, ...surplus: []): Saved {
    noMoreOptions('save', surplus);
    this.#replica.check();
    return this.surface.save(rect);
  }

  /** The saved texels travel as a source. */
  restore(saved: Saved, ...surplus: []): void {
    noMoreOptions('restore', surplus);
    const describe = (): Values | undefined => {
      const { rect } = saved;
      return isEmpty(rect)
        ? undefined
        : { source: this.#copy(this.surface, rect), x: rect.x, y: rect.y };
    };
    this.#edit('apply', () => this.surface.restore(saved), describe);
  }

  /**
   * Returns the surface, or a rectangle of it, to the texels that all peers started from. It joins the
   * edits since the last commit, or with `commit: true` is an entry of its own.
   */
  revert(rect?: Rect, options?: RevertOptions, ...surplus: []): void {
    noMoreOptions('revert', surplus);
    this.#replica.check();
    const area = checkArea('rect', rect, this.surface);
    const alone = checkCommit(unlessIndex(options, surplus), false);
    if (alone) this.commit();
    this.#edit(
      'revert',
      () => this.#replica.journal.revert(area),
      () => ({ rect: bare(rect) }),
    );
    if (alone) this.commit();
  }

  /** Makes one log entry of the edits since the last. Returns whether there were any. */
  commit(): boolean {
    const replica = this.#replica.check();
    const draft = this.#draft;
    if (!draft?.ops.length) return false;
    this.#draft = replica.draft = undefined;
    this.#done.push(draft);
    replica.send(draft);
    return true;
  }

  /** Takes back the edits since the last commit. Returns whether there were any. */
  discard(): boolean {
    const edited = Boolean(this.#draft?.ops.length);
    this.#draft = this.#replica.check().draft = undefined;
    this.#replica.update();
    return edited;
  }

  /** Commits, and removes this peer's last entry from the log. Resolves to whether it had one. */
  async undo(): Promise<boolean> {
    if (!this.#replica.isHeld) this.commit();
    return this.#move(this.#done, this.#undone, (entry) => this.#replica.withdraw(entry));
  }

  /** Appends the entry that this peer last undid, on top of all that came since. */
  async redo(): Promise<boolean> {
    this.#replica.check();
    return this.#move(this.#undone, this.#done, (entry) => this.#replica.send(entry));
  }

  /** Resolves when this peer's commits are in the document, and every entry so far is drawn. */
  async settled(): Promise<void> {
    return this.#replica.settled();
  }

  /** Ends the sharing. The surface keeps its texels and takes direct writes again. */
  destroy(): void {
    this.#replica.close();
  }

  async #move(from: Draft[], to: Draft[], change: (entry: Draft) => void): Promise<boolean> {
    const entry = from.pop();
    if (!entry) return false;
    to.push(entry);
    change(entry);
    this.#replica.update();
    await this.settled();
    return true;
  }

  #checkSource(source: unknown): void {
    this.#replica.check();
    refuseFloats('source', checkSource(runtimeOf(this.surface.patcher), source));
  }

  /**
   * Refuses what peers could not draw alike. Another surface as the mask gives way to its snapshot, so
   * that this peer draws with just the texels that it sends.
   */
  #checkOptions<Options extends object>(
    options: Options | undefined,
    known: ReadonlySet<string>,
  ): Options {
    this.#replica.check();
    const runtime = runtimeOf(this.surface.patcher);
    const given = fields('options', options, known);
    const { blend, mask } = given;
    refuseDefined(runtime, blend);
    if (mask === undefined || mask === this.surface) return given as Options;
    const from = checkMask(runtime, mask);
    refuseFloats('mask', from);
    checkLimit(
      'The longer side of a mask for peers',
      Math.max(from.width, from.height),
      MAX_SHARED_SIDE,
      'Use a smaller mask, or clip.',
    );
    return (
      mask instanceof Source ? given : extended(given, { mask: snapshotOf(mask as Editable) })
    ) as Options;
  }

  /** Runs a call, which checks its arguments, and adds it to the draft unless it draws nothing. */
  #edit(
    call: LoggedCall['call'],
    run: () => void,
    describe: () => Values | undefined,
  ): LoggedCall | undefined {
    const replica = this.#replica.check();
    if (!this.#draft) {
      this.#draft = replica.draft = new Draft();
      replica.replay.begin(this.#draft, undefined, 0);
    }
    replica.unlocked(run);
    try {
      const values = describe();
      const op = values && this.#draft.add({ call, values });
      this.#undone.length = 0;
      return op;
    } catch (error) {
      // It is too large to send, so what it drew comes off again.
      replica.replay.spoil(this.#draft);
      replica.update();
      throw error;
    }
  }

  /** A patch's options, with its source as a number. Of another surface only `from` is sent. */
  #patch(source: Patchable, options: ApplyManyOptions = {}, count?: number): Values | undefined {
    const { crops, cut } = checkCrops(options.from, source, count);
    const rects = (x: number, y: number): unknown => {
      const moved = crops.map(({ from }) => translate(from, x, y));
      return moved.length > 1
        ? Int32Array.from(moved.flatMap((it) => [it.x, it.y, it.width, it.height]))
        : moved[0];
    };
    if (source instanceof Source || source === this.surface) {
      const from = options.from && rects(0, 0);
      return this.#values(options, { source: this.#numberOf(source), from });
    }
    if (isEmpty(cut)) return undefined;
    return this.#values(options, { source: this.#copy(source, cut), from: rects(-cut.x, -cut.y) });
  }

  /** Checked options as the log holds them, with more fields. */
  #values(options: Pick<FillOptions, 'mask' | 'clip'>, more: Values): Values {
    const { mask, clip } = options;
    return extended(options, { ...more, mask: mask && this.#numberOf(mask), clip: bare(clip) });
  }

  #copy(surface: Editable, rect: Rect): number {
    const source = copyOf(surface, rect);
    const number = this.#numberOf(source);
    source.destroy();
    return number;
  }

  /** The number of a source, or 0 for the surface itself. */
  #numberOf(source: Mask): number {
    if (!(source instanceof Source)) return 0;
    const stored = this.#replica.store.ofTexels(checkShareable(texelsOf(source)));
    return (this.#draft as Draft).numberOf(stored);
  }
}
