// Where a call's patches land: for each, the box that it covers before clipping, and any mapping.

import { modulo } from '../common/numbers.ts';
import { firstTexel, intersect, isEmpty, type Rect, type Size, translate } from '../common/rect.ts';
import { itemAt, valueAt } from './columns.ts';
import { halvingsFor, type Mapping, mapPatch, narrowed } from './mapping.ts';
import type { Style } from './style.ts';
import { TILE } from './tiles.ts';

/** A patch without a mapping is copied texel for texel. `index` is its place in the call. */
export type Visit = (box: Rect, mapping: Mapping | undefined, index: number) => void;

/** Visits the patch at each x, y pair in order: once, or once for each wrapped copy or band of it. */
export function place(style: Style, xy: ArrayLike<number>, target: Size, visit: Visit): void {
  const banded = banding(target, visit);
  placeOnce(style, xy, target, style.wrap ? wrapping(target, banded) : banded);
}

/** Visits each patch whole, wherever it lies. */
export function placeOnce(style: Style, xy: ArrayLike<number>, target: Size, visit: Visit): void {
  const { wrap, centred, linearFilter, antialias } = style;
  for (let index = 0; index < xy.length / 2; index++) {
    const { from, cut } = itemAt(style.crops, index);
    if (isEmpty(cut)) continue;
    const scaleX = valueAt(style.scaleX, index);
    const scaleY = valueAt(style.scaleY, index);
    const rotation = valueAt(style.rotation, index);
    // `%` is exact, where adding a size to a fraction is not.
    let x = wrap ? xy[2 * index] % target.width : xy[2 * index];
    let y = wrap ? xy[2 * index + 1] % target.height : xy[2 * index + 1];
    if (centred) x -= (from.width * Math.abs(scaleX)) / 2;
    if (centred) y -= (from.height * Math.abs(scaleY)) / 2;
    const betweenTexels =
      (linearFilter || antialias) && !(Number.isInteger(x) && Number.isInteger(y));
    if (scaleX === 1 && scaleY === 1 && rotation === 0 && !betweenTexels) {
      visit(translate(cut, firstTexel(x) - from.x, firstTexel(y) - from.y), undefined, index);
    } else {
      const halvings = linearFilter
        ? ([halvingsFor(scaleX, cut.width), halvingsFor(scaleY, cut.height)] as const)
        : ([0, 0] as const);
      const mapping = mapPatch(x, y, from, cut, { scaleX, scaleY, rotation, halvings, antialias });
      if (mapping) visit(mapping.box, mapping, index);
    }
  }
}

/** No patch from this far reaches a surface. */
const FAR = 2 ** 30;

/**
 * If a call's patches are all unmapped and differ only in position: the corner of each one's box.
 * Such patches need not be visited one by one.
 */
export function uniformCorners(
  style: Style,
  xy: Int32Array | Float32Array,
): Int32Array | undefined {
  const { crops, tints, scaleX, scaleY, rotation, opacity, centred } = style;
  const whole = xy instanceof Int32Array;
  const between = (style.linearFilter || style.antialias) && (centred || !whole);
  if (scaleX !== 1 || scaleY !== 1 || rotation !== 0 || between || style.wrap) return undefined;
  if (typeof opacity !== 'number' || crops.length !== 1 || (tints && tints.length > 1))
    return undefined;
  const [{ from, cut }] = crops;
  const shift = [cut.x - from.x, cut.y - from.y];
  const half = centred ? [from.width / 2, from.height / 2] : [0, 0];
  if (whole && !centred && shift[0] === 0 && shift[1] === 0) return xy;
  const corners = new Int32Array(xy.length);
  for (let i = 0; i < xy.length; i++) {
    corners[i] = Math.abs(xy[i]) < FAR ? firstTexel(xy[i] - half[i & 1]) + shift[i & 1] : FAR;
  }
  return corners;
}

/** The first multiple of `size` that moves a span onto a surface of that size. */
const first = (start: number, length: number, size: number): number =>
  modulo(start + length - 1, size) - (start + length - 1);

/** How many copies `wrap` adds to a call's patches. */
export function wrappedCopies(style: Style, xy: ArrayLike<number>, target: Size): number {
  const along = (start: number, length: number, size: number): number =>
    Math.ceil((size - start - first(start, length, size)) / size);
  let count = 0;
  placeOnce(style, xy, target, ({ x, y, width, height }) => {
    count += Math.max(0, along(x, width, target.width) * along(y, height, target.height) - 1);
  });
  return count;
}

/** Cuts a patch that leaves most of its box empty, such as a slanted line, into a box for each row of tiles. */
function banding(target: Size, visit: Visit): Visit {
  return (box, mapping, index) => {
    if (!mapping || box.width * box.height < 4 * (areaOf(mapping) + TILE * TILE))
      return visit(box, mapping, index);
    const top = Math.max(box.y, 0);
    const bottom = Math.min(box.y + box.height, target.height);
    for (let y = top - (top % TILE); y < bottom; y += TILE) {
      const band = narrowed(mapping, intersect(box, { ...box, y, height: TILE }));
      if (!isEmpty(band)) visit(band, mapping, index);
    }
  };
}

/** In surface texels. */
const areaOf = ({ extent, span }: Mapping): number => (extent[0] * extent[1]) / (span[0] * span[1]);

/** Repeats each patch at every multiple of the surface's size at which it shows, in reading order. */
function wrapping({ width, height }: Size, visit: Visit): Visit {
  return (box, mapping, index) => {
    for (let dy = first(box.y, box.height, height); box.y + dy < height; dy += height) {
      for (let dx = first(box.x, box.width, width); box.x + dx < width; dx += width) {
        const moved = mapping && {
          ...mapping,
          anchorX: mapping.anchorX + dx,
          anchorY: mapping.anchorY + dy,
        };
        visit(translate(box, dx, dy), moved, index);
      }
    }
  };
}
