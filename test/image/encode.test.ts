import { History } from 'texpatch';
import { encodePng, loadImage } from 'texpatch/image';
import { PagedSurface } from 'texpatch/paged';
import * as reference from 'texpatch/reference';
import { afterAll, describe, expect, test } from 'vitest';
import { gpu } from '../support/dawn.ts';
import { requestDevice } from '../support/device.ts';
import { assertTexels, image, noise, solid } from '../support/images.ts';
import { openBench, Rig, rejects } from '../support/rig.ts';
import { assertImage, readBlob } from './oracle.ts';
import { GREY, GREY_ALPHA, noisePng, RGB, RGBA, TYPES, writePng } from './png.ts';

const { device, run } = await openBench(gpu);
afterAll(() => device.destroy());

const assertExport = async (exporting, expected) => {
  const png = await readBlob(await exporting);
  expect([png.width, png.height]).toEqual([expected.width, expected.height]);
  assertTexels(png.data, expected);
  return png;
};

/** A surface that is read in eight bands. With three components, it is read twice. */
function banded(rig, components = 4) {
  rig.tuning.bandBytes = 256 * 8;
  return rig.surface(noise(63, 64), { components });
}

test.each(TYPES)('%s goes through load, GPU and export unchanged', (_, type) =>
  run(async ({ patcher }) => {
    const { file, image } = noisePng({ ...type, width: 37, height: 19 });
    const blob = await encodePng(patcher.createSurface(await loadImage(file)));
    expect(blob.type).toBe('image/png');
    await assertExport(blob, image);
    assertImage(await loadImage(blob), image);
  }),
);

test('colour under no alpha survives load, apply, undo and export', () =>
  run(async ({ patcher }) => {
    const faint = image(2, [
      [255, 0, 0, 0],
      [200, 100, 50, 1],
    ]);
    const loaded = await loadImage(writePng({ width: 2, height: 1, samples: faint.data }));
    const wall = patcher.createSurface({ width: 2, height: 1 });
    const history = new History(wall);
    wall.apply(patcher.createSource(loaded));
    history.commit();
    wall.fill([9, 9, 9, 255]);
    history.undo();
    await assertExport(encodePng(wall), faint);
  }));

test('data keeps all four channels through export and load', () =>
  run(async ({ rig, patcher }) => {
    for (const components of [3, 4]) {
      const splat = rig.surface({ ...noise(9, 7), alpha: 'data' }, { components });
      splat.fill([255, 9, 0, 0], { x: 0, y: 0, width: 4, height: 7 });
      const blob = await encodePng(splat.gpu);
      await assertExport(blob, splat.cpu);
      const loaded = patcher.createSurface(await loadImage(blob), { alpha: 'data' });
      assertTexels(await loaded.read(), splat.cpu);
    }
  }));

test.each([undefined, 'r32float'])('a height map keeps every 16-bit value (format %s)', (format) =>
  run(async ({ patcher }) => {
    const samples = new Uint16Array(65536).map((_, i) => i);
    const file = writePng({ width: 256, height: 256, type: GREY, depth: 16, samples });
    const png = await readBlob(
      await encodePng(patcher.createSurface(await loadImage(file, { format }))),
    );
    expect(png).toMatchObject({ colorType: GREY, depth: 16 });
    const heights = Uint16Array.from(samples, (i) => Math.round(png.data[i * 4] * 65535));
    expect([0, 1, 32769, 65535].map((i) => heights[i])).toEqual([0, 1, 32769, 65535]);
    assertTexels(heights, { width: 256, height: 256, data: samples });
  }),
);

test.each([
  ['rgba8unorm-srgb', [1, 2, 128, 4], {}, RGBA, [1, 2, 128, 4]],
  ['bgra8unorm', [1, 2, 3, 4], {}, RGBA, [3, 2, 1, 4]],
  ['r8unorm', [7], {}, GREY, [7, 7, 7, 255]],
  ['rg8unorm', [7, 8], {}, GREY_ALPHA, [7, 7, 7, 8]],
  ['rgba8unorm', [0, 1, 128, 255], { bitDepth: 16 }, RGBA, [0, 257, 32896, 65535]],
  ['rgba16float', [-1, 0.25, 0.5, 9], {}, RGBA, [0, 16384, 32768, 65535]],
  ['rgba32float', [-1, 0.25, 0.5, 9], { bitDepth: 8 }, RGBA, [0, 64, 128, 255]],
])('%s %j with %j is colour type %i', (format, texel, options, colorType, samples) =>
  run(async ({ patcher }) => {
    const png = await readBlob(
      await encodePng(patcher.createSurface(image(1, [texel], format)), options),
    );
    expect(png.colorType).toBe(colorType);
    expect(
      [...png.data].map((value) => Math.round(value * (png.depth === 16 ? 65535 : 1))),
    ).toEqual(samples);
  }),
);

