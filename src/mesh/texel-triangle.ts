// A triangle on a texture, and which texels it has. Its corners are snapped to 256ths of a texel, as a GPU's
// rasteriser does, and the top-left rule gives a texel on a shared edge to just one of the two.

import { clamp } from '../common/numbers.ts';
import type { Size } from '../common/rect.ts';

const SUBTEXELS = 256;
/** With these bounds an edge function fits 32 bits all over a tile. A longer edge's terms are scaled down. */
const MAX_STEP = 2 ** 23;
const MAX_CONSTANT = 2 ** 30;

/** One object serves many triangles in turn, because a frame may have thousands. */
export class TexelTriangle {
  /** In texels. Whole repeats are taken off, so that the least of each lies on the texture. */
  readonly x = new Float64Array(3);
  readonly y = new Float64Array(3);
  /** Twice the area. It is above 0 if the corners run clockwise on the texture. */
  area = 0;
  left = 0;
  top = 0;
  right = 0;
  bottom = 0;
  /** For each edge: its function at the texel given to `edgesAt`, and its steps across and down. */
  readonly edges = new Int32Array(3);
  readonly edgesAcross = new Int32Array(3);
  readonly edgesDown = new Int32Array(3);

  /** Becomes a triangle of a mesh, on a texture of that size. Returns whether it has any area there. */
  load(
    uvs: Float32Array,
    indices: Uint32Array,
    triangle: number,
    { width, height }: Size,
  ): boolean {
    const { x, y } = this;
    for (let corner = 0; corner < 3; corner++) {
      x[corner] = uvs[2 * indices[3 * triangle + corner]];
      y[corner] = uvs[2 * indices[3 * triangle + corner] + 1];
    }
    snap(x, width);
    snap(y, height);
    this.left = Math.min(x[0], x[1], x[2]);
    this.top = Math.min(y[0], y[1], y[2]);
    this.right = Math.max(x[0], x[1], x[2]);
    this.bottom = Math.max(y[0], y[1], y[2]);
    this.area = (x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0]);
    return this.area !== 0;
  }

  /** Sets the edge functions for the texel in that column and row. */
  edgesAt(column: number, row: number): void {
    const { x, y } = this;
    const winding = Math.sign(this.area) * SUBTEXELS;
    for (let from = 0; from < 3; from++) {
      const to = from === 2 ? 0 : from + 1;
      const a = (y[from] - y[to]) * winding;
      const b = (x[to] - x[from]) * winding;
      // Both triangles of an edge measure from the same end, and so round alike.
      const owns = a > 0 || (a === 0 && b > 0);
      const end = owns === winding > 0 ? from : to;
      const value =
        (a * (column + 0.5 - x[end]) + b * (row + 0.5 - y[end])) * SUBTEXELS - (owns ? 0 : 1);
      let scale = 1;
      while (Math.max(Math.abs(a), Math.abs(b)) * scale > MAX_STEP) scale /= 2;
      this.edges[from] = clamp(
        Math.floor((value * scale) / SUBTEXELS),
        -MAX_CONSTANT,
        MAX_CONSTANT,
      );
      this.edgesAcross[from] = a * scale;
      this.edgesDown[from] = b * scale;
    }
  }

  /** Whether one edge keeps it further than `margin` from so many columns and rows, from the texel of `edgesAt`. */
  misses(columns: number, rows: number, margin: number): boolean {
    for (let edge = 0; edge < 3; edge++) {
      const a = this.edgesAcross[edge],
        b = this.edgesDown[edge];
      const most = this.edges[edge] + Math.max(a * (columns - 1), 0) + Math.max(b * (rows - 1), 0);
      if (most + (Math.abs(a) + Math.abs(b)) * margin < 0) return true;
    }
    return false;
  }

  /** Sets its texels in one row to 255. `texels` has that row from `at`, and it is `row` below the texel of `edgesAt`. */
  fillRow(texels: Uint8Array, at: number, columns: number, row: number): void {
    let first = 0;
    let end = columns;
    for (let edge = 0; edge < 3; edge++) {
      const step = this.edgesAcross[edge];
      const value = this.edges[edge] + this.edgesDown[edge] * row;
      if (step > 0) first = Math.max(first, Math.ceil(-value / step));
      else if (step < 0) end = Math.min(end, Math.floor(-value / step) + 1);
      else if (value < 0) return;
    }
    for (let column = first; column < end; column++) texels[at + column] = 255;
  }
}

function snap(values: Float64Array, side: number): void {
  const repeats = Math.floor(Math.min(values[0], values[1], values[2]));
  for (let i = 0; i < 3; i++)
    values[i] = Math.round((values[i] - repeats) * side * SUBTEXELS) / SUBTEXELS;
}
