// Filters against their twins. test/paint checks that the twins' results are the right ones.

import { noise } from '../support/images.ts';
import { filter } from '../support/painting.ts';

const RECT = { x: 9, y: -3, width: 58, height: 40 };

export const filters = {
  async 'each filter on bytes, across pages, in a rectangle and a mask'({ rig }) {
    const mask = rig.source(noise(60, 66, 2, 'r8unorm'));
    const heights = rig.source(noise(70, 67, 3, 'r32float'));
    for (const [name, options] of [
      ['blur', { radius: 0.7 }],
      ['blur', { radius: 2, wrap: true, rect: RECT, space: 'linear' }],
      ['blur', { radius: 9, mask, opacity: 0.8 }],
      ['sharpen', { radius: 1.2, amount: 1.7, rect: RECT }],
      ['levels', { black: 20, white: 200, gamma: 1.6, outputWhite: 240, channels: 'ga' }],
      ['invert', { mask }],
      ['hueSaturation', { hue: -77, saturation: 0.4, lightness: 0.1 }],
      ['hueSaturation', { hue: 359.99, saturation: -0.6, lightness: -0.3 }],
      ['normalsFromHeights', { strength: 3, wrap: true }],
      ['normalsFromHeights', { heights, strength: 200, normalFormat: 'dx' }],
    ]) {
      const wall = rig.paged(noise(70, 67));
      filter(name, wall, options);
      await wall.check();
    }
  },

  async 'each filter on floats, and a blur that wraps many times'({ rig }) {
    for (const [name, options] of [
      ['blur', { radius: 5, wrap: true }],
      ['sharpen', { amount: 0.5 }],
      ['levels', { black: 0.1, white: 0.7, gamma: 0.8 }],
      ['hueSaturation', { hue: 100, saturation: 0.2, lightness: -0.2 }],
      ['normalsFromHeights', {}],
    ]) {
      const wall = rig.surface(noise(7, 20, 1, 'rgba32float'));
      filter(name, wall, options);
      await wall.check(1e-4);
    }
  },
};
