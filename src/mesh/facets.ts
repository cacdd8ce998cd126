// Cuts the triangles that a projection reaches into facets, one for each tile of a map that they lie on.

import { checkLimit } from '../check/values.ts';
import type { FormatInfo } from '../common/formats.ts';
import { MAX_FACETS, MAX_WRAPS } from '../common/limits.ts';
import { clamp, modulo } from '../common/numbers.ts';
import type { Rect, Size } from '../common/rect.ts';
import * as wgsl from '../common/wgsl.generated.ts';
import { halved, halvingsFor } from '../plan/mapping.ts';
import type { Style } from '../plan/style.ts';
import { TILE } from '../plan/tiles.ts';
import { Words } from '../plan/words.ts';
import { clippedBounds } from './clipping.ts';
import { type Gutter, guttersOf, keyOf } from './gutters.ts';
import type { Layout } from './layout.ts';
import type { Projector, Reached } from './projector.ts';
import { fadesOf, turnOf } from './shading.ts';
import { TexelTriangle } from './texel-triangle.ts';

/**
 * The most that a box coordinate may change over a texel, so that it fits 32 bits all over a tile. Where it would
 * change more, the decal is thinner than a third of a texel, and is left out.
 */
const MAX_STEP = 3;
/** No texel of a tile shows a box that lies so many of its sides away. Further off, 32 bits would wrap back into it. */
const MAX_DISTANCE = 512;
/** Further out, in texels, a double is too coarse to step from tile to tile. */
const MAX_REACH = 2 ** 40;

/** The texels that a facet may paint, which lie on one tile. */
export interface Facet extends Rect {
  /** How often the source is halved for it: across, and 16 times that down. */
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
  readonly target: Size & { readonly format: FormatInfo };
  readonly style: Style;
  readonly padding: number;
  /** No texel outside it is painted. */
  readonly area: Rect;
}

const shape = new TexelTriangle();
/** For u, v, w and the fade: the value at the triangle's first corner, and its steps. */
const first = new Float64Array(4);
const steps = { across: new Float64Array(4), down: new Float64Array(4) };
/** The fields that all the facets of a triangle share. */
const shared = new Uint32Array(wgsl.FACET_WORDS);
const sharedFloats = new Float32Array(shared.buffer);

/** Sets the steps of one value from those at the triangle's corners. Returns whether its steps are small enough. */
function interpolate(index: number, a: number, b: number, c: number): boolean {
  const { x, y, area } = shape;
  const across = ((b - a) * (y[2] - y[0]) - (c - a) * (y[1] - y[0])) / area;
  const down = ((c - a) * (x[1] - x[0]) - (b - a) * (x[2] - x[0])) / area;
  first[index] = a;
  steps.across[index] = across;
  steps.down[index] = down;
  shared[wgsl.FACET_ACROSS + index] = Math.round(across * wgsl.BOX);
  shared[wgsl.FACET_DOWN + index] = Math.round(down * wgsl.BOX);
  return Math.abs(across) + Math.abs(down) <= MAX_STEP;
}

/** Sets the filter's reach along one axis of the source, and returns how often that axis is halved. */
function filterAlong(axis: number, side: number, { float }: FormatInfo): number {
  const across = shared[wgsl.FACET_ACROSS + axis] | 0,
    down = shared[wgsl.FACET_DOWN + axis] | 0;
  // The share of the source that a texel spans.
  const span = Math.sqrt(across * across + down * down) / wgsl.BOX;
  const halvings = span === 0 ? 0 : halvingsFor(1 / (span * side), side);
  const reach = clamp(span * halved(side, halvings), 1, 2) * 2 ** 15;
  sharedFloats[wgsl.FACET_REACH + axis] = float ? reach : Math.round(reach);
  return halvings;
}

