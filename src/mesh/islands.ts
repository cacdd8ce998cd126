// The texels that a mesh's triangles have.

import type { Size } from '../common/rect.ts';
import { TILE } from '../plan/tiles.ts';
import { findGutter } from './gutters.ts';
import type { Layout } from './layout.ts';

/** A byte for each texel: 255 in a triangle or within `padding` of one, and otherwise 0. */
export function islandsOf(layout: Layout, size: Size, padding: number): Uint8Array<ArrayBuffer> {
  const { width, height } = size;
  const texels = new Uint8Array(width * height);
  for (let y = 0; y < height; y += TILE) {
    for (let x = 0; x < width; x += TILE) {
      const tile = { x, y, width: Math.min(TILE, width - x), height: Math.min(TILE, height - y) };
      layout.cover(size, tile, texels, y * width + x, width);
      const block = findGutter(layout, size, padding, tile)?.block;
      for (let i = 0; block && i < TILE * TILE; i++)
        if (block[i]) texels[(y + Math.floor(i / TILE)) * width + x + (i % TILE)] = 255;
    }
  }
  return texels;
}
