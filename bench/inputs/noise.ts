// Seeded inputs: every run, on every machine, gets the same bytes.

import type { Rect } from 'texpatch';
import { createImage, type Image } from 'texpatch/reference';

/** Marsaglia's xorshift, as 32-bit words. The seed must not be 0. */
function words(seed: number): () => number {
  let state = Math.imul(seed, 0x9e3779b1);
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state >>> 0;
  };
}

/** Numbers from 0 up to 1. */
export function random(seed: number): () => number {
  const next = words(seed);
  return () => next() / 2 ** 32;
}

/**
 * A square of random bytes, alpha included, so that no blend takes a shortcut and no texture
 * compresses.
 */
export function noise(side: number, seed: number): Image {
  const image = createImage({ width: side, height: side });
  const texels = new Uint32Array(image.data.buffer);
  const next = words(seed);
  for (let i = 0; i < texels.length; i++) texels[i] = next();
  return image;
}

let tile: Image | undefined;

/** Every surface starts as this tile, repeated. Its side is prime, so it lines up with nothing. */
export function backdropTile(): Image {
  tile ??= noise(509, 1);
  return tile;
}

/** A rectangle of a surface as it starts. */
export function backdrop({ x, y, width, height }: Rect): Image {
  const { width: side, data } = backdropTile();
  const image = createImage({ width, height });
  const [from, to] = [new Uint32Array(data.buffer), new Uint32Array(image.data.buffer)];
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      to[row * width + column] = from[((y + row) % side) * side + ((x + column) % side)];
    }
  }
  return image;
}

/** Where the copies of the tile lie on a surface. */
export function backdropRects(width: number, height: number): Rect[] {
  const side = backdropTile().width;
  const rects: Rect[] = [];
  for (let y = 0; y < height; y += side) {
    for (let x = 0; x < width; x += side) {
      rects.push({ x, y, width: Math.min(side, width - x), height: Math.min(side, height - y) });
    }
  }
  return rects;
}
