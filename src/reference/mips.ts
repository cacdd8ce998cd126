// The twin of mip.wgsl.

import { generate, getTexel, type Image, type Texel } from './image.ts';
import { arithmeticOf } from './values.ts';

/** How much of the parent's texels 2i, 2i + 1 and 2i + 2 texel i covers. */
function weightsAlong(size: number, i: number): number[] {
  const n = Math.floor(size / 2);
  if (size === 1) return [1];
  return size % 2 === 0 ? [1, 1] : [n - i, n, i + 1];
}

function nextLevel(parent: Image): Image {
  const { quotient, widen, narrow } = arithmeticOf(parent.format);
  const linearLight = parent.format.endsWith('srgb');
  const mean = (weights: number[], valueAt: (i: number) => Texel): Texel => {
    const values = weights.map((_, i) => valueAt(i));
    const total = weights.reduce((sum, weight) => sum + weight);
    return [0, 1, 2, 3].map((channel) =>
      quotient(
        weights.reduce((sum, weight, i) => sum + weight * values[i][channel], 0),
        total,
      ),
    );
  };
  const size = { width: Math.max(1, parent.width >> 1), height: Math.max(1, parent.height >> 1) };
  return generate({ ...parent, ...size }, (x, y) => {
    const row = (j: number): Texel =>
      mean(weightsAlong(parent.width, x), (i) =>
        widen(getTexel(parent, 2 * x + i, 2 * y + j), linearLight),
      );
    return narrow(mean(weightsAlong(parent.height, y), row), linearLight);
  });
}

/** The full mip chain, from the image itself down to one texel. */
export function mips(image: Image): Image[] {
  return image.width === 1 && image.height === 1 ? [image] : [image, ...mips(nextLevel(image))];
}
