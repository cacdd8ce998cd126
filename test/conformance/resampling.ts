// What an artist expects of shrinking, antialiasing, fading, normals and mips. `check` also holds each result
// to the reference.

import { assert } from 'chai';
import * as reference from 'texpatch/reference';
import { assertTexels, image, noise, random, reds, solid } from '../support/images.ts';
import { refuses } from '../support/rig.ts';

const YELLOW = [255, 200, 0, 255];
const grey = (value) => [value, value, value, 255];
const blank = (width, height, format) => reference.createImage({ width, height, format });
const generate = (width, height, texelAt, format) =>
  image(
    width,
    Array.from({ length: width * height }, (_, i) => texelAt(i % width, Math.floor(i / width))),
    format,
  );
const texelOf = ({ width, data }, x, y) => [
  ...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1)),
];
const mirrored = (it) =>
  generate(it.width, it.height, (x, y) => texelOf(it, it.width - 1 - x, it.height - 1 - y));
const channel = ({ data }, which) => [...data].filter((_, i) => i % 4 === which);
const sum = (values) => values.reduce((total, it) => total + it, 0);

/** A round dab that fills its square, with smooth edges. */
const disc = (side) =>
  generate(side, side, (x, y) => {
    const inside = side / 2 - Math.hypot(x + 0.5 - side / 2, y + 0.5 - side / 2) + 0.5;
    return [255, 200, 0, Math.round(255 * Math.min(Math.max(inside, 0), 1))];
  });

async function drawn(rig, below, source, options) {
  const wall = rig.surface(below);
  wall.apply(rig.source(source), options);
  await wall.check();
  return { ...below, data: await wall.gpu.read() };
}

const resized = (rig, source, width, height, options) =>
  drawn(rig, blank(width, height, source.format), source, {
    scale: [width / source.width, height / source.height],
    filter: 'linear',
    ...options,
  });

/** Pairs of sizes, from and to. */
const SHRINKS = [
  [101, 10],
  [64, 21],
  [37, 36],
  [50, 33],
  [99, 2],
  [17, 1],
  [128, 48],
  [75, 7],
];

