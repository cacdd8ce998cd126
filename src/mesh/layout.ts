// How a mesh's triangles lie on a texture.

import { MAX_WRAPS } from '../common/limits.ts';
import type { Rect, Size } from '../common/rect.ts';
import { bordersOf, uvArea } from './borders.ts';
import { Bvh, numbersFrom } from './bvh.ts';
import type { Geometry } from './geometry.ts';
import { TexelTriangle } from './texel-triangle.ts';
import { cross, mix, type Vec3, vectorAt } from './vectors.ts';

/** The most triangles that `texelSize` looks at. */
const SAMPLES = 1024;

/** Gets a triangle, and the texel of the rectangle's corner in that triangle's own repeats of the texture. */
export type VisitCopy = (
  shape: TexelTriangle,
  triangle: number,
  column: number,
  row: number,
) => void;

export class Layout {
  readonly geometry: Geometry;
  readonly uvs: Float32Array;
  /** The range of triangles that use the texture. */
  readonly first: number;
  readonly end: number;
  /** Whether a triangle spans so many repeats that it counts as covering the whole texture. */
  readonly tiles: boolean;
  readonly #bvh: Bvh;
  readonly #borders: Int32Array;
  readonly #shape = new TexelTriangle();

  constructor(geometry: Geometry, uvs: Float32Array, first: number, end: number) {
    this.geometry = geometry;
    this.uvs = uvs;
    this.first = first;
    this.end = end;
    const { indices } = geometry;
    let tiles = false;
    this.#bvh = new Bvh(numbersFrom(first, end - first), (triangle, boxes, at) => {
      const a = 2 * indices[3 * triangle],
        b = 2 * indices[3 * triangle + 1],
        c = 2 * indices[3 * triangle + 2];
      // A triangle with no area has no texels, however far it stretches.
      const flat = uvArea(uvs, a, b, c) === 0;
      for (let axis = 0; axis < 2; axis++) {
        const least = Math.min(uvs[a + axis], uvs[b + axis], uvs[c + axis]);
        const most = flat ? least : Math.max(uvs[a + axis], uvs[b + axis], uvs[c + axis]);
        if (most - least > MAX_WRAPS) tiles = true;
        boxes[at + axis] = Math.min(boxes[at + axis], least - Math.floor(least));
        boxes[at + 3 + axis] = Math.max(boxes[at + 3 + axis], most - Math.floor(least));
      }
      boxes[at + 2] = boxes[at + 5] = 0;
    });
    this.tiles = tiles;
    this.#borders = bordersOf(uvs, indices, first, end);
  }

  /** Whether a triangle touches its island's border. No other can be the nearest to a texel outside. */
  isOnBorder(triangle: number): boolean {
    const { indices } = this.geometry;
    const borders = this.#borders;
    const at = 3 * triangle;
    return (borders[indices[at]] | borders[indices[at + 1]] | borders[indices[at + 2]]) !== 0;
  }

  /** The side of a typical texel in the mesh's units, by the areas of a sample of the triangles. 0 if they have none. */
  texelSize({ width, height }: Size): number {
    const { positions, indices } = this.geometry;
    const stride = Math.ceil((this.end - this.first) / SAMPLES);
    let [inSpace, onTexture] = [0, 0];
    for (let triangle = this.first; triangle < this.end; triangle += stride) {
      const [a, b, c] = indices.subarray(3 * triangle, 3 * triangle + 3);
      const side = (to: number): Vec3 =>
        mix(vectorAt(positions, 3 * to), 1, vectorAt(positions, 3 * a), -1);
      const area = Math.abs(uvArea(this.uvs, 2 * a, 2 * b, 2 * c));
      if (area > 0) inSpace += Math.hypot(...cross(side(b), side(c)));
      onTexture += area;
    }
    return Math.sqrt(inSpace / (onTexture * width * height)) || 0;
  }

  /** Visits, in the mesh's order, each repeat of each triangle that may lie within `margin` of a rectangle. */
  near(size: Size, rect: Rect, margin: number, visit: VisitCopy): void {
    const { width, height } = size;
    // The nearest repeat of a point is never further off than the texture is long.
    const [across, down] = [Math.min(margin, width) + 1, Math.min(margin, height) + 1];
    const [left, right] = [rect.x - across, rect.x + rect.width + across];
    const [top, bottom] = [rect.y - down, rect.y + rect.height + down];
    const found: number[] = [];
    this.#bvh.search(
      (boxes, at) =>
        Math.ceil(boxes[at] - right / width) <= boxes[at + 3] - left / width &&
        Math.ceil(boxes[at + 1] - bottom / height) <= boxes[at + 4] - top / height,
      (triangle) => found.push(triangle),
    );
    const shape = this.#shape;
    for (const triangle of new Uint32Array(found).sort()) {
      if (!shape.load(this.uvs, this.geometry.indices, triangle, size)) continue;
      if (shape.right > (MAX_WRAPS + 2) * width || shape.bottom > (MAX_WRAPS + 2) * height)
        continue;
      for (
        let y = Math.ceil((shape.top - bottom) / height) * height;
        y + top <= shape.bottom;
        y += height
      ) {
        for (
          let x = Math.ceil((shape.left - right) / width) * width;
          x + left <= shape.right;
          x += width
        ) {
          shape.edgesAt(x + rect.x, y + rect.y);
          if (!shape.misses(rect.width, rect.height, margin))
            visit(shape, triangle, x + rect.x, y + rect.y);
        }
      }
    }
  }

  /** Sets the texels of a tile that lie in a triangle to 255. `texels` has the tile's corner at `at`. */
  cover(size: Size, tile: Rect, texels: Uint8Array, at: number, stride: number): void {
    if (this.tiles) {
      for (let y = 0; y < tile.height; y++)
        texels.fill(255, at + y * stride, at + y * stride + tile.width);
      return;
    }
    this.near(size, tile, 0, (shape, _triangle, _column, row) => {
      const end = Math.min(shape.bottom - row, tile.height);
      for (let y = Math.max(Math.floor(shape.top - row), 0); y < end; y++)
        shape.fillRow(texels, at + y * stride, tile.width, y);
    });
  }
}
