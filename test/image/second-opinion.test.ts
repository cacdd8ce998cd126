// Both directions against ImageMagick and OpenImageIO, where they are installed.

import { readFileSync } from 'node:fs';
import { encodeImage, loadImage } from 'texpatch/image';
import { afterAll, describe, expect, test } from 'vitest';
import { gpu } from '../support/dawn.ts';
import { assertTexels, noise } from '../support/images.ts';
import { openBench } from '../support/rig.ts';
import { hasSamples, sample } from '../support/samples.ts';
import { grey, opaque } from './blocks.ts';
import { profileOf } from './handmade.ts';
import { writePng } from './png.ts';
import { hasMagick, hasOiio, OIIO, readWithMagick, readWithOiio, runTool } from './tools.ts';
import { bytePattern, bytesOf, fixture, greyAlpha, typeOf } from './variants.ts';

const { device, run } = await openBench(gpu);
afterAll(() => device.destroy());

const save = async (patcher, loaded, options) =>
  bytesOf(
    await encodeImage(patcher.createSurface(loaded), { fileTags: loaded.fileTags, ...options }),
  );

/** Unlike `assertTexels`, it takes NaN for NaN and infinity for infinity. */
const assertSame = (actual, expected) =>
  expect(expected.findIndex((value, i) => !Object.is(value, actual[i]))).toBe(-1);

describe.runIf(hasMagick)('ImageMagick', () => {
  const { width, height, data } = noise(45, 37);
  const png = writePng({ width, height, samples: data });

  test.each([
    ['jpg', '-sampling-factor 1x1'],
    ['jpg', '-sampling-factor 2x2 -interlace Plane'],
    ['jpg', '-sampling-factor 2x1'],
    ['jpg', '-colorspace Gray'],
    ['webp', '-quality 60'],
    ['webp', '-define webp:lossless=true'],
    ['tga', '-orient BottomLeft -compress RLE'],
  ])('writes a %s with %s that both read alike', async (type, options) => {
    const file = runTool(`convert in.png ${options} ${type}:-`, { 'in.png': png });
    assertTexels(readWithMagick(file, type), await loadImage(file));
  });

  test.each([
    ['tga', 4],
    ['tga', 3, opaque],
    ['tga', 1, grey],
    ['webp', 4],
    ['webp', 3, opaque],
  ])('reads every value of our %s of %i components', (type, components, change) =>
    run(async ({ patcher }) => {
      const original = { ...bytePattern(change), components };
      assertTexels(readWithMagick(await save(patcher, original, { type }), type), original);
    }),
  );

  test.each(['jpeg', 'webp'])('reads our lossy %s as we do, and finds its profile', (type) =>
    run(async ({ patcher }) => {
      const iccProfile = profileOf('RGB ', 70_001);
      const file = await save(patcher, bytePattern(), {
        type,
        quality: 0.8,
        fileTags: { iccProfile },
      });
      assertTexels(readWithMagick(file, type), await loadImage(file));
      expect(runTool('convert in icc:-', { in: file }).compare(iccProfile)).toBe(0);
    }),
  );

  test.runIf(hasSamples).each(['godot_icon.tga', 'godot_icon.webp'])(
    'agrees on %s, before and after it is saved',
    (name) =>
      run(async ({ patcher }) => {
        const [file, type] = [readFileSync(sample(`formats/${name}`)), typeOf(name)];
        const loaded = await loadImage(file);
        assertTexels(readWithMagick(file, type), loaded);
        assertTexels(readWithMagick(await save(patcher, loaded, { type }), type), loaded);
      }),
  );
});

describe.runIf(hasOiio)('OpenImageIO', () => {
  // Large and noisy enough for long Huffman codes, and for the wavelet of more than 14 bits.
  const NOISE = '--pattern noise:type=gaussian:mean=1:stddev=9:seed=3 301x70 5 --chnames R,G,B,A,Z';
  const HALF_FLAT = `${NOISE} --fill:color=2,1,0,1,5 140x70`;

  test.each([
    ['-d half --compression piz -o', 0],
    ['-d float --compression piz -o', 0],
    ['-d half -d G=float --compression pxr24 -o', 0],
    ['-d half -d B=float --compression b44a --tile 64 32 -o', 0],
    ['-d half --compression dwaa -o', 2 ** -7],
    ['-d float --compression dwab --tile 64 64 -o', 2 ** -7],
    ['-d half --compression zip -otex', 0],
  ])('writes an EXR with %s that both read alike', async (options, tolerance) => {
    const file = runTool(`${OIIO} ${HALF_FLAT} ${options} out.exr`, {}, 'out.exr');
    const loaded = await loadImage(file);
    assertTexels(readWithOiio(file, 'exr', loaded), loaded, tolerance);
  });

  test.each([
    ['zip.exr', /4 channel, half/],
    ['float.exr', /3 channel, float/],
    ['depth.exr', /channel list: Z\n/],
    ['grey-alpha.exr', /channel list: Y, A\n/],
    ['moved.exr', /origin: x=-3, y=7/],
    ['aces.exr', /chromaticities: 0.7347, 0.2653, 0, 1, 0.0001, -0.077/],
    ['radiance.hdr', /3 channel, float hdr/],
  ])('reads every value of our %s, and finds %s', (name, words) =>
    run(async ({ patcher }) => {
      const [loaded, type] = [await loadImage(fixture(name)), typeOf(name)];
      const file = await save(patcher, loaded, { type });
      assertSame(readWithOiio(file, type, loaded), loaded.data);
      expect(String(runTool(`oiiotool --info -v ${name}`, { [name]: file }))).toMatch(words);
    }),
  );

  test.each([[4], [2, greyAlpha]])(
    'reads our TGA of %i components, and we read its copy',
    (components, change) =>
      run(async ({ patcher }) => {
        const original = { ...bytePattern(change), components };
        const files = { 'in.tga': await save(patcher, original, { type: 'tga' }) };
        const copy = await loadImage(runTool(`${OIIO} in.tga -o out.tga`, files, 'out.tga'));
        expect(copy.components).toBe(components);
        assertTexels(copy.data, original);
      }),
  );

  test
    .runIf(hasSamples)
    .each([
      'BrightRingsNanInf.exr',
      'GrayRampsHorizontal.exr',
      'WideFloatRange.exr',
      't02.exr',
      'spiaggia_di_mondello_1k.hdr',
    ])('agrees on %s, before and after it is saved', (name) =>
    run(async ({ patcher }) => {
      const [file, type] = [readFileSync(sample(`formats/${name}`)), typeOf(name)];
      const loaded = await loadImage(file);
      assertSame(readWithOiio(file, type, loaded), loaded.data);
      const saved = await save(patcher, loaded, { type });
      assertSame(readWithOiio(saved, type, loaded), loaded.data);
      expect((await loadImage(saved)).fileTags).toEqual(loaded.fileTags);
    }),
  );
});
