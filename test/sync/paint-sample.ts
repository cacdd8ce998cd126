// The strokes and filters that log-v2-paint.yjs holds. Neither is ever changed.

import { noise } from '../support/images.ts';

export const SAMPLE_START = noise(72, 40);
const PATH = [
  { x: 6.3, y: 7, pressure: 0.4 },
  { x: 66, y: 15.5 },
  { x: 30, y: 38, pressure: 0.7 },
];

/** `library` is texpatch/paint or the reference. The last two make its surfaces and its sources. */
export function paintSample(library, target, surfaceOf, sourceOf = surfaceOf) {
  const mask = surfaceOf(noise(60, 40, 2, 'r8unorm'));
  const rect = { x: 3, y: 2, width: 40, height: 30 };
  for (const options of [
    { color: [200, 30, 90, 220], blend: 'screen', opacity: 0.8, flow: 0.3, mask, space: 'linear' },
    {
      hardness: undefined,
      tip: sourceOf(noise(7, 5, 3)),
      followPath: true,
      symmetry: { mirror: 'x', count: 3, x: 30, y: 20 },
    },
    { mode: 'erase', wrap: true, size: 3 },
    { mode: 'clone', offset: { x: 9, y: -4 }, blend: 'cutout', threshold: 40 },
    { mode: 'clone', source: surfaceOf(noise(50, 30, 4)), channels: 'gb' },
    { mode: 'smudge' },
    { mode: 'blur', radius: 1.2 },
    { mode: 'raise', height: 30 },
    { mode: 'lower' },
    { mode: 'flatten', size: 4 },
    { mode: 'original', size: 2 },
  ]) {
    const stroke = new library.Stroke(target, {
      size: 10,
      hardness: 0.4,
      spacing: 0.8,
      ...options,
    });
    for (const point of PATH) stroke.to(point);
    stroke.end();
  }
  library.blur(target, { radius: 0.6, rect, wrap: true });
  library.sharpen(target, { radius: 1, amount: 0.4, mask });
  library.levels(target, { black: 5, white: 250, gamma: 1.1, outputBlack: 2, outputWhite: 253 });
  library.hueSaturation(target, { hue: 15, saturation: 0.1, lightness: -0.05 });
  library.invert(target, { channels: 'r', opacity: 0.9 });
  const heights = surfaceOf(noise(72, 40, 5, 'r8unorm'));
  library.normalsFromHeights(target, {
    heights,
    strength: 2,
    normalFormat: 'dx',
    rect: { ...rect, height: 3 },
  });
}
