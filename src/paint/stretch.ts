// A mask or an image that is stretched over a surface of another size, by the nearest texels.

import type { FormatInfo } from '../common/formats.ts';
import { between, type Rect, type Size, whole } from '../common/rect.ts';
import { mapPatch } from '../plan/mapping.ts';
import { type Paint, paintOf, type SourceParts } from '../plan/paint.ts';
import { copyStyle } from '../plan/style.ts';

/** The texels that a rectangle meets, when its image is stretched to another size. */
export function stretched({ x, y, width, height }: Rect, from: Size, to: Size): Rect {
  const across = (it: number): number => (it * to.width) / from.width;
  const down = (it: number): number => (it * to.height) / from.height;
  const { floor, ceil } = Math;
  return between(floor(across(x)), floor(down(y)), ceil(across(x + width)), ceil(down(y + height)));
}

/** The paint of the part `cut` of an image. It has no mapping if the image shrinks too far to be drawn. */
export function stretchedPaint(
  texels: SourceParts,
  format: FormatInfo,
  cut: Rect,
  from: Size,
  to: Size,
): Paint {
  const [scaleX, scaleY] = [to.width / from.width, to.height / from.height];
  const transform = { scaleX, scaleY, rotation: 0, halvings: [0, 0], antialias: false } as const;
  const mapping = mapPatch(0, 0, whole(from), cut, transform);
  return paintOf(texels, { ...copyStyle(from), crops: [{ from: cut, cut }] }, format, mapping, 0);
}
