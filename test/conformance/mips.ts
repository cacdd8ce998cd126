// The mip filters, and chains that stop early.

import { assert } from 'chai';
import * as reference from 'texpatch/reference';
import { assertTexels, image, noise } from '../support/images.ts';
import { blank, generate, grey, YELLOW } from './drawing.ts';

export const mips = {
  async "the mip filter 'alpha' keeps the colour beside clear texels"({ rig }) {
    const texels = image(2, [YELLOW, [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]);
    for (const [filter, expected] of [
      ['box', [64, 50, 0, 64]],
      ['alpha', [255, 200, 0, 64]],
    ]) {
      assert.deepEqual(
        [...(await rig.surface(texels, { mips: { filter } }).gpu.read({ level: 1 }))],
        expected,
      );
    }
    const opaque = generate(16, 16, (x, y) => grey((x * 37 + y * 101) % 256));
    assert.deepEqual(reference.mips(opaque, { filter: 'alpha' }), reference.mips(opaque));
  },

  async "the mip filter 'normal' gives vectors of length 1"({ rig }) {
    const ridge = generate(2, 2, (x) => [x ? 37 : 218, 128, 218, 255]);
    const wall = rig.surface(ridge, { mips: { filter: 'normal' } });
    assert.deepEqual([...(await wall.gpu.read({ level: 1 }))], [128, 128, 255, 255]);
    const [, { data }] = reference.mips(noise(16, 16), { filter: 'normal' });
    for (let i = 0; i < data.length; i += 4) {
      assert.closeTo(Math.hypot(...[0, 1, 2].map((it) => data[i + it] / 127.5 - 1)), 1, 0.02);
    }
  },

  async "the mip filter 'normal' leaves zeros where nothing was painted"({ rig }) {
    for (const make of ['surface', 'paged']) {
      const wall = rig[make](
        { ...blank(200, 70), ...(make === 'paged' && { data: undefined }) },
        { mips: { filter: 'normal' } },
      );
      wall.fill([128, 128, 255, 255], { x: 4, y: 4, width: 8, height: 8 });
      await wall.check();
      const rect = { x: 0, y: 0, width: 2, height: 2 };
      assertTexels(await wall.gpu.read({ level: 1, rect }), blank(2, 2));
    }
  },

  async 'mip filters and level counts hold at any size, in pages too'({ rig }) {
    for (const filter of ['alpha', 'normal']) {
      for (const [width, height, format] of [
        [32, 48],
        [77, 130, 'rgba8unorm-srgb'],
        [21, 16, 'rgba32float'],
      ]) {
        for (const make of ['surface', 'paged']) {
          const wall = rig[make](noise(width, height, 1, format), { mips: { filter, levels: 5 } });
          assert.strictEqual(wall.gpu.mipLevelCount, 5);
          await wall.check(format === 'rgba32float' ? 1e-3 : 0);
        }
      }
    }
  },
};
