// Where a call's patches land: for each, the box that it covers before clipping, and any mapping.

import { modulo } from '../common/numbers.ts';
import { firstTexel, type Rect, type Size, translate } from '../common/rect.ts';
import { valueAt } from './columns.ts';
import { type Mapping, mapPatch } from './mapping.ts';
import type { Style } from './style.ts';

/** A patch without a mapping is copied texel for texel. `index` is its place in the call. */
export type Visit = (box: Rect, mapping: Mapping | undefined, index: number) => void;

/** Visits the patch at each x, y pair in order: once, or once for each wrapped copy. */
export function place(style: Style, xy: ArrayLike<number>, target: Size, visit: Visit): void {
  const { from, cut, wrap } = style;
  const emit = wrap ? wrapping(target, visit) : visit;
  for (let index = 0; index < xy.length / 2; index++) {
    // `%` is exact, where adding a size to a fraction is not.
    const x = wrap ? xy[2 * index] % target.width : xy[2 * index];
    const y = wrap ? xy[2 * index + 1] % target.height : xy[2 * index + 1];
    const scaleX = valueAt(style.scaleX, index);
    const scaleY = valueAt(style.scaleY, index);
    const rotation = valueAt(style.rotation, index);
    const betweenTexels = style.linearFilter && !(Number.isInteger(x) && Number.isInteger(y));
    if (scaleX === 1 && scaleY === 1 && rotation === 0 && !betweenTexels) {
      emit(translate(cut, firstTexel(x) - from.x, firstTexel(y) - from.y), undefined, index);
    } else {
      const mapping = mapPatch(x, y, from, cut, { scaleX, scaleY, rotation });
      if (mapping) emit(mapping.box, mapping, index);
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
  const { from, cut, scaleX, scaleY, rotation, opacity } = style;
  const whole = xy instanceof Int32Array;
  const mapped = scaleX !== 1 || scaleY !== 1 || rotation !== 0 || (style.linearFilter && !whole);
  if (mapped || style.wrap || typeof opacity !== 'number') return undefined;
  const shift = [cut.x - from.x, cut.y - from.y];
  if (whole && shift[0] === 0 && shift[1] === 0) return xy;
  const corners = new Int32Array(xy.length);
  for (let i = 0; i < xy.length; i++) {
    corners[i] = Math.abs(xy[i]) < FAR ? firstTexel(xy[i]) + shift[i & 1] : FAR;
  }
  return corners;
}

/** Repeats each patch at every multiple of the surface's size at which it shows, in reading order. */
function wrapping({ width, height }: Size, visit: Visit): Visit {
  const first = (start: number, length: number, size: number): number =>
    modulo(start + length - 1, size) - (start + length - 1);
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
