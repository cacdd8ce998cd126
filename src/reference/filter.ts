// The linear filter of paint_brush.wgsl, and the halving that comes before it.

import { generate, getTexel, type Image, type Texel } from './image.ts';
import { arithmeticOf } from './values.ts';

/**
 * The four texels round `u, v`, which are in 256ths of a texel, clamped to the image. Colour is weighted
 * by alpha too, so that clear texels do not darken an edge; where all four are clear, it is kept.
 */
export function sampleLinear(image: Image, u: number, v: number): Texel {
  const { quotient } = arithmeticOf(image.format);
  const taps = (position: number, size: number): [index: number, weight: number][] => {
    const near = Math.floor((position - 128) / 256);
    const far = position - 128 - near * 256;
    return [
      [Math.min(Math.max(near, 0), size - 1), 256 - far],
      [Math.min(near + 1, size - 1), far],
    ];
  };
  const plain = [0, 0, 0, 0];
  const weighted = [0, 0, 0, 0];
  for (const [y, down] of taps(v, image.height)) {
    for (const [x, across] of taps(u, image.width)) {
      const texel = getTexel(image, x, y);
      for (let i = 0; i < 4; i++) {
        plain[i] += texel[i] * across * down;
        weighted[i] += texel[i] * across * down * texel[3];
      }
    }
  }
  return plain.map((sum, i) =>
    i < 3 && plain[3] > 0 ? quotient(weighted[i], plain[3]) : quotient(sum, 65536),
  );
}

/** How often `size` texels are halved, so that a step at this scale passes fewer than 1.5 of them. */
export function halvingsFor(scale: number, size: number): number {
  let count = 0;
  while (Math.abs(scale) * 1.5 * 2 ** count <= 1 && size > 2 ** count) count++;
  return count;
}

/** Halves both axes together, and then the one that needs more. An odd size is rounded up. */
export function halve(image: Image, across: number, down: number): Image {
  if (across <= 0 && down <= 0) return image;
  const [stepX, stepY] = [across > 0 ? 2 : 1, down > 0 ? 2 : 1];
  const size = { width: Math.ceil(image.width / stepX), height: Math.ceil(image.height / stepY) };
  const half = generate({ ...image, ...size }, (x, y) =>
    sampleLinear(image, (x + 0.5) * stepX * 256, (y + 0.5) * stepY * 256),
  );
  return halve(half, across - 1, down - 1);
}
