// Strokes in texels of a flat surface.

import { stateOf } from '../api/editable.ts';
import { checkLimit, type Fields, finite, flag, kindOf, refuse, within } from '../check/values.ts';
import { MAX_DAB_SIZE, MAX_WRAPS } from '../common/limits.ts';
import { clamp, modulo, pair } from '../common/numbers.ts';
import { intersect, isEmpty, type Rect, translate, whole } from '../common/rect.ts';
import { BRUSH_WORDS } from '../common/wgsl.generated.ts';
import { SourceTexels } from '../edit/source-texels.ts';
import { Batch, tilesAtMost } from '../plan/batch.ts';
import { writeAffine } from '../plan/mapping.ts';
import { onPage, type Page } from '../plan/page-table.ts';
import type { Paint } from '../plan/paint.ts';
import { cloneFill, texelFill } from './fresh-tiles.ts';
import { gatherable } from './gather.ts';
import { checkMode } from './modes.ts';
import { type DabList, Painter } from './painter.ts';
import type { Dab, Point } from './path.ts';
import {
  checkSymmetry,
  DAB_NUMBERS,
  MAX_COORDINATE,
  type PlacedDab,
  type Placing,
  placeDabs,
} from './placing.ts';
import type { Painting, Space } from './space.ts';
import { flatStrokeOp } from './stroke-op.ts';
import type { StrokeTiles } from './stroke-tiles.ts';

function checkSize(value: unknown = 32): number {
  checkLimit('size', finite('size', value), MAX_DAB_SIZE, 'Paint with a smaller brush.');
  return (value as number) > 0 ? (value as number) : refuse('size', value, 'a number above 0');
}

function checkPoint(value: unknown): Point {
  if (typeof value !== 'object' || value === null) refuse('The point', value, '{ x, y, pressure }');
  const { x, y, position, pressure = 1 } = value as Fields<keyof Point | 'position'>;
  if (x === undefined && position !== undefined)
    refuse(
      'x',
      x,
      'x and y in texels',
      'To paint at a position on a model, give the Stroke the option mesh.',
    );
  return {
    x: within('x', x, -MAX_COORDINATE, MAX_COORDINATE),
    y: within('y', y, -MAX_COORDINATE, MAX_COORDINATE),
    z: 0,
    pressure: within('pressure', pressure, 0, 1),
  };
}

function pack(dabs: readonly Dab[]): Float32Array {
  const list = new Float32Array(dabs.length * DAB_NUMBERS);
  dabs.forEach(({ at, stray, size, flow, rotation, heading, before }, i) => {
    const turned = rotation + (heading ? Math.atan2(heading[1], heading[0]) : 0);
    const [lastX, lastY] = [before.at.x + before.stray[0], before.at.y + before.stray[1]];
    list.set([at.x + stray[0], at.y + stray[1], size, flow, turned, lastX, lastY], i * DAB_NUMBERS);
  });
  return list;
}

export const flatSpace = ({ size }: Fields<string>): Space => ({
  size: checkSize(size),
  texel: 1,
  checkPoint,
  pack,
  painterOf: (...painting) => new FlatPainter(...painting),
});

export class FlatPainter extends Painter<PlacedDab> {
  readonly #size: number;
  readonly #placing: Placing;
  /** A smudge's dab is a stroke of its own, which starts from what the dab before has left. */
  readonly #dabTiles: StrokeTiles | undefined;
  /** The texel under the first dab. */
  #first: Rect | undefined;

  /** Positions are in texels of a surface of the size `base`. */
  constructor(...[surface, options, base, stroke]: Painting) {
    const target = stateOf(surface);
    const stretch = [target.width / base.width, target.height / base.height] as const;
    const [size, wrap] = [checkSize(options.size), flag('wrap', options.wrap)];
    const remedy = 'Paint with a smaller brush.';
    checkLimit(`The size on "${target.label}"`, size * Math.max(...stretch), MAX_DAB_SIZE, remedy);
    const spans = wrap ? Math.ceil((Math.SQRT2 * size) / Math.min(base.width, base.height)) : 0;
    checkLimit("The wrapped dab's size, in surfaces,", spans, MAX_WRAPS, remedy);
    const copies = checkSymmetry(options.symmetry, base);
    super(target, options, checkMode(options, target, size, stretch), base, stroke);

    const { texels, tip, hardness } = this;
    this.#size = size;
    this.#placing = { target, stretch, copies, tip, hardness, wrap };
    this.#dabTiles = texels?.kind === 'smudge' ? this.newTiles(true) : undefined;
    if (texels?.kind === 'clone') {
      const from = texels.from === target ? this.tiles : gatherable(this.keep(texels.from));
      this.paintFill = cloneFill(from, texels.offset, wrap);
    }
  }