test.each([
  [1, [7, 7, 7, 255], GREY],
  [1, [7, 7, 7, 254], GREY_ALPHA],
  [1, [7, 7, 8, 255], RGB],
  [2, [7, 7, 7, 255], GREY_ALPHA],
  [2, [8, 7, 7, 255], RGBA],
  [3, [7, 7, 7, 255], RGB],
  [3, [7, 7, 7, 0], RGBA],
  [4, [7, 7, 7, 255], RGBA],
])('%i components whose last texel is %j lose nothing', (components, texel, colorType) =>
  run(async ({ rig }) => {
    rig.tuning.bandBytes = 512;
    const wall = rig.surface(solid(9, 9, [5, 5, 5, 255]), { components });
    wall.fill(texel, { x: 8, y: 8, width: 1, height: 1 });
    expect(await assertExport(encodePng(wall.gpu), wall.cpu)).toMatchObject({ colorType });
  }),
);

test('a file of several chunks holds rows that suit each filter', () =>
  run(async ({ patcher }) => {
    const mixed = noise(700, 900);
    const ramps = [(x) => x * 3, (x, y) => x * x + y, (x, y) => (x * y) >> 2, () => 0];
    for (let i = 0; i < 700 * 400 * 4; i++) {
      const [x, y] = [(i >> 2) % 700, Math.floor(i / 2800)];
      mixed.data[i] = ramps[(y % 8) >> 1](x, y) + (y % 8 < 2 ? y * y : 0);
    }
    const blob = await encodePng(patcher.createSurface(mixed));
    await assertExport(blob, mixed);
    expect(blob.size).toBeGreaterThan(2 ** 20);
    expect(blob.size).toBeLessThan(mixed.data.length * 0.7);
  }));

test('a rectangle of a mip level is exported, and no preview', () =>
  run(async ({ rig }) => {
    const wall = rig.surface(noise(65, 33), { mips: true });
    wall.gpu.preview(rig.source(noise(20, 20, 2)).gpu);
    const rect = { x: 3, y: 1, width: 9, height: 7 };
    const expected = reference.crop(reference.mips(wall.cpu)[1], rect);
    await assertExport(encodePng(wall.gpu, { rect, level: 1 }), expected);
  }));

describe('a paged surface', () => {
  test('is exported across its pages, with zeros where it has none', () =>
    run(async ({ rig }) => {
      rig.tuning.bandBytes = 2 ** 15;
      const wall = rig.paged({ width: 300, height: 200 });
      wall.apply(rig.source(noise(70, 50)), { x: 100, y: 40 });
      await assertExport(encodePng(wall.gpu), wall.cpu);
    }));

  test('takes and gives back a file wider than any texture', () =>
    run(async ({ patcher }) => {
      const { file, image } = noisePng({ width: 20000, height: 3, type: RGB, depth: 16 });
      const wall = new PagedSurface(patcher, await loadImage(file));
      assertImage(await loadImage(await encodePng(wall)), image);
    }));

  test('of 65536² gives its far corner', () =>
    run(async ({ patcher }) => {
      const [wall, decal] = [
        new PagedSurface(patcher, { width: 65536, height: 65536 }),
        noise(9, 9),
      ];
      const rect = { x: 65527, y: 65527, width: 9, height: 9 };
      wall.apply(patcher.createSource(decal), { x: rect.x, y: rect.y });
      await assertExport(encodePng(wall, { rect }), decal);
    }));
});

