// Floats outside 0 to 1: highlights, infinities and NaNs.

import { assert } from 'chai';
import { assertTexels, solid } from '../support/images.ts';
import { generate, resized } from './drawing.ts';

export const floats = {
  async 'no blend turns bright floats negative, and highlights survive'({ rig }) {
    const values = [0, 0.2, 0.5, 0.9, 1, 1.5, 2, 4, 100];
    const below = generate(9, 9, (x) => [values[x]], 'r32float');
    const paint = generate(9, 9, (_, y) => [values[y]], 'r32float');
    const lightening = [
      'screen',
      'color-dodge',
      'color-burn',
      'soft-light',
      'overlay',
      'hard-light',
    ];
    for (const blend of [...lightening, 'exclusion', 'difference']) {
      for (const space of ['stored', 'linear']) {
        const wall = rig.surface(below);
        wall.apply(rig.source(paint), { blend, space });
        await wall.check(1e-3);
        const data = await wall.gpu.read();
        assert.isAtLeast(Math.min(...data), 0, blend);
        if (lightening.includes(blend)) assert.isAtLeast(data[7 * 9 + 7], 3.999, blend);
      }
    }
  },

  async 'an infinity or a NaN neither spreads nor survives opaque paint'({ rig, patcher }) {
    const [format, flat, paint] = ['rgba32float', [0.25, 0.25, 0.25, 1], [0.5, 0.5, 0.5, 1]];
    for (const bad of [Infinity, -Infinity, NaN]) {
      const spotted = generate(
        16,
        16,
        (x, y) => (x === 5 && y === 6 ? [bad, bad, 0.25, 1] : flat),
        format,
      );
      for (const options of [
        { blend: 'over' },
        { blend: 'over', space: 'linear' },
        { blend: 'screen' },
        { blend: 'add' },
      ]) {
        const wall = patcher.createSurface(spotted);
        wall.apply(rig.source(solid(16, 16, paint, format)).gpu, options);
        assertTexels(
          await wall.read({ rect: { x: 5, y: 6, width: 1, height: 1 } }),
          solid(1, 1, paint, format),
          1e-5,
        );
      }
      for (const side of [3, 11, 32]) {
        assertTexels(
          (await resized(rig, spotted, side, side)).data,
          solid(side, side, flat, format),
          1e-5,
        );
      }
      const mipped = patcher.createSurface({ ...spotted, mips: true });
      assertTexels(await mipped.read({ level: 1 }), solid(8, 8, flat, format), 1e-5);
    }
  },
};
