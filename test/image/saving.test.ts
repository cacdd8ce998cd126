// encodeImage, read back by loadImage. second-opinion.test.ts has other tools read the same files.

import { encodeImage, loadImage } from 'texpatch/image';
import { PagedSurface } from 'texpatch/paged';
import { afterAll, describe, expect, test } from 'vitest';
import { gpu } from '../support/dawn.ts';
import { assertTexels, image, noise, solid } from '../support/images.ts';
import { openBench, rejects } from '../support/rig.ts';
import { blocks, grey, opaque } from './blocks.ts';
import { exrOf, hdrOf, profileOf } from './handmade.ts';
import { assertImage } from './oracle.ts';
import { chunk, writePng } from './png.ts';
import { bytesOf, fixture, MAGICK_VARIANTS, OIIO_VARIANTS, typeOf } from './variants.ts';

const { device, run } = await openBench(gpu);
afterAll(() => device.destroy());

const save = (patcher, loaded, options) =>
  encodeImage(patcher.createSurface(loaded), { fileTags: loaded.fileTags, ...options });
const reopen = async (...all) => loadImage(await save(...all));

test.each([...MAGICK_VARIANTS, ...OIIO_VARIANTS, ['lossless.webp'], ['opaque.webp']])(
  '%s keeps its depth, channels, tags and values',
  (name) =>
    run(async ({ patcher }) => {
      const loaded = await loadImage(fixture(name));
      assertImage(await reopen(patcher, loaded, { type: typeOf(name) }), loaded);
    }),
);

test.each([
  ['png', 'image/png', 'rgba8unorm'],
  ['webp', 'image/webp', 'bgra8unorm'],
  ['tga', 'image/x-tga', 'bgra8unorm'],
  ['exr', 'image/x-exr', 'rgba16float'],
  ['exr', 'image/x-exr', 'rgba32float'],
  ['exr', 'image/x-exr', 'r32float'],
  ['tga', 'image/x-tga', 'rg8unorm'],
])('a %s (%s) holds noise of %s that is read in several bands', (type, mime, format) =>
  run(async ({ rig, patcher }) => {
    rig.tuning.bandBytes = 2 ** 14;
    const wall = patcher.createSurface(noise(300, 230, 1, format));
    const reports = [];
    const blob = await encodeImage(wall, { type, onProgress: (done) => reports.push(done) });
    expect([blob.type, reports.length > 1, reports.at(-1)]).toEqual([mime, true, 1]);
    assertTexels((await loadImage(blob, { format })).data, {
      width: 300,
      height: 230,
      data: await wall.read(),
    });
  }),
);

test('every half float comes back from an EXR, as a half float', () =>
  run(async ({ patcher }) => {
    const all = Buffer.from(new Uint16Array(2 ** 16).map((_, bits) => bits).buffer);
    const file = exrOf({ width: 4096, height: 16, compression: 3 }, all);
    const loaded = await loadImage(file, { format: 'r32float' });
    expect([0x3c00, 0x7c00, 0x7c01, 0x8000].map((bits) => loaded.data[bits])).toEqual([
      1,
      Infinity,
      Number.NaN,
      -0,
    ]);
    const again = await loadImage(await save(patcher, loaded, { type: 'exr' }), {
      format: 'r32float',
    });
    expect(again.fileTags.halfFloat).toBe(true);
    expect(again.data.findIndex((value, i) => !Object.is(value, loaded.data[i]))).toBe(-1);
  }));

test.each([5, 300])('an HDR %i wide holds each value to half a step of its largest', (width) =>
  run(async ({ patcher }) => {
    const sky = noise(width, 9, 1, 'rgba32float');
    sky.data.set(sky.data.map((value, i) => value * 2 ** (((i >> 2) % 60) - 30)));
    const { data } = await reopen(patcher, sky, { type: 'hdr' });
    const largest = (i) => Math.max(...sky.data.subarray(i & ~3, (i & ~3) + 3));
    expect(
      data.findIndex((value, i) => i % 4 < 3 && Math.abs(value - sky.data[i]) > largest(i) / 255),
    ).toBe(-1);
  }),
);

test.each([
  ['jpeg', 3, opaque],
  ['jpeg', 1, grey],
  ['webp', 3, opaque],
])('a %s of %i components follows its quality', (type, components, change) =>
  run(async ({ patcher }) => {
    const original = { ...blocks(undefined, change), components };
    const low = await save(patcher, original, { type, quality: 0.05 });
    const high = await save(patcher, original, { type, quality: 0.95 });
    const errors = [];
    for (const blob of [low, high]) {
      const loaded = await loadImage(blob);
      expect([blob.type, loaded.components]).toEqual([`image/${type}`, components]);
      const { data } = loaded;
      errors.push(
        data.reduce((sum, value, i) => sum + Math.abs(value - original.data[i]), 0) / data.length,
      );
    }
    expect(errors[1]).toBeLessThan(Math.min(errors[0], 3));
  }),
);