describe.each([4, 3])('a long export of %i components', (components) => {
  test('reports each band, and holds only a few on the GPU', () =>
    run(async ({ rig, meter }) => {
      const wall = banded(rig, components);
      const steps = [];
      const buffers = () => [...meter.live.keys()].filter(({ usage, size }) => size && usage & 1);
      const onProgress = (done) => {
        steps.push(done * 8);
        expect(buffers().length).toBeLessThanOrEqual(4);
      };
      await assertExport(encodePng(wall.gpu, { onProgress }), wall.cpu);
      expect(steps).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    }));

  test('shows the surface as it was at the call, though it is edited and destroyed', () =>
    run(async ({ rig }) => {
      const { gpu: wall, cpu } = banded(rig, components);
      const onProgress = (done) => done === 0.25 && wall.destroy();
      const exporting = encodePng(wall, { onProgress });
      wall.fill([1, 2, 3, 4], { x: 0, y: 40, width: 9, height: 9 });
      await assertExport(exporting, cpu);
    }));

  test("stops once aborted, with the signal's reason, and can be done again", () =>
    run(async ({ rig }) => {
      const wall = banded(rig, components);
      const [controller, reason, steps] = [new AbortController(), new Error('Cancelled'), []];
      const { signal } = controller;
      const onProgress = (done) => steps.push(done) && controller.abort(reason);
      await expect(encodePng(wall.gpu, { signal, onProgress })).rejects.toBe(reason);
      await expect(encodePng(wall.gpu, { signal, onProgress })).rejects.toBe(reason);
      expect(steps).toEqual([1 / 8]);
      await assertExport(encodePng(wall.gpu), wall.cpu);
    }));

  test('rejects with what onProgress throws', () =>
    run(async ({ rig }) => {
      const onProgress = () => JSON.parse('{');
      await expect(encodePng(banded(rig, components).gpu, { onProgress })).rejects.toThrow(
        SyntaxError,
      );
    }));

  test('rejects when the patcher is destroyed', () =>
    run(({ rig, patcher }) => {
      const onProgress = () => patcher.destroy();
      return rejects(encodePng(banded(rig, components).gpu, { onProgress }), 'destroyed');
    }));

  test.each([0, 1, 7])('rejects when the device is lost after %i bands', async (count) => {
    const doomed = await requestDevice(gpu);
    const wall = banded(new Rig(gpu, doomed), components).gpu;
    const onProgress = (done) => done === count / 8 && doomed.destroy();
    const exporting = encodePng(wall, { onProgress });
    onProgress(0);
    await rejects(exporting, 'device-lost', /new device/);
    await doomed.lost;
    await rejects(encodePng(wall), 'device-lost');
  });
});

describe('encodePng refuses', () => {
  const rect = { x: 0, y: 0, width: 4, height: 4 };

  test.each([
    [/bitDepth is 12; pass the number 8 or 16/, { bitDepth: 12 }],
    [/bitDepth is the string "16"/, { bitDepth: '16' }],
    [/unknown key "quality"/, { quality: 1 }],
    [/level is 1/, { level: 1 }],
    [/rect/, { rect: { ...rect, width: 0 } }],
    [/rect/, { rect: { ...rect, x: 1 } }],
    [/rect/, { rect: { ...rect, height: 2 ** 53 } }],
    [/rect\.x is NaN/, { rect: { ...rect, x: Number.NaN } }],
    [/signal is true/, { signal: true }],
    [/options is null/, null],
  ])('the options of %s (%#)', (words, options) =>
    run(async ({ rig }) => {
      const wall = rig.surface(noise(4, 4));
      await rejects(encodePng(wall.gpu, options), 'invalid-argument', words);
      await assertExport(encodePng(wall.gpu, { rect }), wall.cpu);
    }),
  );

  test('options after the last argument, but not inherited ones', () =>
    run(async ({ patcher }) => {
      const wall = patcher.createSurface(noise(4, 4));
      await rejects(encodePng(wall, {}, { bitDepth: 16 }), 'invalid-argument', /"bitDepth"/);
      const inherited = Object.create({ rect: { x: 0, y: 0, width: 3, height: 1 } });
      expect(await readBlob(await encodePng(wall, inherited))).toMatchObject({ width: 3 });
    }));

  test('what is not a live surface', () =>
    run(async ({ patcher }) => {
      const texels = noise(4, 4);
      const wall = patcher.createSurface(texels);
      for (const other of [undefined, texels, wall.texture, patcher.createSource(texels)]) {
        await rejects(encodePng(other), 'invalid-argument', /pass a surface/);
      }
      wall.destroy();
      await rejects(encodePng(wall), 'destroyed');
    }));

  test("to submit within the caller's frame", () =>
    run(async ({ rig, patcher }) => {
      const wall = rig.surface(noise(4, 4));
      const encoder = device.createCommandEncoder();
      patcher.encode(encoder);
      await rejects(encodePng(wall.gpu), 'wrong-state', /encodePng/);
      device.queue.submit([encoder.finish()]);
      patcher.submitted();
      await assertExport(encodePng(wall.gpu), wall.cpu);
    }));
});
