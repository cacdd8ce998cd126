// Works out which textures cover which pixels of the canvas. It makes no GPU call.

import { type Rect, Surface } from 'texpatch';
import type { Output } from 'texpatch/layers';
import { clamp, clip, type Point, type Size, whole } from '../common/geometry.ts';

/** A rectangle of the canvas that shows part of one level of one texture. */
export interface Pane {
  /** None where a paged surface is zeros. */
  readonly texture: GPUTexture | undefined;
  readonly level: number;
  readonly pixels: Rect;
  /** The texture's coordinates at the corner of `pixels`, and their change from pixel to pixel. */
  readonly first: Point;
  readonly step: Point;
}

/** The canvas, and where the surface lies on it, in device pixels. */
export interface Layout {
  readonly canvas: Size;
  readonly corner: Point;
  readonly zoom: number;
  readonly tiled: boolean;
}

const AROUND = [-1, 0, 1];

function panesOfCopy(surface: Output, { canvas, corner, zoom }: Layout): Pane[] {
  // Rounding towards the larger level keeps the view sharp.
  const level = clamp(Math.floor(Math.log2(1 / zoom) + 0.25), 0, surface.mipLevelCount - 1);
  const size = {
    width: Math.max(surface.width >> level, 1),
    height: Math.max(surface.height >> level, 1),
  };
  const step = { x: size.width / surface.width / zoom, y: size.height / surface.height / zoom };

  const pane = (rect: Rect, texture: GPUTexture | undefined, ofTexture: number): Pane[] => {
    const edge = (axis: keyof Point, texel: number): number =>
      Math.round(corner[axis] + texel / step[axis]);
    const [x, y] = [edge('x', rect.x), edge('y', rect.y)];
    const [right, bottom] = [edge('x', rect.x + rect.width), edge('y', rect.y + rect.height)];
    const pixels = clip({ x, y, width: right - x, height: bottom - y }, canvas);
    if (!pixels) return [];
    const start = (axis: keyof Point): number =>
      (pixels[axis] - corner[axis]) * step[axis] - rect[axis];
    return [{ texture, level: ofTexture, pixels, first: { x: start('x'), y: start('y') }, step }];
  };

  if (surface instanceof Surface) return pane(whole(size), surface.texture, level);
  const visible = {
    x: Math.floor(-corner.x * step.x),
    y: Math.floor(-corner.y * step.y),
    width: Math.ceil(canvas.width * step.x) + 1,
    height: Math.ceil(canvas.height * step.y) + 1,
  };
  const pages = surface.pages({ rect: visible, level });
  return [
    ...pane(whole(size), undefined, 0),
    ...pages.flatMap(({ rect, texture }) => pane(rect, texture, 0)),
  ];
}

/** In drawing order. A tiled view has eight more copies around the first. */
export function panesOf(surface: Output, layout: Layout): Pane[] {
  const { corner, zoom, tiled } = layout;
  const shifts = tiled ? AROUND : [0];
  return shifts.flatMap((down) =>
    shifts.flatMap((across) => {
      const x = corner.x + across * surface.width * zoom;
      const y = corner.y + down * surface.height * zoom;
      return panesOfCopy(surface, { ...layout, corner: { x, y } });
    }),
  );
}
