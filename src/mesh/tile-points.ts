// Where the texels of a tile lie in space.

import { clamp } from '../common/numbers.ts';
import type { Rect, Size } from '../common/rect.ts';
import type { Geometry } from './geometry.ts';
import type { Layout } from './layout.ts';
import type { TexelTriangle } from './texel-triangle.ts';
import { type Vec3, vectorAt } from './vectors.ts';

/** A texel that lies so little outside a triangle, by its weights, lies in it. */
const ALLOWANCE = 1e-9;

export interface TextureMap {
  readonly layout: Layout;
  readonly target: Size;
  readonly padding: number;
}

/** The squared distance of a point from the nearest edge. */
function fromEdges({ x, y }: TexelTriangle, pointX: number, pointY: number): number {
  let least = Infinity;
  for (let from = 0; from < 3; from++) {
    const to = (from + 1) % 3;
    const [edgeX, edgeY] = [x[to] - x[from], y[to] - y[from]];
    const [wayX, wayY] = [pointX - x[from], pointY - y[from]];
    const along = clamp((wayX * edgeX + wayY * edgeY) / (edgeX * edgeX + edgeY * edgeY), 0, 1);
    least = Math.min(least, (wayX - along * edgeX) ** 2 + (wayY - along * edgeY) ** 2);
  }
  return least;
}

/**
 * The x, y and z of each texel, row by row, or NaN if no triangle is within the padding. A texel of the gutter continues
 * the nearest triangle. Where islands overlap, the point nearest to `centre` wins.
 */
export function pointsOf(
  { layout, target, padding }: TextureMap,
  { positions, indices }: Geometry,
  tile: Rect,
  centre: Vec3,
): Float64Array {
  const count = tile.width * tile.height;
  const points = new Float64Array(3 * count).fill(Number.NaN);
  // For each texel, two squared distances: from its triangle on the texture, and from the centre in space.
  const outside = new Float64Array(count).fill((padding + 1) ** 2);
  const away = new Float64Array(count).fill(Infinity);
  layout.near(target, tile, padding, (shape, triangle, column, row) => {
    const { x, y, area } = shape;
    const [a, b, c] = [0, 1, 2].map((i) => vectorAt(positions, 3 * indices[3 * triangle + i]));
    const margin = layout.isOnBorder(triangle) ? padding : 0;
    const left = Math.max(Math.floor(shape.left - margin - column), 0);
    const right = Math.min(shape.right + margin - column, tile.width);
    const bottom = Math.min(shape.bottom + margin - row, tile.height);
    for (let down = Math.max(Math.floor(shape.top - margin - row), 0); down < bottom; down++) {
      for (let across = left; across < right; across++) {
        const texel = down * tile.width + across;
        const wayX = column + across + 0.5 - x[0];
        const wayY = row + down + 0.5 - y[0];
        const s = (wayX * (y[2] - y[0]) - wayY * (x[2] - x[0])) / area;
        const t = (wayY * (x[1] - x[0]) - wayX * (y[1] - y[0])) / area;
        const inside = Math.min(s, t, 1 - s - t) >= -ALLOWANCE;
        if (!inside && (margin === 0 || outside[texel] === 0)) continue;
        const gap = inside ? 0 : fromEdges(shape, wayX + x[0], wayY + y[0]);
        if (gap > outside[texel]) continue;
        const along = (axis: number): number =>
          a[axis] + s * (b[axis] - a[axis]) + t * (c[axis] - a[axis]);
        const [pointX, pointY, pointZ] = [along(0), along(1), along(2)];
        const squared =
          (pointX - centre[0]) ** 2 + (pointY - centre[1]) ** 2 + (pointZ - centre[2]) ** 2;
        if (gap === outside[texel] && squared >= away[texel]) continue;
        outside[texel] = gap;
        away[texel] = squared;
        points[3 * texel] = pointX;
        points[3 * texel + 1] = pointY;
        points[3 * texel + 2] = pointZ;
      }
    }
  });
  return points;
}
