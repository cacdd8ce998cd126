import type { Rect, Source } from 'texpatch';
import { CellSet, rectOf } from '../../common/cells.ts';
import { piecesOf } from '../../common/geometry.ts';
import type { Work } from '../../document/work.ts';
import { type Tip, tiled, unlocked } from '../settings.ts';
import type { Gesture, Sample } from '../tool.ts';
import { type Compositor, deferredCompositor, liveCompositor } from './compositor.ts';
import type { Paint } from './paint.ts';
import { type Dab, DabSpacer } from './spacer.ts';
import { tipFor } from './tip.ts';

const CELL_SIDE = 128;

function boundsOf({ x, y, size }: Dab): Rect {
  const side = Math.ceil(size) + 3;
  const corner = (centre: number): number => Math.floor(centre - size / 2) - 1;
  return { x: corner(x), y: corner(y), width: side, height: side };
}

/**
 * A stroke goes on the texture as one layer, so that its opacity holds where it crosses itself. Each
 * move touches just the cells under its new dabs, so it costs the same on any texture, and after any
 * length of stroke.
 */
export class Stroke implements Gesture {
  readonly #work: Work;
  readonly #paint: Paint;
  readonly #spacer: DabSpacer;
  readonly #tip: Source;
  readonly #compositor: Compositor;
  readonly #wrap = tiled.value;
  /** A fully hard tip sits on whole texels, so that single texels can be set. */
  readonly #snap: boolean;
  /** The cells that have had a dab, by index. */
  readonly #reached = new Set<number>();

  constructor(work: Work, tip: Tip, paint: Paint) {
    this.#work = work;
    this.#paint = paint;
    this.#tip = tipFor(work, tip.size.value, tip.hardness.value);
    const style = { ...paint.style, opacity: tip.opacity.value, channels: unlocked.value };
    this.#compositor = (work.editTarget.shared ? deferredCompositor : liveCompositor)(
      work,
      paint.layer,
      style,
    );
    this.#snap = tip.hardness.value === 1;
    this.#spacer = new DabSpacer({
      size: tip.size.value,
      spacing: tip.spacing.value,
      flow: tip.flow.value,
      pressureSize: tip.pressureSize.value,
      pressureFlow: tip.pressureFlow.value,
    });
  }

  move(samples: readonly Sample[]): void {
    const { surface } = this.#work;
    const paint = this.#paint;
    const dabs = samples.flatMap((sample) => this.#spacer.extend(sample));
    const under = (rects: Rect[]): CellSet => new CellSet(surface, CELL_SIDE).cover(rects);
    const hit = under(dabs.flatMap((dab) => piecesOf(boundsOf(dab), surface, this.#wrap)));
    if (hit.size === 0) return;
    const fresh = [...hit].filter(({ index }) => !this.#reached.has(index));
    const read = under(fresh.flatMap((cell) => paint.reads?.(rectOf(cell)) ?? []));
    const cells = [...hit.cover([...read].filter(({ index }) => this.#reached.has(index)))];

    this.#compositor.restore(cells);
    for (const cell of fresh) {
      this.#reached.add(cell.index);
      paint.initCell?.(rectOf(cell));
    }
    this.#dab(dabs);
    paint.updateLayer?.(cells);
    this.#compositor.composite(cells);
  }

  end(): void {
    this.#work.step(() => this.#compositor.finish?.());
    this.#release();
  }

  cancel(): void {
    this.#work.editTarget.discard();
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

  #release(): void {
    this.#compositor.destroy();
    this.#paint.destroy();
  }
}
