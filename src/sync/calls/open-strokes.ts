import type { Editable } from '../../api/patcher.ts';
import { fields, integer, keys, refuse } from '../../check/values.ts';
import { MAX_PAGED_SIDE } from '../../common/limits.ts';
import { FlatPainter } from '../../paint/flat.ts';
import { PAINT_KEYS } from '../../paint/modes.ts';
import { TIP_KEYS } from '../../paint/painter.ts';
import type { LoggedLayout, LoggedPainter } from '../../paint/sharing.ts';
import type { Painting } from '../../paint/space.ts';
import type { Values } from '../format.ts';

/** How many strokes one entry may have open at once. */
export const MAX_OPEN_STROKES = 16;

const FLAT_KEYS = keys<string>('size', ...PAINT_KEYS, ...TIP_KEYS);
const MESH_KEYS = keys<string>(...FLAT_KEYS, 'mesh', 'texel', 'padding');
const SIZE_KEYS = keys('width', 'height');
/** Strokes of one number on different surfaces read nothing of each other, so their dabs may wait together. */
const GROUPS = Array.from({ length: MAX_OPEN_STROKES }, () => ({}));

const checkNumber = (stroke: unknown): number => integer('stroke', stroke, 0, MAX_OPEN_STROKES - 1);

function flatPainterOf(...painting: Painting): LoggedPainter {
  const painter = new FlatPainter(...painting);
  return {
    describe: (dabs) => ({ dabs }),
    plan: ({ dabs }) => painter.plan(painter.checkDabs(dabs)),
    release: painter.release,
  };
}

/** The strokes that the entry being drawn has begun, by number. None outlasts its entry. */
export class OpenStrokes {
  readonly #surface: Editable;
  readonly #open = new Map<number, LoggedPainter>();

  readonly #onBegin: (() => void) | undefined;

  constructor(surface: Editable, onBegin?: () => void) {
    this.#onBegin = onBegin;
    this.#surface = surface;
  }

  /** The values are those of a `stroke` op, with its sources in place of their numbers. `layout` is the one that it names. */
  begin({ stroke, base, ...options }: Values, layout: LoggedLayout | undefined): void {
    const number = checkNumber(stroke);
    const { width, height } = fields('base', base, SIZE_KEYS);
    const side = (value: unknown): number => integer('base', value, 1, MAX_PAGED_SIDE);
    const painter = (layout?.painterOf ?? flatPainterOf)(
      this.#surface,
      fields('options', options, layout ? MESH_KEYS : FLAT_KEYS),
      { width: side(width), height: side(height) },
      GROUPS[number],
    );
    this.end(number);
    this.#open.set(number, painter);
    this.#onBegin?.();
  }

  painter(stroke: unknown): LoggedPainter {
    return this.#open.get(checkNumber(stroke)) ?? refuse('stroke', stroke, 'one that has begun');
  }

  end(stroke: unknown): void {
    const number = checkNumber(stroke);
    this.#open.get(number)?.release();
    this.#open.delete(number);
  }

  close(): void {
    for (const number of this.#open.keys()) this.end(number);
  }
}
