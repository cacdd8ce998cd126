import { checkMask, checkSource, stateOf } from '../api/editable.ts';
import type { Editable } from '../api/patcher.ts';
import { checkLimit, type Fields, flag, keys, refuse, within } from '../check/values.ts';
import { outOfMemory, PatchError } from '../common/errors.ts';
import { MAX_DAB_SIZE, MAX_WRAPS } from '../common/limits.ts';
import { clamp, modulo } from '../common/numbers.ts';
import { intersect, isEmpty, type Rect, type Size, translate, whole } from '../common/rect.ts';
import { BRUSH_WORDS, IN_LINEAR_LIGHT, LINEAR_LIGHT, WRAPS } from '../common/wgsl.generated.ts';
import { tilesOf } from '../edit/draw.ts';
import { type Read, rectsEdit } from '../edit/edit.ts';
import { SourceTexels } from '../edit/source-texels.ts';
import { record } from '../edit/stages.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import type { Journal } from '../history/journal.ts';
import { Batch, tilesAtMost } from '../plan/batch.ts';
import { writeAffine } from '../plan/mapping.ts';
import { onPage, type Page } from '../plan/page-table.ts';
import type { Paint } from '../plan/paint.ts';
import type { Schedule } from '../plan/schedule.ts';
import {
  blurFill,
  cloneFill,
  type Fill,
  maskFill,
  originalFill,
  texelFill,
} from './fresh-tiles.ts';
import { gatherable } from './gather.ts';
import { checkMode, type Texels } from './modes.ts';
import { checkDabSize } from './path.ts';
import { checkSymmetry, type PlacedDab, type Placing, placeDabs } from './placing.ts';
import { type StrokePaint, strokeOp } from './stroke-op.ts';
import { type HeldTile, StrokeTiles } from './stroke-tiles.ts';
import { gaussian } from './window.ts';

export const TIP_KEYS = keys('hardness', 'tip', 'mask', 'wrap', 'symmetry');

/** Takes a stroke's dabs to one surface, directly or through a shared log. */
export interface DabSink {
  /** Refuses the dabs, or returns the function that paints them. */
  plan(dabs: Float32Array): () => void;
  /** Takes back all that was painted. */
  cancel(): void;
  release(): void;
}

/** The stroke whose dabs a schedule has waiting. Those of another may depend on them. */
const waitingStroke = new WeakMap<Schedule, object>();

/**
 * One stroke on one surface. Its dabs are recorded as edits at once, but wait to be drawn until other
 * work or a submit follows, so that a frame's dabs share their dispatches.
 */
export class Painter implements DabSink {
  readonly #target: SurfaceState;
  readonly #stroke: object;
  readonly #placing: Placing;
  readonly #paint: StrokePaint;
  readonly #texels: Texels | undefined;
  /** The tip, the mask and the clone's source. */
  readonly #inputs: Read['from'][];
  readonly #tiles: StrokeTiles;
  /** A smudge's dab is a stroke of its own, which starts from what the dab before has left. */
  readonly #dabTiles: StrokeTiles | undefined;
  readonly #maskFill: Fill | undefined;
  #paintFill: Fill | undefined;
  #waiting: PlacedDab[] = [];
  /** The undo step that the waiting dabs belong to. */
  #waitingStep: { readonly open: boolean } | undefined;
  /** Whether some of its work was rolled back, for lack of memory. */
  #lost = false;

  /**
   * `options` has those of `TIP_KEYS` and `PAINT_KEYS`, and `size`. Positions are in texels of a surface of the
   * size `base`. The painters of one `stroke` do not read each other's surfaces.
   */
  constructor(surface: Editable, options: Fields<string>, base: Size, stroke?: object) {
    const target = stateOf(surface);
    const { recorder, format } = target;
    const { hardness = 1 } = options;
    const stretch = [target.width / base.width, target.height / base.height] as const;
    const [size, wrap] = [checkDabSize(options.size), flag('wrap', options.wrap)];
    const remedy = 'Paint with a smaller brush.';
    checkLimit(`The size on "${target.label}"`, size * Math.max(...stretch), MAX_DAB_SIZE, remedy);
    const spans = wrap ? Math.ceil((Math.SQRT2 * size) / Math.min(base.width, base.height)) : 0;
    checkLimit("The wrapped dab's size, in surfaces,", spans, MAX_WRAPS, remedy);
    const tip = options.tip === undefined ? undefined : checkTip(target, options.tip);
    const mask = options.mask === undefined ? undefined : checkMask(recorder, options.mask);
    if (mask === target)
      refuse('mask', options.mask, 'another surface than the one that is painted');
    const copies = checkSymmetry(options.symmetry, base);
    this.#placing = {
      target,
      stretch,
      copies,
      tip,
      hardness: within('hardness', hardness, 0, 1),
      wrap,
    };
    [this.#paint, this.#texels] = checkMode(options, target, size, stretch);

    const texels = this.#texels;
    const tiles = (): StrokeTiles =>
      new StrokeTiles(target, texels && format.storage, mask?.format.storage);
    this.#target = target;
    this.#stroke = stroke ?? this;
    this.#dabTiles = texels?.kind === 'smudge' ? tiles() : undefined;
    this.#tiles = this.#dabTiles ? new StrokeTiles(target) : tiles();
    this.#maskFill = mask && maskFill(mask, base, target);
    this.#paintFill = texels && this.#fillFor(texels);
    this.#inputs = [tip, mask, texels?.kind === 'clone' ? texels.from : undefined].filter(
      (it) => it !== undefined,
    );
    for (const input of this.#inputs) if (input instanceof SourceTexels) input.retain();
    target.onDestroy.add(this.release);
  }

