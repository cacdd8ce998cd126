// What `origin`, `opacity`, `normalFormat`, lists by patch and the options of `fill` do.

import { assert } from 'chai';
import * as reference from 'texpatch/reference';
import { assertTexels, noise, solid } from '../support/images.ts';
import { refuses } from '../support/rig.ts';
import { blank, drawn, YELLOW } from './drawing.ts';

export const options = {
  async "origin: 'center' places the centre, of one patch and of many"({ rig }) {
    const [decal, wall] = [rig.source(noise(6, 3)), rig.surface(noise(40, 40))];
    const expected = noise(40, 40);
    wall.apply(decal, { x: 20, y: 9, scale: [-3, 2], origin: 'center' });
    wall.applyMany(decal, Int32Array.of(5, 30), { origin: 'center' });
    reference.apply(expected, decal.cpu, { x: 11, y: 6, scale: [-3, 2] });
    reference.apply(expected, decal.cpu, { x: 2, y: 28.5 });
    await wall.check();
    assertTexels(wall.cpu.data, expected);
  },

  async 'opacity fades a cutout in premultiplied colour, and replace channel by channel'({ rig }) {
    const faded = async (texel, options) => [
      ...(await drawn(rig, blank(1, 1), solid(1, 1, texel), { opacity: 0.5, ...options })).data,
    ];
    assert.deepEqual(await faded(YELLOW, { blend: 'cutout' }), [255, 200, 0, 128]);
    assert.deepEqual(await faded(YELLOW, { blend: 'replace' }), [128, 100, 0, 128]);
    assert.deepEqual(
      await faded([255, 200, 0, 0], { blend: 'cutout', threshold: 0 }),
      [128, 100, 0, 0],
    );
  },

  async 'normals turn and flip with their patch'({ rig }) {
    const quarter = Math.PI / 2;
    for (const [options, normal] of [
      [{ rotation: quarter, normalFormat: 'gl' }, [128, 37, 218]],
      [{ rotation: quarter, normalFormat: 'dx' }, [127, 218, 218]],
      [{ scale: [-1, 1], normalFormat: 'gl' }, [37, 128, 218]],
      [{ scale: [-1, 1], rotation: quarter, normalFormat: 'gl' }, [128, 218, 218]],
      [{ rotation: quarter }, [218, 128, 218]],
    ]) {
      const result = await drawn(rig, blank(2, 2), solid(2, 2, [218, 128, 218, 255]), options);
      assertTexels(result.data, solid(2, 2, [...normal, 255]));
    }
    const heights = rig.surface(blank(2, 2, 'r8unorm')).gpu;
    refuses(
      () => heights.apply(heights, { normalFormat: 'gl' }),
      'invalid-argument',
      /cannot hold normals/,
    );
  },

  async 'one call draws a line of glyphs, each with its own rectangle and tint'({ rig }) {
    const font = rig.source(noise(32, 8));
    const from = [0, 8, 16, 40].map((x, i) => ({ x, y: 0, width: i === 2 ? 0 : 8, height: 8 }));
    const tint = [YELLOW, [1, 2, 3, 4], YELLOW, YELLOW];
    const expected = noise(40, 8, 2);
    for (const i of [0, 1])
      reference.apply(expected, font.cpu, {
        x: 7 * i,
        from: from[i],
        tint: tint[i],
        blend: 'over',
      });
    const flat = {
      from: Int32Array.from(from.flatMap(Object.values)),
      tint: Uint8Array.from(tint.flat()),
    };
    for (const options of [{ from, tint }, flat]) {
      const wall = rig.surface(noise(40, 8, 2));
      wall.applyMany(font, Int32Array.of(0, 0, 7, 0, 14, 0, 21, 0), { ...options, blend: 'over' });
      // An empty line has empty lists.
      wall.applyMany(font, new Int32Array(0), { from: [], tint: [], wrap: true });
      await wall.check();
      assertTexels(wall.cpu.data, expected);
      refuses(
        () => wall.gpu.applyMany(font.gpu, Int32Array.of(0, 0, 1, 1), options),
        'invalid-argument',
        /from/,
      );
    }
  },

  async 'a fill blends as a patch of its colour does'({ rig }) {
    const [colour, rect] = [[9, 200, 77, 100], { x: 3, y: 2, width: 70, height: 5 }];
    for (const options of [
      { blend: 'over' },
      { blend: 'cutout' },
      { opacity: 0.3, channels: 'ga' },
      { blend: 'multiply', space: 'linear' },
    ]) {
      const wall = rig.surface(noise(80, 9));
      wall.fill(colour, rect, options);
      await wall.check();
      assertTexels(
        wall.cpu.data,
        await drawn(rig, noise(80, 9), solid(70, 5, colour), { x: 3, y: 2, ...options }),
      );
      refuses(() => wall.gpu.fill(colour, rect, { scale: 2 }), 'invalid-argument', /scale/);
    }
  },
};
