// The part of a material that tools may change.

import { signal } from '@preact/signals';
import type { Editable, Rect } from 'texpatch';
import { PagedSurface } from 'texpatch/paged';
import { clip, type Size } from '../common/geometry.ts';
import type { Material } from '../document/material.ts';

/** A larger mask is paged, so that it takes memory only under the selection. */
const MAX_WHOLE_SIDE = 4096;
/** The most texels a side of a lasso or an island that a canvas can fill. */
const MAX_DRAWN_SIDE = 8192;
/** An island's selection takes in so many texels round it, where the padding lies. */
const ISLAND_MARGIN = 4;

/** A shape on the maps, which run from 0 to 1. */
export interface Region {
  readonly kind: 'rectangle' | 'lasso' | 'island';
  /** In SVG's syntax. */
  readonly path: string;
  readonly bounds: Rect;
}

function texelsUnder({ bounds, kind }: Region, size: Size): Rect | undefined {
  const margin = { rectangle: 0, lasso: 1, island: ISLAND_MARGIN + 1 }[kind];
  const [x, y] = [
    Math.round(bounds.x * size.width) - margin,
    Math.round(bounds.y * size.height) - margin,
  ];
  const width = Math.round((bounds.x + bounds.width) * size.width) + margin - x;
  const height = Math.round((bounds.y + bounds.height) * size.height) + margin - y;
  return clip({ x, y, width, height }, size);
}

function coverageOf({ kind, path }: Region, size: Size, { x, y, width, height }: Rect): Uint8Array {
  if (Math.max(width, height) > MAX_DRAWN_SIDE)
    throw new Error(
      `A lasso or an island can span ${MAX_DRAWN_SIDE} texels at most. Select less, or a rectangle.`,
    );
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('The browser has no canvas to draw the selection on.');
  const outline = new Path2D();
  outline.addPath(new Path2D(path), { a: size.width, d: size.height, e: -x, f: -y });
  context.fill(outline);
  if (kind === 'island')
    Object.assign(context, { lineWidth: 2 * ISLAND_MARGIN, lineJoin: 'round' }).stroke(outline);
  const { data } = context.getImageData(0, 0, width, height);
  return new Uint8Array(width * height).map((_, i) => data[4 * i + 3]);
}

export class Selection {
  readonly material: Material;
  readonly regions: readonly Region[];
  /** By size. */
  readonly #masks = new Map<string, Editable>();

  constructor(material: Material, regions: readonly Region[]) {
    this.material = material;
    this.regions = regions;
  }

  /** The texels that hold all of it, on a map of this size. */
  boundsOn(size: Size): Rect {
    const rects = this.regions.flatMap((region) => texelsUnder(region, size) ?? []);
    const [x, y] = [Math.min(...rects.map((it) => it.x)), Math.min(...rects.map((it) => it.y))];
    const width = Math.max(...rects.map((it) => it.x + it.width)) - x;
    const height = Math.max(...rects.map((it) => it.y + it.height)) - y;
    return rects.length > 0 ? { x, y, width, height } : { x: 0, y: 0, width: 0, height: 0 };
  }

  maskFor({ width, height }: Size): Editable {
    const key = `${width} ${height}`;
    const mask = this.#masks.get(key) ?? this.#draw({ width, height });
    this.#masks.set(key, mask);
    return mask;
  }

  destroy(): void {
    for (const mask of this.#masks.values()) mask.destroy();
  }

  #draw(size: Size): Editable {
    const { patcher } = this.material.stack;
    const options = { ...size, format: 'r8unorm', label: 'selection' } as const;
    const paged = Math.max(size.width, size.height) > MAX_WHOLE_SIDE;
    const mask = paged ? new PagedSurface(patcher, options) : patcher.createSurface(options);
    for (const region of this.regions) {
      const rect = texelsUnder(region, size);
      if (!rect) continue;
      const { x, y, width, height } = rect;
      if (region.kind === 'rectangle') mask.fill([255], rect);
      else
        mask.write(
          { width, height, data: coverageOf(region, size, rect) },
          { x, y, blend: 'lighten' },
        );
    }
    return mask;
  }
}

export const selection = signal<Selection | undefined>(undefined);

export function select(next: Selection | undefined): void {
  const old = selection.peek();
  selection.value = next;
  old?.destroy();
}