  plan(dabs: Float32Array): () => void {
    const target = this.#target.checkWritable();
    for (const input of this.#inputs) if (!(input instanceof SourceTexels)) input.check();
    if (this.#lost) throw outOfMemory('the stroke cannot go on');
    if (this.#texels?.kind === 'original' && !target.journal)
      throw new PatchError(
        'destroyed',
        `The history of "${target.label}" was destroyed, and its original with it.`,
      );
    const placed = placeDabs(this.#placing, dabs).flatMap((dab) => this.#withinReach(dab));
    if (placed.length === 0) return () => {};
    const boxes = placed.flatMap(({ parts }) => parts.map(({ box }) => box));
    const edit = { kind: 'kernel', target, reads: [], boxes, draw() {} } as const;
    target.residency?.reserve(tilesOf(edit), false);
    return () => {
      // Undo's copies would flush the dabs that wait, although they are of other tiles.
      const { deferred } = target.recorder.schedule;
      const aside = this.#mayWaitOn() ? deferred.splice(0) : [];
      const draw = (): void => {
        deferred.push(...aside);
        this.#queue(placed, dabs);
      };
      record({ ...edit, draw });
    };
  }

  cancel(): void {
    const target = this.#target;
    if (target.destroyed || target.recorder.lifetime.ended) return;
    target.recorder.schedule.flush();
    const patches = this.#tiles.patches();
    if (patches.length > 0) record(rectsEdit(target.checkWritable(), patches));
  }

  readonly release = (): void => {
    if (!this.#target.onDestroy.delete(this.release)) return;
    this.#target.recorder.schedule.flush();
    this.#tiles.release();
    this.#dabTiles?.release();
    for (const input of this.#inputs) if (input instanceof SourceTexels) input.release();
  };

  /** A smudge's fill depends on its dab, and that of the first texel on where the stroke starts. */
  #fillFor(texels: Texels): Fill | undefined {
    const [target, start, { wrap }] = [this.#target, this.#tiles, this.#placing];
    if (texels.kind === 'clone')
      return cloneFill(
        texels.from === target ? start : gatherable(texels.from),
        texels.offset,
        wrap,
      );
    if (texels.kind === 'original') return originalFill(target, start);
    if (texels.kind !== 'blur') return undefined;
    const options =
      (wrap ? WRAPS : 0) | (this.#paint.brush.flags & LINEAR_LIGHT ? IN_LINEAR_LIGHT : 0);
    return blurFill(target, start, gaussian(target.format, texels.sigma, options));
  }

  /** Clips a dab that copies texels to where there are any. */
  #withinReach(dab: PlacedDab): PlacedDab[] {
    const texels = this.#texels;
    if (texels?.kind !== 'clone' && texels?.kind !== 'smudge') return [dab];
    const [from, [x, y]] =
      texels.kind === 'clone' ? [texels.from, texels.offset] : [this.#target, dab.back];
    if (isEmpty(from) || (texels.kind === 'smudge' && x === 0 && y === 0)) return [];
    if (this.#placing.wrap) return [dab];
    const reach = translate(whole(from), -x, -y);
    const parts = dab.parts.map(({ box, paint }) => ({ box: intersect(box, reach), paint }));
    return [{ ...dab, parts: parts.filter(({ box }) => !isEmpty(box)) }];
  }

  /** Whether no capture can need the waiting dabs drawn: a read may, and so does a new undo step. */
  #mayWaitOn(): boolean {
    const { recorder, captures } = this.#target;
    if (waitingStroke.get(recorder.schedule) !== this.#stroke) return false;
    return this.#waiting.length === 0 || (captures.size === 1 && this.#waitingStep?.open === true);
  }

  #queue(placed: PlacedDab[], dabs: Float32Array): void {
    const target = this.#target;
    const { schedule, log } = target.recorder;
    if (this.#texels?.kind === 'first texel' && !this.#paintFill) this.#takeFirstTexel(dabs);
    // Pages are made now, so that work which is recorded before the dabs are drawn finds them.
    for (const { parts } of placed) for (const { box } of parts) target.levels[0].under(box, true);
    if (this.#waiting.length === 0) {
      if (waitingStroke.get(schedule) !== this.#stroke) schedule.flush();
      waitingStroke.set(schedule, this.#stroke);
      this.#waitingStep = (target.journal as Journal | undefined)?.done.at(-1);
      schedule.deferred.push(() => this.#drawWaiting());
      log.whenCancelled(() => {
        this.#lost = true;
      });
    }
    for (const dab of placed) this.#waiting.push(dab);
  }

  #takeFirstTexel(dabs: Float32Array): void {
    const { stretch, wrap } = this.#placing;
    const [x, y] = [this.#target.width, this.#target.height].map((size, axis) => {
      const at = Math.floor(dabs[axis] * stretch[axis]);
      return wrap ? modulo(at, size) : clamp(at, 0, size - 1);
    });
    const texel = SourceTexels.copy(this.#target, { x, y, width: 1, height: 1 });
    this.#inputs.push(texel);
    this.#paintFill = texelFill(texel);
  }

  #drawWaiting(): void {
    const dabs = this.#waiting.splice(0);
    const own = this.#dabTiles;
    if (own) {
      for (const dab of dabs) {
        own.clear();
        this.#paintFill = cloneFill(own, dab.back, this.#placing.wrap);
        this.#draw(own, [dab]);
      }
    } else {
      this.#draw(this.#tiles, dabs);
    }
  }

  /** Sorts dabs into a batch for each page, and draws each batch when it is full. */
  #draw(tiles: StrokeTiles, dabs: readonly PlacedDab[]): void {
    const {
      levels: [table],
      recorder: { tuning },
    } = this.#target;
    const open = new Map<Page, { batch: Batch; under: Set<number> }>();
    for (const { box, paint } of dabs.flatMap(({ parts }) => parts)) {
      for (const page of table.under(box)) {
        const rect = intersect(box, page);
        let gathered = open.get(page);
        if (!gathered?.batch.hasRoom(paint, 1, tilesAtMost(rect, page))) {
          if (gathered) this.#drawBatch(tiles, page, gathered.batch, gathered.under);
          gathered = { batch: new Batch(page.subresource, tuning), under: new Set() };
          open.set(page, gathered);
        }
        addDab(gathered.batch, paint, page, rect);
        tiles.under(rect, gathered.under);
      }
    }
    for (const [page, { batch, under }] of open) this.#drawBatch(tiles, page, batch, under);
  }

  #drawBatch(tiles: StrokeTiles, page: Page, batch: Batch, under: Set<number>): void {
    // A smudge keeps the stroke's start as well, for `cancel`.
    if (tiles !== this.#tiles) this.#tiles.hold(page, under);
    let fresh: readonly HeldTile[] = [];
    const held = tiles.hold(page, under, (added) => {
      fresh = added;
      this.#maskFill?.(added);
      this.#paintFill?.(added);
    });
    this.#target.recorder.schedule.add(strokeOp(page, batch, held, fresh, this.#paint));
  }
}

function checkTip(target: SurfaceState, value: unknown): SourceTexels {
  const tip = checkSource(target.recorder, value, 'tip');
  const usable = tip instanceof SourceTexels && tip.format.channels !== 2 && !isEmpty(tip);
  return usable ? tip : refuse('tip', value, 'a Source with texels, of one channel or of four');
}

/** A batch maps only a patch with a source, so a round dab's map is written here. */
function addDab(batch: Batch, paint: Paint, page: Page, rect: Rect): void {
  batch.add(paint, onPage(page, rect), rect.x, rect.y);
  const mapping = paint.source ? undefined : paint.brush?.mapping;
  const { data, length } = batch.brushes;
  if (mapping)
    writeAffine(
      mapping,
      rect.x - mapping.anchorX,
      rect.y - mapping.anchorY,
      data,
      length - BRUSH_WORDS,
    );
}
