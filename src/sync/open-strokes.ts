import type { Editable } from '../api/patcher.ts';
import { fields, integer, keys, kindOf, refuse } from '../check/values.ts';
import { MAX_PAGED_SIDE } from '../common/limits.ts';
import { PAINT_KEYS } from '../paint/modes.ts';
import { Painter, TIP_KEYS } from '../paint/painter.ts';
import { checkDabSize, DAB_NUMBERS, MAX_COORDINATE } from '../paint/path.ts';
import type { Values } from './format.ts';

/** How many strokes one entry may have open at once. */
export const MAX_OPEN_STROKES = 16;

const OPTION_KEYS = keys<string>('size', ...PAINT_KEYS, ...TIP_KEYS);
const SIZE_KEYS = keys('width', 'height');
/** Strokes of one number on different surfaces read nothing of each other, so their dabs may wait together. */
const GROUPS = Array.from({ length: MAX_OPEN_STROKES }, () => ({}));

const checkNumber = (stroke: unknown): number => integer('stroke', stroke, 0, MAX_OPEN_STROKES - 1);

/** The strokes that the entry being drawn has begun, by number. None outlasts its entry. */
export class OpenStrokes {
  readonly #surface: Editable;
  readonly #open = new Map<number, { painter: Painter; size: number }>();

  constructor(surface: Editable) {
    this.#surface = surface;
  }

  /** The values are those of a `stroke` op, with its sources in place of their numbers. */
  begin({ stroke, base, ...options }: Values): void {
    const number = checkNumber(stroke);
    const { width, height } = fields('base', base, SIZE_KEYS);
    const side = (value: unknown): number => integer('base', value, 1, MAX_PAGED_SIDE);
    const given = fields('options', options, OPTION_KEYS);
    const painter = new Painter(
      this.#surface,
      given,
      { width: side(width), height: side(height) },
      GROUPS[number],
    );
    this.end(number);
    this.#open.set(number, { painter, size: Math.fround(checkDabSize(given.size)) });
  }

  /** Refuses some dabs, or returns the function that paints them. */
  plan(stroke: unknown, dabs: unknown): () => void {
    const { painter, size } =
      this.#open.get(checkNumber(stroke)) ?? refuse('stroke', stroke, 'one that has begun');
    const list = dabs as Float32Array;
    // Jitter and the curve may take a dab past the points that it was made from.
    const far = 4 * MAX_COORDINATE;
    const [least, most] = [
      [-far, -far, 0, 0, -far, -far, -far],
      [far, far, size, 1, far, far, far],
    ];
    const sound = (value: number, i: number): boolean =>
      value >= least[i % DAB_NUMBERS] && value <= most[i % DAB_NUMBERS];
    if (kindOf(dabs) !== 'Float32Array' || list.length % DAB_NUMBERS !== 0 || !list.every(sound))
      refuse('dabs', dabs, 'those of this stroke');
    return painter.plan(list);
  }

  end(stroke: unknown): void {
    const number = checkNumber(stroke);
    this.#open.get(number)?.painter.release();
    this.#open.delete(number);
  }

  close(): void {
    for (const number of this.#open.keys()) this.end(number);
  }
}