/** Sets all that the triangle in `shape` shares but the filter. Returns whether it shows the decal. */
function shade(
  projector: Projector,
  { layout, style, target }: MapPlan,
  triangle: number,
  points: Float64Array,
  at: number,
): boolean {
  for (let i = 0; i < 3; i++)
    if (!interpolate(i, points[at + i], points[at + 3 + i], points[at + 6 + i])) return false;
  if (projector.fade) {
    const [a, b, c] = fadesOf(layout.geometry, triangle, projector, steps);
    const mean = (a + b + c) / 3;
    if (Math.max(a, b, c) <= 0) return false;
    if (!interpolate(3, a, b, c)) interpolate(3, mean, mean, mean);
  } else {
    interpolate(3, 1, 1, 1);
  }
  if (style.greenDown) {
    // With 14 binary places, products with bytes are exact in 32-bit floats.
    const term = (it: number): number =>
      target.format.float ? it : Math.round(it * 2 ** 14) / 2 ** 14;
    sharedFloats.set(turnOf(projector, steps, style.greenDown).map(term), wgsl.FACET_TURN);
  }
  return true;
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
  { triangles, points }: Reached,
  plan: MapPlan,
): Facets {
  const { layout, target, style, padding, area } = plan;
  const { width, height, format } = target;
  const gutterAt = guttersOf(layout, target, padding);
  const front =
    -projector.handedness * Math.sign(projector.sides[0]) * Math.sign(projector.sides[1]);
  const list: Facet[] = [];
  const words = new Words(2 * Math.min(triangles.length, MAX_FACETS / 2) * wgsl.FACET_WORDS);

  /** Adds the triangle's facet on the tile whose corner is at that column and row of its repeats. */
  const addFacet = (
    triangle: number,
    level: number,
    bounds: readonly number[],
    column: number,
    row: number,
  ): void => {
    const tileX = modulo(column, width),
      tileY = modulo(row, height);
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
    const dx = column + 0.5 - shape.x[0],
      dy = row + 0.5 - shape.y[0];
    for (let i = 0; i < 3; i++)
      if (Math.abs(first[i] + steps.across[i] * dx + steps.down[i] * dy) > MAX_DISTANCE) return;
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

    const at = words.grow(wgsl.FACET_WORDS);
    const { data } = words;
    data.set(shared, at);
    for (let i = 0; i < 4; i++)
      data[at + wgsl.FACET_ORIGIN + i] = Math.round(
        (first[i] + steps.across[i] * dx + steps.down[i] * dy) * wgsl.BOX,
      );
    for (let i = 0; i < 3; i++) {
      data[at + wgsl.FACET_EDGES + i] = shape.edges[i];
      data[at + wgsl.FACET_EDGES_ACROSS + i] = shape.edgesAcross[i];
      data[at + wgsl.FACET_EDGES_DOWN + i] = shape.edgesDown[i];
    }
    data[at + wgsl.FACET_NAME] = name;
  };

  triangles.forEach((triangle, i) => {
    const at = 9 * i;
    const winding =
      (points[at + 3] - points[at]) * (points[at + 7] - points[at + 1]) -
      (points[at + 4] - points[at + 1]) * (points[at + 6] - points[at]);
    if (!(winding * front > 0) || triangle < layout.first || triangle >= layout.end) return;
    if (!shape.load(layout.uvs, layout.geometry.indices, triangle, target)) return;
    const { left, top, right, bottom } = shape;
    // A triangle within a tile's size is not worth clipping.
    const small = Math.max(right - left, bottom - top) <= Math.min(TILE, width, height);
    const bounds = small ? [left, top, right, bottom] : clippedBounds(shape, points, at);
    if (!bounds) return;
    if (!small) checkRepeats(bounds, target);
    if (!shade(projector, plan, triangle, points, at)) return;
    const level = style.linearFilter
      ? filterAlong(0, style.cut.width, format) + 16 * filterAlong(1, style.cut.height, format)
      : 0;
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
  return texel - (modulo(texel, side) % TILE);
}

const tileAfter = (start: number, side: number): number =>
  start + Math.min(TILE, side - modulo(start, side));