export const resampling = {
  async 'both white ends of a shrunk row weigh the same'({ rig }) {
    const row = generate(101, 1, (x) => grey(x % 100 === 0 ? 255 : 0));
    assert.deepEqual(reds((await resized(rig, row, 10, 1)).data), [25, 0, 0, 0, 0, 0, 0, 0, 0, 25]);
  },

  async 'shrinking a mirrored source gives the mirrored result'({ rig }) {
    for (const [from, to] of SHRINKS) {
      const source = noise(from, from + 3, from);
      const result = await resized(rig, source, to, to + 1);
      assertTexels((await resized(rig, mirrored(source), to, to + 1)).data, mirrored(result));
    }
  },

  async 'shrinking keeps the mean, and a flat image flat'({ rig }) {
    for (const [from, to] of SHRINKS) {
      // Thin lines are what a filter that skips texels gets wrong.
      const lines = generate(from, from, (x, y) => grey(x % 7 === 0 || y === from - 1 ? 255 : 0));
      const mean = (it) => sum(channel(it, 0)) / it.width / it.height;
      assert.closeTo(mean(await resized(rig, lines, to, to)), mean(lines), 1, `${from} to ${to}`);
      for (const space of ['stored', 'linear']) {
        const flat = await resized(rig, solid(from, from, [7, 130, 251, 3]), to, to, { space });
        assertTexels(flat.data, solid(to, to, [7, 130, 251, 3]));
      }
    }
  },

  async 'the filter works in the space that is asked for'({ rig }) {
    const stripes = generate(32, 32, (x) => grey(x % 2 ? 255 : 0));
    assertTexels((await resized(rig, stripes, 4, 4)).data, solid(4, 4, grey(128)));
    assertTexels(
      (await resized(rig, stripes, 4, 4, { space: 'linear' })).data,
      solid(4, 4, grey(188)),
    );
    const between = { x: -0.5, filter: 'linear', space: 'linear' };
    assertTexels((await drawn(rig, blank(4, 4), stripes, between)).data, solid(4, 4, grey(188)));
  },

  async 'the linear filter on 32-bit floats is within their tolerance of the unrounded one'({
    rig,
  }) {
    const source = noise(9, 9, 1, 'r32float');
    const [x, y, scale] = [-3.217, -2.731, 2.37];
    const result = await drawn(rig, blank(12, 12, 'r32float'), source, {
      x,
      y,
      scale,
      filter: 'linear',
    });
    const bilinear = (column, row) => {
      const [u, v] = [(column + 0.5 - x) / scale - 0.5, (row + 0.5 - y) / scale - 0.5];
      const tent = (distance) => Math.max(0, 1 - Math.abs(distance));
      return [
        sum([...source.data].map((it, i) => it * tent(u - (i % 9)) * tent(v - Math.floor(i / 9)))),
      ];
    };
    assertTexels(result.data, generate(12, 12, bilinear, 'r32float'), 1e-5);
  },

  async 'an antialiased square has partly covered texels in its own colour, whatever the blend'({
    rig,
  }) {
    for (const blend of ['replace', 'cutout', 'over', 'multiply']) {
      const options = { x: 4, y: 4, rotation: Math.PI / 9, antialias: true, blend };
      const result = await drawn(rig, blank(16, 16), solid(8, 8, YELLOW), options);
      const alphas = channel(result, 3);
      assert.closeTo(alphas.filter((it) => it > 0 && it < 255).length, 40, 4);
      assert.closeTo(sum(alphas), 64 * 255, 64);
      assert.sameMembers([...new Set(channel(result, 1))], [0, 200]);
    }
  },

  async 'an antialiased patch keeps its total alpha within 3%, at any place, size and angle'({
    rig,
  }) {
    const next = random(5);
    const shapes = [disc(64), disc(9), solid(1, 1, YELLOW), solid(33, 33, YELLOW), noise(5, 5)];
    const sizes = [
      [1, 1],
      [1.5, 1.5],
      [2.2, 2.2],
      [1, 20],
      [4.7, 3],
      [11.9, 11.9],
      [12, 13.3],
    ];
    for (const shape of shapes) {
      const wall = rig.surface(blank(24 * 4, 24 * sizes.length));
      const source = rig.source(shape);
      const cells = sizes.flatMap((size, row) =>
        [0, 0, Math.PI / 4, 6 * next()].map((rotation, column) => ({
          size,
          rotation,
          x: 24 * column,
          y: 24 * row,
        })),
      );
      for (const { size, rotation, x, y } of cells) {
        const scale = size.map((side) => side / shape.width);
        wall.apply(source, {
          x: x + 11.5 + next(),
          y: y + 11.5 + next(),
          origin: 'center',
          scale,
          rotation,
          antialias: true,
          blend: 'over',
        });
      }
      await wall.check();
      const meanAlpha = sum(channel(shape, 3)) / shape.width ** 2;
      for (const { size, rotation, x, y } of cells) {
        const total = sum(channel(reference.crop(wall.cpu, { x, y, width: 24, height: 24 }), 3));
        assert.closeTo(
          total / (size[0] * size[1] * meanAlpha),
          1,
          0.03,
          `${shape.width} to ${size} at ${rotation}`,
        );
      }
    }
  },

  async 'an antialiased edge fades to what is below on a format without alpha'({ rig }) {
    const white = solid(2, 1, [255], 'r8unorm');
    const result = await drawn(rig, solid(4, 1, [55], 'r8unorm'), white, {
      x: 0.75,
      antialias: true,
    });
    assert.deepEqual([...result.data], [105, 255, 205, 55]);
  },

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

  'the copies that wrap adds to one call are limited'({ rig, patcher }) {
    const [wall, dot] = [
      patcher.createSurface({ width: 64, height: 64 }),
      rig.source(noise(1, 1)).gpu,
    ];
    refuses(
      () => wall.applyMany(dot, new Int32Array(1000), { wrap: true, scale: 4096 }),
      'limit',
      /copies that wrap adds/,
    );
    wall.applyMany(dot, new Int32Array(2 ** 20 + 2), { wrap: true });
  },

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
