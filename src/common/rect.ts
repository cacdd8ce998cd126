/** A rectangle of texels. The origin is the top left, and y points down. */
export interface Rect {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** The first texel whose centre lies at or past a coordinate. */
export const firstTexel = (coordinate: number): number =>
  // Never −0: one in a rectangle makes V8 keep all rectangles as doubles, and calls five times slower.
  Math.ceil(coordinate - 0.5) || 0;

export const whole = ({ width, height }: Size): Rect => ({ x: 0, y: 0, width, height });

export const isEmpty = (size: Size): boolean => size.width === 0 || size.height === 0;

export function between(left: number, top: number, right: number, bottom: number): Rect {
  return { x: left, y: top, width: Math.max(0, right - left), height: Math.max(0, bottom - top) };
}

export function intersect(a: Rect, b: Rect): Rect {
  return between(
    Math.max(a.x, b.x),
    Math.max(a.y, b.y),
    Math.min(a.x + a.width, b.x + b.width),
    Math.min(a.y + a.height, b.y + b.height),
  );
}

/** Whether two rectangles, neither of them empty, share a texel. */
export const overlap = (a: Rect, b: Rect): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export function translate(rect: Rect, x: number, y: number): Rect {
  return { x: rect.x + x, y: rect.y + y, width: rect.width, height: rect.height };
}

/** Cuts a rectangle into bands of whole rows, each within `maxBytes` if one row is. */
export function bands(rect: Rect, rowBytes: number, maxBytes: number): Rect[] {
  const rows = Math.max(1, Math.floor(maxBytes / rowBytes));
  return Array.from({ length: isEmpty(rect) ? 0 : Math.ceil(rect.height / rows) }, (_, band) =>
    intersect(rect, { ...rect, y: rect.y + band * rows, height: rows }),
  );
}

/** The rectangle round two others. */
export const union = (a: Rect, b: Rect): Rect =>
  between(
    Math.min(a.x, b.x),
    Math.min(a.y, b.y),
    Math.max(a.x + a.width, b.x + b.width),
    Math.max(a.y + a.height, b.y + b.height),
  );