test('a rectangle of a paged surface is saved, and a moved EXR loses its windows with its size', () =>
  run(async ({ patcher }) => {
    const { fileTags, ...loaded } = await loadImage(fixture('moved.exr'));
    const [map, rect] = [new PagedSurface(patcher, loaded), { x: 2, y: 3, width: 5, height: 20 }];
    const part = await loadImage(await encodeImage(map, { type: 'exr', rect, fileTags }));
    assertTexels(part.data, { ...rect, data: await map.read({ rect }) });
    expect([...new Int32Array(part.fileTags.records.dataWindow.buffer)]).toEqual([0, 0, 4, 19]);
  }));

describe('tags', () => {
  const dot = solid(2, 2, [10, 20, 30, 255]);

  test.each(['png', 'jpeg', 'webp'])('a long profile goes into a %s', (type) =>
    run(async ({ patcher }) => {
      const iccProfile = profileOf('RGB ', 70_001);
      const { fileTags } = await reopen(patcher, dot, { type, fileTags: { iccProfile } });
      expect(Buffer.compare(fileTags.iccProfile, iccProfile)).toBe(0);
    }),
  );

  test('a profile for grey stays out of a file in colour', () =>
    run(async ({ patcher }) => {
      const fileTags = { iccProfile: profileOf('GRAY') };
      expect((await reopen(patcher, dot, { fileTags })).fileTags).toBeUndefined();
    }));

  test("a PNG's chunks come back, but its gamma not after a conversion", () =>
    run(async ({ patcher }) => {
      const [gamma, density] = [
        chunk('gAMA', [0, 1, 134, 160]),
        chunk('pHYs', [0, 0, 9, 0, 0, 0, 9, 0, 1]),
      ];
      const loaded = await loadImage(writePng({ ...dot, samples: dot.data }, gamma, density));
      const kept = async (options) => {
        const file = await bytesOf(await save(patcher, loaded, options));
        return [file.includes(gamma), file.includes(density)];
      };
      expect(await kept()).toEqual([true, true]);
      expect(await kept({ convert: 'linear-to-srgb' })).toEqual([false, true]);
    }));

  test("an HDR's exposures and primaries come back", () =>
    run(async ({ patcher }) => {
      const lines = 'PRIMARIES=0.64 0.33 0.3 0.6 0.15 0.06 0.31 0.33\nEXPOSURE=2\nEXPOSURE=0.25';
      const loaded = await loadImage(hdrOf('-Y 1 +X 1', [128, 2, 3, 130], lines));
      expect(await (await save(patcher, loaded, { type: 'hdr' })).text()).toContain(lines);
    }));

  test.each([
    ['tga', { gamma: Uint8Array.of(22, 0, 10, 0) }],
    ['jpeg', { density: Uint8Array.of(1, 1, 44, 1, 44) }],
  ])('the records of a %s come back in that type only', (type, records) =>
    run(async ({ patcher }) => {
      const fileTags = { type, records };
      expect((await reopen(patcher, dot, { type, fileTags })).fileTags).toEqual(fileTags);
      expect((await reopen(patcher, dot, { fileTags })).fileTags).toBeUndefined();
    }),
  );
});

test('convert changes colour between linear light and sRGB, and leaves alpha', () =>
  run(async ({ patcher }) => {
    const linear = image(1, [[0.5, 0.001, 4, 0.2]], 'rgba32float');
    const shown = await reopen(patcher, linear, { bitDepth: 8, convert: 'linear-to-srgb' });
    expect([...shown.data]).toEqual([188, 3, 255, 51]);
    const back = await reopen(patcher, shown, { type: 'exr', convert: 'srgb-to-linear' });
    assertTexels(back.data, image(1, [[0.503, 0.001, 1, 0.2]], 'rgba32float'), 0.001);
  }));

test.each([
  [{ type: 'gif' }, /type.*one of 'png', 'jpeg', 'webp', 'tga', 'hdr', 'exr'/],
  [{ type: 'jpeg', quality: 90 }, /quality.*0 to 1/],
  [{ quality: 0.5 }, /Only JPEG and WebP/],
  [{ type: 'exr', bitDepth: 8 }, /16 or 32/],
  [{ convert: 'srgb' }, /convert/],
  [{ fileTags: { iccProfile: 'sRGB' } }, /fileTags.iccProfile/],
  [{ fileTags: { records: { gAMA: 1 } } }, /fileTags.records.gAMA/],
])('%j is refused', (options, words) =>
  run(({ patcher }) => rejects(save(patcher, noise(2, 2), options), 'invalid-argument', words)),
);

test.each([
  ['webp', 16384, 1, /longer side.*16383/],
  ['jpeg', 8193, 8192, /number of texels.*67108864/],
])('a %s of %i × %i is refused with its limit', (type, width, height, words) =>
  run(({ patcher }) =>
    rejects(encodeImage(new PagedSurface(patcher, { width, height }), { type }), 'limit', words),
  ),
);

test.each(['jpeg', 'webp', 'tga', 'hdr', 'exr'])('a %s is cancelled part of the way', (type) =>
  run(async ({ rig, patcher }) => {
    rig.tuning.bandBytes = 2 ** 13;
    const controller = new AbortController();
    // After the first of two bands. The timer lets a codec's thread start first.
    const onProgress = () =>
      /jpeg|webp/.test(type)
        ? setTimeout(() => controller.abort('enough'))
        : controller.abort('enough');
    const saving = save(patcher, noise(64, 64), { type, signal: controller.signal, onProgress });
    await expect(saving).rejects.toBe('enough');
  }),
);
