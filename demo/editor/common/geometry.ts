import type { Rect } from 'texpatch';

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

/** The remainder that is never negative. */
export const modulo = (value: number, size: number): number => ((value % size) + size) % size;

export const whole = ({ width, height }: Size): Rect => ({ x: 0, y: 0, width, height });

/** The part of a rectangle that lies on an image, if any does. */
export function clip(rect: Rect, size: Size): Rect | undefined {
  const [x, y] = [Math.max(rect.x, 0), Math.max(rect.y, 0)];
  const width = Math.min(rect.x + rect.width, size.width) - x;
  const height = Math.min(rect.y + rect.height, size.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** The parts of an image that a rectangle covers: one at most, or up to four if it wraps around. */
export function piecesOf(rect: Rect, size: Size, wrap: boolean): Rect[] {
  if (!wrap) return [clip(rect, size) ?? []].flat();
  const [x, y] = [modulo(rect.x, size.width), modulo(rect.y, size.height)];
  const [width, height] = [Math.min(rect.width, size.width), Math.min(rect.height, size.height)];
  return [y, y - size.height].flatMap((top) =>
    [x, x - size.width].flatMap((left) => clip({ x: left, y: top, width, height }, size) ?? []),
  );
}

/** The texel of an image under a point, if there is one. */
export function texelUnder({ x, y }: Point, size: Size, wrap: boolean): Rect | undefined {
  return piecesOf({ x: Math.floor(x), y: Math.floor(y), width: 1, height: 1 }, size, wrap)[0];
}

/** The texels under two points, and all that lie between them. */
export function spanning(a: Point, b: Point): Rect {
  const [x, y] = [Math.floor(Math.min(a.x, b.x)), Math.floor(Math.min(a.y, b.y))];
  const [right, bottom] = [Math.floor(Math.max(a.x, b.x)), Math.floor(Math.max(a.y, b.y))];
  return { x, y, width: right - x + 1, height: bottom - y + 1 };
}

/** The centres of the texels on a line, after that under `from` and up to that under `to`. */
export function texelsTo(to: Point, from?: Point): Point[] {
  const apart = (axis: keyof Point): number =>
    Math.floor(to[axis]) - Math.floor((from ?? to)[axis]);
  const steps = from ? Math.max(Math.abs(apart('x')), Math.abs(apart('y'))) : 1;
  const back = (axis: keyof Point, i: number): number =>
    Math.floor(to[axis]) - Math.round((apart(axis) * (steps - 1 - i)) / steps) + 0.5;
  return Array.from({ length: steps }, (_, i) => ({ x: back('x', i), y: back('y', i) }));
}
