import type { ApplyOptions, Rect, Saved, Source } from 'texpatch';
import { CellSet, rectOf } from '../../common/cells.ts';
import { piecesOf } from '../../common/geometry.ts';
import type { Work } from '../../document/work.ts';
import { type Tip, tiled, unlocked } from '../settings.ts';
import type { Gesture, Sample } from '../tool.ts';
import { inPlace, type Paint } from './paint.ts';
import { tipFor } from './tip.ts';
import { type Dab, Trail } from './trail.ts';

const CELL_SIDE = 128;

function boundsOf({ x, y, size }: Dab): Rect {
  const side = Math.ceil(size) + 3;
  const corner = (centre: number): number => Math.floor(centre - size / 2) - 1;
  return { x: corner(x), y: corner(y), width: side, height: side };
}

/**
 * A stroke goes on the texture as one layer, so that its opacity holds where it crosses itself. Each
 * move restores just the cells under its new dabs and lays the layer on them again, so it costs the
 * same on any texture, and after any length of stroke.
 */
export class Stroke implements Gesture {
  readonly #work: Work;
  readonly #paint: Paint;
  readonly #trail: Trail;
  readonly #tip: Source;
  readonly #style: ApplyOptions;
  readonly #wrap = tiled.value;
  /** A fully hard tip sits on whole texels, so that single texels can be set. */
  readonly #snap: boolean;
  /** By index, each cell that the stroke has reached, as it was before. */
  readonly #before = new Map<number, Saved>();

  constructor(work: Work, tip: Tip, paint: Paint) {
    this.#work = work;
    this.#paint = paint;
    this.#tip = tipFor(work, tip.size.value, tip.hardness.value);
    this.#style = { ...paint.style, opacity: tip.opacity.value, channels: unlocked.value };
    this.#snap = tip.hardness.value === 1;
    this.#trail = new Trail({
      size: tip.size.value,
      spacing: tip.spacing.value,
      flow: tip.flow.value,
      pressureSize: tip.pressureSize.value,
      pressureFlow: tip.pressureFlow.value,
    });
  }

  move(samples: readonly Sample[]): void {
    const { surface, ledger } = this.#work;
    const paint = this.#paint;
    const dabs = samples.flatMap((sample) => this.#trail.extend(sample));
    const under = (rects: Rect[]): CellSet => new CellSet(surface, CELL_SIDE).cover(rects);
    const cells = under(dabs.flatMap((dab) => piecesOf(boundsOf(dab), surface, this.#wrap)));
    const fresh = [...cells].filter(({ index }) => !this.#before.has(index)).map(rectOf);
    const read = under(fresh.flatMap((cell) => paint.reads?.(cell) ?? []));
    cells.cover([...read].filter(({ index }) => this.#before.has(index)));

    for (const cell of cells) {
      const saved = this.#before.get(cell.index);
      if (saved) ledger.target.restore(saved);
      else this.#before.set(cell.index, ledger.target.save(rectOf(cell)));
    }
    for (const cell of fresh) paint.prime?.(cell);
    this.#dab(dabs);
    const rects = [...cells].map(rectOf);
    paint.develop?.(rects);
    this.#lay(rects);
  }

  end(): void {
    const reached = [...this.#before.values()].map(({ rect }) => rect);
    this.#work.ledger.commit(() => this.#lay(reached));
    this.#release();
  }

  cancel(): void {
    this.#work.ledger.discard();
    this.#release();
  }

  #dab(dabs: readonly Dab[]): void {
    const corners = dabs.flatMap(({ x, y, size }) => [x - size / 2, y - size / 2]);
    const xy = Float32Array.from(this.#snap ? corners.map(Math.round) : corners);
    this.#paint.coverage.applyMany(this.#tip, xy, {
      blend: this.#paint.dabBlend,
      opacity: Float32Array.from(dabs, ({ flow }) => flow),
      scale: Float32Array.from(dabs, ({ size }) => size / this.#tip.width),
      filter: 'linear',
      wrap: this.#wrap,
    });
  }

  #lay(cells: readonly Rect[]): void {
    const { target } = this.#work.ledger;
    for (const cell of cells) target.apply(this.#paint.layer, { ...this.#style, ...inPlace(cell) });
  }

  #release(): void {
    for (const saved of this.#before.values()) saved.destroy();
    this.#paint.destroy();
  }
}
