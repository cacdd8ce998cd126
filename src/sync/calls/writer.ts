// Turns the calls on one shared surface into ops of this peer's draft.

import { checkMask, checkSource } from '../../api/editable.ts';
import type {
  ApplyManyOptions,
  ApplyOptions,
  Colour,
  FillOptions,
  Mask,
  SourceImage,
} from '../../api/options.ts';
import {
  type Editable,
  type Patchable,
  runtimeOf,
  type Strip,
  type StripFrame,
} from '../../api/patcher.ts';
import type { Saved } from '../../api/saved.ts';
import { createSource, Source, texelsOf } from '../../api/source.ts';
import { checkArea } from '../../check/geometry.ts';
import { checkCrops, FILL_KEYS, PLACED_KEYS, STYLE_KEYS } from '../../check/style.ts';
import { checkLimit, fields } from '../../check/values.ts';
import { MAX_SHARED_SIDE } from '../../common/limits.ts';
import { isEmpty, type Rect, translate } from '../../common/rect.ts';
import type { PaintLog } from '../../paint/sharing.ts';
import { bare, type Values } from '../format.ts';
import type { Draft } from '../log/draft.ts';
import { checkShareable } from '../log/encoded-source.ts';
import { refuseDefined, refuseFloats } from '../options.ts';
import type { Replica } from '../replay/replica.ts';
import { withSources } from './painter.ts';
import { type Drafting, paintLogOf } from './shared-painting.ts';
import { copyOf, snapshotOf } from './snapshot.ts';

/** Options with more fields. They may be frozen, or have getters. */
const extended = (options: object = {}, more: Values): Values =>
  Object.create(options, Object.getOwnPropertyDescriptors(more));

export class SurfaceWriter {
  readonly surface: Editable;
  /** Takes its strokes, filters and calls on meshes. */
  readonly paintLog: PaintLog;
  readonly #replica: Replica;
  readonly #edit: Drafting['edit'];

  /** `address` has the fields that tell a layer's surface from the others of its stack. */
  constructor(parts: Omit<Drafting, 'edit' | 'numberOf'>, address?: Values) {
    const { surface, replica } = parts;
    this.surface = surface;
    this.#replica = replica;
    this.#edit = (call, run, describe) =>
      replica.edit(call, run, () => {
        const values = describe();
        return values && address ? extended(values, address) : values;
      });
    this.paintLog = paintLogOf({
      ...parts,
      edit: this.#edit,
      numberOf: (it) => this.#numberOf(it),
    });
  }

  apply(source: Patchable, options?: ApplyOptions): void {
    this.#checkSource(source);
    const given = this.#checkOptions(options, PLACED_KEYS);
    this.#edit(
      'apply',
      () => this.surface.apply(source, given),
      () => this.#patch(source, given),
    );
  }

  /** The image travels as a source. */
  write(image: SourceImage, options?: ApplyOptions): void {
    this.#replica.check();
    const { patcher, format } = this.surface;
    const source = createSource(runtimeOf(patcher), image, undefined, format);
    try {
      this.apply(source, options);
    } finally {
      source.destroy();
    }
  }

  applyMany(source: Patchable, xy: Int32Array | Float32Array, options?: ApplyManyOptions): void {
    this.#checkSource(source);
    const given = this.#checkOptions(options, STYLE_KEYS);
    const describe = (): Values | undefined => {
      const patch = this.#patch(source, given, xy.length / 2);
      return patch && Object.assign(patch, { xy });
    };
    this.#edit('applyMany', () => this.surface.applyMany(source, xy, given), describe);
  }

  fill(colour: Colour, rect?: Rect, options?: FillOptions): void {
    const given = this.#checkOptions(options, FILL_KEYS);
    this.#edit(
      'fill',
      () => this.surface.fill(colour, rect, given),
      () => this.#values(given, { colour, rect: bare(rect) }),
    );
  }

  paintStrips(strips: readonly Strip[] | StripFrame): void {
    const numbers = new Map<Patchable, number>();
    const numberOf = (source: Patchable): number => {
      const number = numbers.get(source) ?? (this.#patch(source, {})?.source as number);
      numbers.set(source, number);
      return number;
    };
    const describe = (): Values => ({ strips: withSources(strips, numberOf) });
    this.#edit('paintStrips', () => this.surface.paintStrips(strips), describe);
  }

  /** The saved texels travel as a source. */
  restore(saved: Saved): void {
    const describe = (): Values | undefined => {
      const { rect } = saved;
      return isEmpty(rect)
        ? undefined
        : { source: this.#copy(this.surface, rect), x: rect.x, y: rect.y };
    };
    this.#edit('apply', () => this.surface.restore(saved), describe);
  }

  /** For a layer's surface. */
  clear(run: () => void): void {
    this.#edit('clear', run, () => ({}));
  }

  /** Returns a rectangle to the texels that all peers started from. */
  revert(rect: Rect | undefined, run: (area: Rect) => void): void {
    const area = checkArea('rect', rect, this.surface);
    this.#edit(
      'revert',
      () => run(area),
      () => ({ rect: bare(rect) }),
    );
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
    return (this.#replica.draft as Draft).numberOf(stored);
  }
}
