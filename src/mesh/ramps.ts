// The values that vary evenly over one triangle, and the fields of a facet that follow from them.

import * as wgsl from '../common/wgsl.generated.ts';
import type { TexelTriangle } from './texel-triangle.ts';

/**
 * The most that a box coordinate may change over a texel, so that it fits 32 bits all over a tile. Where it would
 * change more, the decal is thinner than a third of a texel, and is left out.
 */
const MAX_STEP = 3;
/** No texel of a tile shows a box that lies so many of its sides away. Further off, 32 bits would wrap back into it. */
const MAX_DISTANCE = 512;

/** The box's u, v and w, and then the fade. One object serves many triangles in turn. */
export class Ramps {
  /** What a step across the texture and a step down it add to each. */
  readonly across = new Float64Array(4);
  readonly down = new Float64Array(4);
  /** The fields that all the triangle's facets share, as integers and as floats. */
  readonly words = new Int32Array(wgsl.FACET_WORDS);
  readonly floats = new Float32Array(this.words.buffer);
  /** The values at the triangle's first corner. */
  readonly #first = new Float64Array(4);
  readonly #shape: TexelTriangle;

  constructor(shape: TexelTriangle) {
    this.#shape = shape;
  }

  /** Sets one ramp from its values at the corners. Returns whether its steps are small enough. */
  set(index: number, a: number, b: number, c: number): boolean {
    const { x, y, area } = this.#shape;
    const across = ((b - a) * (y[2] - y[0]) - (c - a) * (y[1] - y[0])) / area;
    const down = ((c - a) * (x[1] - x[0]) - (b - a) * (x[2] - x[0])) / area;
    this.#first[index] = a;
    this.across[index] = across;
    this.down[index] = down;
    this.words[wgsl.FACET_ACROSS + index] = Math.round(across * wgsl.BOX);
    this.words[wgsl.FACET_DOWN + index] = Math.round(down * wgsl.BOX);
    return Math.abs(across) + Math.abs(down) <= MAX_STEP;
  }

  /** The share of the box that a texel spans along one of its axes. */
  span(axis: number): number {
    const across = this.words[wgsl.FACET_ACROSS + axis];
    const down = this.words[wgsl.FACET_DOWN + axis];
    return Math.sqrt(across * across + down * down) / wgsl.BOX;
  }

  /** Makes `words` the facet of the tile with its corner at that texel. Returns whether the box can show there. */
  moveTo(column: number, row: number): boolean {
    const { words } = this;
    const shape = this.#shape;
    const dx = column + 0.5 - shape.x[0];
    const dy = row + 0.5 - shape.y[0];
    for (let i = 0; i < 4; i++) {
      const value = this.#first[i] + this.across[i] * dx + this.down[i] * dy;
      words[wgsl.FACET_ORIGIN + i] = Math.round(value * wgsl.BOX);
      if (i === 3) break;
      if (Math.abs(value) > MAX_DISTANCE) return false;
      words[wgsl.FACET_EDGES + i] = shape.edges[i];
      words[wgsl.FACET_EDGES_ACROSS + i] = shape.edgesAcross[i];
      words[wgsl.FACET_EDGES_DOWN + i] = shape.edgesDown[i];
    }
    return true;
  }
}
