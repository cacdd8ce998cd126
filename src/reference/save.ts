// Whole rectangles: fill, save and restore.

import type { Colour, FillOptions } from '../api/options.ts';
import type { Rect } from '../common/rect.ts';
import { apply } from './apply.ts';
import { clip, crop, generate, type Image } from './image.ts';

export interface Saved {
  readonly rect: Rect;
  readonly image: Image;
}

export function save(surface: Image, rect?: Rect): Saved {
  return { rect: clip(surface, rect), image: crop(surface, rect) };
}

export function restore(surface: Image, { rect, image }: Saved): void {
  apply(surface, image, { x: rect.x, y: rect.y });
}

export function fill(surface: Image, colour: Colour, rect?: Rect, options?: FillOptions): void {
  const { x, y, width, height } = clip(surface, rect);
  const texel = Array.from(colour);
  // A colour is blended before it is rounded to a half float.
  const format = surface.format === 'rgba16float' ? 'rgba32float' : surface.format;
  apply(
    surface,
    generate({ format, width, height }, () => texel),
    { ...options, x, y },
  );
}
