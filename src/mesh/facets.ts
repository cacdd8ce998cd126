// Cuts the triangles that a projection reaches into facets, one for each tile of a map that they lie on.

import { checkLimit } from '../check/values.ts';
import { MAX_FACETS, MAX_WRAPS } from '../common/limits.ts';
import { modulo } from '../common/numbers.ts';
import type { Rect, Size } from '../common/rect.ts';
import { FACET_NAME, FACET_WORDS } from '../common/wgsl.generated.ts';
import { TILE } from '../plan/tiles.ts';
import { Words } from '../plan/words.ts';
import { clippedBounds } from './clipping.ts';
import type { Geometry } from './geometry.ts';
import { type Gutter, guttersOf, keyOf } from './gutters.ts';
import type { Layout } from './layout.ts';
import type { Look } from './looks.ts';
import { faces, type Projector, type Reached } from './projector.ts';
import { Ramps } from './ramps.ts';
import { fadesOf } from './shading.ts';
import { TexelTriangle } from './texel-triangle.ts';

/** Further out, in texels, a double is too coarse to step from tile to tile. */
const MAX_REACH = 2 ** 40;

/** The texels that a facet may paint, which lie on one tile. */
export interface Facet extends Rect {
  /** What its `Look` has returned. */
  readonly level: number;
  readonly gutter: Gutter | undefined;
}

export interface Facets {
  readonly list: readonly Facet[];
  /** Each as facets.wgsl reads it, but for the fields that depend on its batch. */
  readonly words: Uint32Array;
}

/** One map of a projection. */
export interface MapPlan {
  readonly layout: Layout;
  readonly target: Size;
  readonly look: Look;
  readonly padding: number;
  /** No texel outside it is painted. */
  readonly area: Rect;
}

/** A column or row of the repeats, on the texture itself. Most lie there already, and need no division. */
const onTexture = (texel: number, side: number): number =>
  texel >= 0 && texel < side ? texel : modulo(texel, side);

const shape = new TexelTriangle();
const ramps = new Ramps(shape);

/** Sets the ramps of the triangle in `shape`. Returns whether it shows the decal. */
function setRamps(
  projector: Projector,
  geometry: Geometry,
  triangle: number,
  points: Float64Array,
  at: number,
): boolean {
  for (let i = 0; i < 3; i++)
    if (!ramps.set(i, points[at + i], points[at + 3 + i], points[at + 6 + i])) return false;
  if (!projector.fade) return ramps.set(3, 1, 1, 1);
  const [a, b, c] = fadesOf(geometry, triangle, projector, ramps);
  const mean = (a + b + c) / 3;
  return Math.max(a, b, c) > 0 && (ramps.set(3, a, b, c) || ramps.set(3, mean, mean, mean));
}

function checkRepeats(
  [left, top, right, bottom]: readonly number[],
  { width, height }: Size,
): void {
  const far = !(Math.max(right, bottom) < MAX_REACH);
  const repeats = far
    ? Infinity
    : Math.ceil(Math.max((right - left) / width, (bottom - top) / height));
  checkLimit(
    "The number of times that a triangle's UVs repeat under the decal",
    repeats,
    MAX_WRAPS,
    'Check the UVs, or project a smaller decal.',
  );
}

export function facetsOf(
  projector: Projector,
  { geometry, triangles, points }: Reached,
  plan: MapPlan,
): Facets {
  const { layout, target, look, padding, area } = plan;
  const { width, height } = target;
  const gutterAt = guttersOf(layout, target, padding);
  const list: Facet[] = [];
  const words = new Words(2 * Math.min(triangles.length, MAX_FACETS / 2) * FACET_WORDS);

  /** Adds the triangle's facet on the tile whose corner is at that column and row of its repeats. */
  const addFacet = (
    triangle: number,
    level: number,
    bounds: readonly number[],
    column: number,
    row: number,
  ): void => {
    const tileX = onTexture(column, width),
      tileY = onTexture(row, height);
    shape.edgesAt(column, row);
    const outside = shape.misses(TILE, TILE, 0);
    if (outside && shape.misses(TILE, TILE, padding)) return;
    const gutter = layout.isOnBorder(triangle) ? gutterAt(tileX, tileY) : undefined;
    const name = gutter?.names.get(keyOf(triangle, target, column, row)) ?? 0;
    if (outside && name === 0) return;
    const margin = name ? padding + 1 : 0;
    const x = Math.max(Math.floor(bounds[0] - margin - column) + tileX, tileX, area.x);
    const y = Math.max(Math.floor(bounds[1] - margin - row) + tileY, tileY, area.y);
    const right = Math.min(
      Math.ceil(bounds[2] + margin - column) + tileX,
      tileX + TILE,
      area.x + area.width,
    );
    const bottom = Math.min(
      Math.ceil(bounds[3] + margin - row) + tileY,
      tileY + TILE,
      area.y + area.height,
    );
    if (right <= x || bottom <= y) return;
    if (!ramps.moveTo(column, row)) return;
    const count = list.push({
      x,
      y,
      width: right - x,
      height: bottom - y,
      level,
      gutter: name ? gutter : undefined,
    });
    if (count > MAX_FACETS)
      checkLimit(
        'The number of parts that tiles cut the decal into',
        count,
        MAX_FACETS,
        'Project a smaller decal.',
      );

    const at = words.grow(FACET_WORDS);
    words.data.set(ramps.words, at);
    words.data[at + FACET_NAME] = name;
  };

  triangles.forEach((own, i) => {
    const triangle = geometry.numbers?.[own] ?? own;
    const at = 9 * i;
    if (triangle < layout.first || triangle >= layout.end || !faces(projector, points, at)) return;
    if (!shape.load(layout.uvs, layout.geometry.indices, triangle, target)) return;
    const { left, top, right, bottom } = shape;
    // A triangle within a tile's size is not worth clipping.
    const small = Math.max(right - left, bottom - top) <= Math.min(TILE, width, height);
    const bounds = small ? [left, top, right, bottom] : clippedBounds(shape, points, at);
    if (!bounds) return;
    if (!small) checkRepeats(bounds, target);
    if (!setRamps(projector, geometry, own, points, at)) return;
    const level = look(ramps);
    const reach = layout.isOnBorder(triangle) ? padding : 0;
    const reachX = Math.min(reach, width);
    const reachY = Math.min(reach, height);
    for (
      let row = tileAt(bounds[1] - reachY, height);
      row <= bounds[3] + reachY;
      row = tileAfter(row, height)
    ) {
      for (
        let column = tileAt(bounds[0] - reachX, width);
        column <= bounds[2] + reachX;
        column = tileAfter(column, width)
      )
        addFacet(triangle, level, bounds, column, row);
    }
  });
  return { list, words: words.view() };
}

/** Along one axis of a texture that repeats: where the tile that holds a point starts, and where the next does. */
function tileAt(point: number, side: number): number {
  const texel = Math.floor(point);
  return texel - (onTexture(texel, side) & (TILE - 1));
}

const tileAfter = (start: number, side: number): number =>
  start + Math.min(TILE, side - onTexture(start, side));
