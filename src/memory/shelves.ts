import { roundUp } from '../common/numbers.ts';
import type { Rect, Size } from '../common/rect.ts';

/** The free stretches of a line, in order. Neighbours are joined when one is given back. */
class Spans {
  readonly #free: { start: number; end: number }[];
  readonly #length: number;
  #used = 0;

  constructor(length: number) {
    this.#length = length;
    this.#free = [{ start: 0, end: length }];
  }

  get empty(): boolean {
    return this.#used === 0;
  }

  take(length: number): number | undefined {
    if (this.#used + length > this.#length) return undefined;
    const index = this.#free.findIndex(({ start, end }) => end - start >= length);
    if (index < 0) return undefined;
    const span = this.#free[index];
    this.#used += length;
    span.start += length;
    if (span.start === span.end) this.#free.splice(index, 1);
    return span.start - length;
  }

  give(start: number, length: number): void {
    const free = this.#free;
    const span = { start, end: start + length };
    let index = free.findLastIndex((other) => other.start < start) + 1;
    if (free[index]?.start === span.end) span.end = free.splice(index, 1)[0].end;
    if (free[index - 1]?.end === start) span.start = free.splice(--index, 1)[0].start;
    free.splice(index, 0, span);
    this.#used -= length;
  }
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
    this.#rows = new Spans(height);
  }

  get empty(): boolean {
    return this.#rows.empty;
  }

  allocate({ width, height }: Size): Rect | undefined {
    if (width > this.#width) return undefined;
    const wanted = shelfHeight(height);
    for (const [y, shelf] of this.#shelves) {
      const x = shelf.height === wanted ? shelf.columns.take(width) : undefined;
      if (x !== undefined) return { x, y, width, height };
    }
    const y = this.#rows.take(wanted);
    if (y === undefined) return undefined;
    const columns = new Spans(this.#width);
    columns.take(width);
    this.#shelves.set(y, { height: wanted, columns });
    return { x: 0, y, width, height };
  }

  free({ x, y, width }: Rect): void {
    const shelf = this.#shelves.get(y);
    shelf?.columns.give(x, width);
    if (!shelf?.columns.empty) return;
    this.#shelves.delete(y);
    this.#rows.give(y, shelf.height);
  }
}