  /** Refuses numbers from a log that no stroke with these options would give. */
  checkDabs(dabs: unknown): DabList {
    const list = dabs as Float32Array;
    // Jitter and the curve may take a dab past the points that it was made from.
    const far = 4 * MAX_COORDINATE;
    const least = [-far, -far, 0, 0, -far, -far, -far];
    const most = [far, far, Math.fround(this.#size), 1, far, far, far];
    const sound = (value: number, i: number): boolean =>
      value >= least[i % DAB_NUMBERS] && value <= most[i % DAB_NUMBERS];
    const whole = kindOf(dabs) === 'Float32Array' && list.length % DAB_NUMBERS === 0;
    return whole && list.every(sound) ? list : refuse('dabs', dabs, 'those of this stroke');
  }

  protected place(dabs: DabList): [PlacedDab[], Rect[]] {
    const { stretch, wrap } = this.#placing;
    const placed = placeDabs(this.#placing, dabs).flatMap((dab) => this.#withinReach(dab));
    if (dabs.length > 0 && !this.#first) {
      const [x, y] = [this.target.width, this.target.height].map((size, axis) => {
        const at = Math.floor(dabs[axis] * stretch[axis]);
        return (wrap ? modulo(at, size) : clamp(at, 0, size - 1)) | 0;
      });
      this.#first = { x, y, width: 1, height: 1 };
    }
    return [placed, placed.flatMap(({ parts }) => parts.map(({ box }) => box))];
  }

  protected draw(dabs: PlacedDab[]): void {
    if (this.texels?.kind === 'first texel' && !this.paintFill) {
      const texel = this.keep(SourceTexels.copy(this.target, this.#first as Rect));
      this.paintFill = texelFill(texel);
      texel.release();
    }
    const own = this.#dabTiles;
    if (own) {
      for (const dab of dabs) {
        own.clear();
        this.paintFill = cloneFill(own, dab.back, this.#placing.wrap);
        this.#drawOn(own, [dab], (pair(...dab.centre) << 1) | 1);
      }
    } else {
      this.#drawOn(this.tiles, dabs, 0);
    }
  }

  /** Clips a dab that copies texels to where there are any. */
  #withinReach(dab: PlacedDab): PlacedDab[] {
    const { texels } = this;
    if (texels?.kind !== 'clone' && texels?.kind !== 'smudge') return [dab];
    const [from, [x, y]] =
      texels.kind === 'clone' ? [texels.from, texels.offset] : [this.target, dab.back];
    if (isEmpty(from) || (texels.kind === 'smudge' && x === 0 && y === 0)) return [];
    if (this.#placing.wrap) return [dab];
    const reach = translate(whole(from), -x, -y);
    const parts = dab.parts.map(({ box, paint }) => ({ box: intersect(box, reach), paint }));
    return [{ ...dab, parts: parts.filter(({ box }) => !isEmpty(box)) }];
  }

  /** Sorts dabs into a batch for each texture, and draws each batch when it is full. `dither` is that of coverage.wgsl. */
  #drawOn(store: StrokeTiles, dabs: readonly PlacedDab[], dither: number): void {
    const {
      levels: [table],
      recorder: { tuning, schedule },
    } = this.target;
    type Gathered = { page: Page; batch: Batch; under: Set<number> };
    const open = new Map<object, Gathered>();
    const drawBatch = ({ page, batch, under }: Gathered): void => {
      if (store !== this.tiles) this.tiles.hold(page, under);
      const held = this.hold(page, under, store);
      schedule.add(flatStrokeOp(this.target, page, batch, held, this.paint, dither));
    };
    for (const { box, paint } of dabs.flatMap(({ parts }) => parts)) {
      for (const page of table.under(box)) {
        const rect = intersect(box, page);
        // Pages in one texture share a batch, unless the dither needs to know where each lies.
        const key = dither ? page : page.subresource;
        let gathered = open.get(key);
        if (!gathered?.batch.hasRoom(paint, 1, tilesAtMost(rect, page))) {
          if (gathered) drawBatch(gathered);
          gathered = { page, batch: new Batch(page.subresource, tuning), under: new Set() };
          open.set(key, gathered);
        }
        addDab(gathered.batch, paint, page, rect);
        store.under(rect, gathered.under);
      }
    }
    open.forEach(drawBatch);
  }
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
