import { roundUp } from '../common/numbers.ts';
import type { Rect, Size } from '../common/rect.ts';

/** The free stretches of a line, in order. Neighbours are joined when one is given back. */
type Spans = { start: number; end: number }[];

function take(free: Spans, length: number): number | undefined {
  const index = free.findIndex(({ start, end }) => end - start >= length);
  if (index < 0) return undefined;
  const { start, end } = free[index];
  if (start + length === end) free.splice(index, 1);
  else free[index].start += length;
  return start;
}

/** Returns the length of the stretch that it joins. */
function give(free: Spans, start: number, end: number): number {
  let index = free.findLastIndex((other) => other.start < start) + 1;
  const span = { start, end };
  if (free[index]?.start === end) span.end = free.splice(index, 1)[0].end;
  if (free[index - 1]?.end === start) span.start = free.splice(--index, 1)[0].start;
  free.splice(index, 0, span);
  return span.end - span.start;
}

/** Shelves come in four heights to the octave, so that a shelf wastes at most a fifth of itself. */
const shelfHeight = (height: number): number =>
  roundUp(height, Math.max(4, 2 ** (29 - Math.clz32(height))));

/** Packs rectangles into shelves. Unlike an append-only packer, it reuses all that is freed. */
export class Shelves {
  readonly #rows: Spans;
  readonly #width: number;
  /** By y. */
  readonly #shelves = new Map<number, { height: number; columns: Spans }>();

  constructor({ width, height }: Size) {
    this.#width = width;
    this.#rows = [{ start: 0, end: height }];
  }

  allocate({ width, height }: Size): Rect | undefined {
    const wanted = shelfHeight(height);
    for (const [y, shelf] of this.#shelves) {
      const x = shelf.height === wanted ? take(shelf.columns, width) : undefined;
      if (x !== undefined) return { x, y, width, height };
    }
    const y = width > this.#width ? undefined : take(this.#rows, wanted);
    if (y === undefined) return undefined;
    this.#shelves.set(y, { height: wanted, columns: [{ start: width, end: this.#width }] });
    return { x: 0, y, width, height };
  }

  /** Returns whether any rectangle is left. */
  free({ x, y, width }: Rect): boolean {
    const shelf = this.#shelves.get(y);
    if (shelf && give(shelf.columns, x, x + width) === this.#width) {
      this.#shelves.delete(y);
      give(this.#rows, y, y + shelf.height);
    }
    return this.#shelves.size > 0;
  }
}
