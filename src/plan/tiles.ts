import { between, intersect, type Rect, type Size } from '../common/rect.ts';
import { SLOT_ROWS, TILE } from '../common/wgsl.generated.ts';

export { SLOT_ROWS, TILE };
export const TILE_SHIFT: number = Math.log2(TILE);

/** The size of a texture with at least this many slots for saved tiles. */
export function slotsSize(slots: number): Size {
  return { width: Math.ceil(slots / SLOT_ROWS) * TILE, height: Math.min(slots, SLOT_ROWS) * TILE };
}

export function slotRect(slot: number): Rect {
  const x = Math.floor(slot / SLOT_ROWS) * TILE;
  return { x, y: (slot % SLOT_ROWS) * TILE, width: TILE, height: TILE };
}

/** The box around all that was added to it. */
export class Bounds {
  left = 0;
  top = 0;
  right = 0;
  bottom = 0;

  add(left: number, top: number, right: number, bottom: number): void {
    const first = this.right === 0;
    if (first || left < this.left) this.left = left;
    if (first || top < this.top) this.top = top;
    if (right > this.right) this.right = right;
    if (bottom > this.bottom) this.bottom = bottom;
  }

  clear(): void {
    this.left = this.top = this.right = this.bottom = 0;
  }

  rect(): Rect {
    return between(this.left, this.top, this.right, this.bottom);
  }

  /** The tiles that the box touches, in units of tiles. */
  tiles(side: number = TILE): Rect {
    const { floor, ceil } = Math;
    const { left, top, right, bottom } = this;
    return between(floor(left / side), floor(top / side), ceil(right / side), ceil(bottom / side));
  }
}

/** A set of a surface's tiles. Marking, listing and clearing cost only the tiles concerned. */
export class TileSet {
  /** The marked tiles, by row-major index, in the order in which they were first marked. */
  readonly list: number[] = [];
  readonly bounds = new Bounds();
  readonly #marked: Uint8Array;
  readonly #size: Size;
  readonly #columns: number;
  readonly #shift: number;

  constructor(size: Size, side: number = TILE) {
    this.#size = size;
    this.#shift = Math.log2(side);
    this.#columns = Math.ceil(size.width / side);
    this.#marked = new Uint8Array(this.#columns * Math.ceil(size.height / side));
  }

  /** Marks the tiles under a rectangle, which may overhang the surface. */
  mark(x: number, y: number, width: number, height: number): void {
    const left = Math.max(x, 0);
    const top = Math.max(y, 0);
    const right = Math.min(x + width, this.#size.width);
    const bottom = Math.min(y + height, this.#size.height);
    if (left >= right || top >= bottom) return;
    this.bounds.add(left, top, right, bottom);
    if (this.list.length === this.#marked.length) return;
    const shift = this.#shift;
    for (let row = top >> shift; row <= (bottom - 1) >> shift; row++) {
      const start = row * this.#columns;
      const last = start + ((right - 1) >> shift);
      for (let tile = start + (left >> shift); tile <= last; tile++) this.add(tile);
    }
  }

  markRect({ x, y, width, height }: Rect): void {
    this.mark(x, y, width, height);
  }

  /** Marks a rectangle of this size at every x, y pair. */
  markMany(xy: Int32Array, { width, height }: Size): void {
    for (let i = 0; i < xy.length; i += 2) this.mark(xy[i], xy[i + 1], width, height);
  }

  /** Marks a tile, and leaves the bounds as they are. */
  add(tile: number): void {
    if (!this.#marked[tile]) this.list.push(tile);
    this.#marked[tile] = 1;
  }

  /** Marks all that another set of the same shape has marked. */
  include({ list, bounds }: TileSet): void {
    if (list.length === 0) return;
    this.bounds.add(bounds.left, bounds.top, bounds.right, bounds.bottom);
    for (const tile of list) this.add(tile);
  }

  /** A tile's texels on the surface. */
  rectOf(tile: number): Rect {
    const side = 1 << this.#shift;
    const x = (tile % this.#columns) * side;
    const y = Math.floor(tile / this.#columns) * side;
    const { width, height } = this.#size;
    return between(x, y, Math.min(x + side, width), Math.min(y + side, height));
  }

  /** The marked tiles within the bounds of the marks, with neighbours in a row joined. */
  runs(): Rect[] {
    const bounds = this.bounds.rect();
    const joined = (tile: number): boolean => tile % this.#columns > 0 && this.#marked[tile] > 0;
    return this.list
      .filter((tile) => tile % this.#columns === 0 || !this.#marked[tile - 1])
      .map((first) => {
        let count = 1;
        while (joined(first + count)) count++;
        return intersect({ ...this.rectOf(first), width: count << this.#shift }, bounds);
      });
  }

  /** The same texels as `runs`, but as one rectangle if they fill one. */
  rects(): Rect[] {
    const { width, height } = this.bounds.tiles(1 << this.#shift);
    return this.list.length > 1 && this.list.length === width * height
      ? [this.bounds.rect()]
      : this.runs();
  }

  clear(): void {
    for (const tile of this.list) this.#marked[tile] = 0;
    this.list.length = 0;
    this.bounds.clear();
  }
}
