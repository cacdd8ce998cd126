import { MAX_FROM, MAX_PAGED_SIDE, MAX_PATCHES, MAX_TEXTURE_SIDE } from '../common/limits.ts';
import { firstTexel, intersect, isEmpty, type Rect, type Size, whole } from '../common/rect.ts';
import {
  checkLimit,
  column,
  type Fields,
  finite,
  integer,
  keys,
  kindOf,
  openFields,
  refuse,
} from './values.ts';

const RECT = keys('x', 'y', 'width', 'height');
const NOWHERE: Rect = { x: 0, y: 0, width: 0, height: 0 };

export const coordinate = (name: string, value: unknown = 0): number => finite(name, value);

function checkRect(name: string, value: unknown, corner: typeof finite): Rect {
  const { x = 0, y = 0, width, height } = openFields(name, value, RECT);
  return {
    x: firstTexel(corner(`${name}.x`, x)),
    y: firstTexel(corner(`${name}.y`, y)),
    width: integer(`${name}.width`, width, 0),
    height: integer(`${name}.height`, height, 0),
  };
}

/** The part of a rectangle that lies on a surface. Without one, all of the surface. */
export function checkArea(name: string, value: unknown, surface: Size): Rect {
  if (value === undefined) return whole(surface);
  const area = intersect(checkRect(name, value, finite), whole(surface));
  return isEmpty(area) ? NOWHERE : area;
}

/** A rectangle to read. It is not clipped, since the caller could not tell the length of a row. */
export function checkInside(name: string, value: unknown, level: Size): Rect {
  if (value === undefined) return whole(level);
  const rect = checkRect(name, value, integer);
  integer(`${name}.x`, rect.x, 0, level.width);
  integer(`${name}.y`, rect.y, 0, level.height);
  integer(`${name}.width`, rect.width, 0, level.width - rect.x);
  integer(`${name}.height`, rect.height, 0, level.height - rect.y);
  return rect;
}

function remedyPast(maxSide: number): string {
  if (maxSide === MAX_PAGED_SIDE) return 'Split the image among several surfaces.';
  const higher =
    maxSide < MAX_TEXTURE_SIDE ? ', or a device with a higher maxTextureDimension2D' : '';
  return `Use a PagedSurface${higher}.`;
}

/** A source may be empty, as the glyph of a space is, so its `minSide` is 0. */
export function checkSize(
  { width, height }: Fields<'width' | 'height'>,
  maxSide: number,
  minSide = 1,
): Size {
  const side = (name: string, value: unknown): number => {
    checkLimit(name, integer(name, value, minSide), maxSide, remedyPast(maxSide));
    return value as number;
  };
  return { width: side('width', width), height: side('height', height) };
}

export function checkFrom(name: string, value: unknown): Rect {
  const from = checkRect(name, value, integer);
  const reach = Math.max(Math.abs(from.x), Math.abs(from.y), from.width, from.height);
  checkLimit('The largest number in from', reach, MAX_FROM, 'Take less with from.');
  return from;
}

export function checkPositions(value: unknown): Int32Array | Float32Array {
  const kind = kindOf(value);
  const xy = value as Int32Array | Float32Array;
  if ((kind !== 'Int32Array' && kind !== 'Float32Array') || xy.length % 2 !== 0) {
    refuse('xy', value, 'an Int32Array or a Float32Array of x, y pairs');
  }
  checkLimit('The number of patches', xy.length / 2, MAX_PATCHES, 'Split the call.');
  if (kind === 'Float32Array' && !allFinite(xy as Float32Array))
    column('xy', xy, xy.length, finite);
  return xy;
}

/** No sum of 32-bit floats overflows a double, so the sum is finite just if they all are. */
function allFinite(values: Float32Array): boolean {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return Number.isFinite(sum);
}
