import type { Rect } from 'texpatch';
import { clip, type Size } from './geometry.ts';

/** A square of a grid over an image, cut short at the image's edges. */
export interface Cell extends Rect {
  readonly index: number;
}

/** A set of the cells of one grid. It costs what it holds, whatever the image's size. */
export class CellSet {
  readonly #cells = new Map<number, Cell>();
  readonly #image: Size;
  readonly #side: number;

  constructor(image: Size, side: number) {
    this.#image = image;
    this.#side = side;
  }

  get size(): number {
    return this.#cells.size;
  }

  /** Adds every cell that these rectangles of the image touch. */
  cover(rects: Iterable<Rect>): this {
    const side = this.#side;
    const columns = Math.ceil(this.#image.width / side);
    for (const { x, y, width, height } of rects) {
      for (let row = Math.floor(y / side); row * side < y + height; row++) {
        for (let column = Math.floor(x / side); column * side < x + width; column++) {
          const index = row * columns + column;
          if (this.#cells.has(index)) continue;
          const square = { x: column * side, y: row * side, width: side, height: side };
          this.#cells.set(index, { ...(clip(square, this.#image) as Rect), index });
        }
      }
    }
    return this;
  }

  /** Removes the cells that were added first, and returns them. */
  take(count: number): Cell[] {
    const taken = [...this].slice(0, count);
    for (const { index } of taken) this.#cells.delete(index);
    return taken;
  }

  [Symbol.iterator](): Iterator<Cell> {
    return this.#cells.values();
  }
}

/** A cell as the library takes it, which refuses keys that it does not know. */
export const rectOf = ({ x, y, width, height }: Rect): Rect => ({ x, y, width, height });
