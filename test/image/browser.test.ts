import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { loadImage } from 'texpatch/image';
import { beforeAll, describe, expect, test } from 'vitest';
import { inFirefox, useSite } from '../support/browser.ts';
import { assertTexels } from '../support/images.ts';
import { hasSamples, sample } from '../support/samples.ts';
import { blocks, exif, grey, opaque, SHOWN } from './blocks.ts';
import { assertImage, readPng } from './oracle.ts';
import { assemble, chunk, linesOf, noisePng, TYPES, withWrongAdler, writePng } from './png.ts';
import { fixture, typeOf } from './variants.ts';

const site = useSite(new URL('page/', import.meta.url));
let page;
beforeAll(async () => {
  page = await site.open();
});

const call = (job, file, thread = 'page', tab = page) =>
  tab.evaluate(
    (thread, job, file) => threads[thread][job](file),
    thread,
    job,
    file.toString('base64'),
  );

async function load(file, ...where) {
  const image = await call('load', file, ...where);
  if (image.error) throw Object.assign(new Error(), image.error);
  const { buffer } = new Uint8Array(Buffer.from(image.data, 'base64'));
  return {
    ...image,
    data: new (image.format.endsWith('float') ? Float32Array : Uint8Array)(buffer),
  };
}

const refusal = (loading, code, words) =>
  expect(loading).rejects.toMatchObject({
    name: 'PatchError',
    code,
    message: expect.stringMatching(words),
  });

/** A lossy file may be off by a few steps, and by more at the edges of its blocks. */
function assertBlocks(image, expected, steps = 0, edge = 0) {
  expect([image.width, image.height]).toEqual([expected.width, expected.height]);
  const isInside = (at) => at % 16 >= edge && at % 16 < 16 - edge;
  const near = image.data.map((value, i) => {
    const counts = isInside((i >> 2) % image.width) && isInside(Math.floor((i >> 2) / image.width));
    return counts && Math.abs(value - expected.data[i]) > steps ? value : expected.data[i];
  });
  assertTexels(near, expected);
}

/** Chromium 156 stretches the alpha of an AVIF, in an img element too: 128 becomes 130. */
const AVIF_STEPS = 2;

describe.each(['page', 'worker'])('in a %s', (thread) => {
  test.each([
    ['baseline.jpg', 3, opaque, 1],
    ['progressive.jpg', 3, opaque, 1],
    ['grey.jpg', 1, grey],
    ['lossless.webp', 4],
    ['opaque.webp', 3, opaque],
    ['lossy.webp', 3, grey, 2],
    ['lossy-alpha.webp', 4, undefined, 3, 4],
    ['lossless.avif', 4, undefined, AVIF_STEPS],
    ['grey.avif', 1, grey],
    ['deep.avif', 3, opaque, 2],
  ])('%s loads with %i components', async (name, components, change, steps, edge) => {
    const image = await load(fixture(name), thread);
    expect(image).toMatchObject({ format: 'rgba8unorm', components });
    assertBlocks(image, blocks(undefined, change), steps, edge);
  });

  test.each(['baseline.jpg', 'progressive.jpg', 'grey.jpg'])(
    '%s loads without its end marker, but not without its last byte of texels',
    async (name) => {
      const file = fixture(name);
      const whole = await load(file, thread);
      for (const end of [-1, -2]) assertImage(await load(file.subarray(0, end), thread), whole);
      await refusal(load(file.subarray(0, -3), thread), 'bad-image', /truncated/);
    },
  );

  test.each([
    ['baseline.jpg', 2],
    ['lossless.webp', 0],
    ['rgb-rle.tga', 0],
    ['radiance.hdr', 0],
    ['piz.exr', 0],
    ['dwaa.exr', 0],
  ])('%s loads as in Node, and is saved again within %i steps', async (name, steps) => {
    const expected = await loadImage(fixture(name));
    assertTexels((await load(fixture(name), thread)).data, expected);
    const saved = await page.evaluate(
      (thread, ...all) => threads[thread].resave(...all),
      thread,
      fixture(name).toString('base64'),
      { type: typeOf(name) },
    );
    const again = await loadImage(Buffer.from(saved, 'base64'));
    assertBlocks(again, expected, steps);
    expect([again.components, again.fileTags]).toEqual([expected.components, expected.fileTags]);
  });

  test('every type of PNG goes through load, GPU and export unchanged', async () => {
    for (const [, type] of TYPES) {
      const { file, image } = noisePng({ ...type, width: 37, height: 19, interlaced: true });
      assertImage(await load(file, thread), image);
      assertTexels(
        readPng(Buffer.from(await call('throughGpu', file, thread), 'base64')).data,
        image,
      );
    }
  });
});

/** A JPEG with a segment put in after its signature. */
function withSegment(jpeg, marker, ...parts) {
  const length = Buffer.concat(parts).length + 2;
  const head = Buffer.of(0xff, marker, length >> 8, length);
  return Buffer.concat([jpeg.subarray(0, 2), head, ...parts, jpeg.subarray(2)]);
}

const jpegWithExif = (jpeg, ...parts) => withSegment(jpeg, 0xe1, Buffer.from('Exif\0\0'), ...parts);

function webpWithExif(block) {
  const tag = Buffer.from(`EXIF${String.fromCharCode(block.length)}\0\0\0`);
  const file = Buffer.concat([fixture('lossy-alpha.webp'), tag, block]);
  file.writeUInt32LE(file.length - 8, 4);
  file[20] |= 8;
  return file;
}

test.each(SHOWN)('EXIF orientation %i comes out upright', async (orientation, shown) => {
  const jpeg = jpegWithExif(fixture('baseline.jpg'), exif(orientation, 'MM'));
  assertBlocks(await load(jpeg), blocks(shown, opaque), 1);
  assertBlocks(await load(webpWithExif(exif(orientation))), blocks(shown), 3, 4);
});

test.each([
  ['turned.avif', '30 41 52'],
  ['mirrored.avif', '210 543'],
])('%s comes out upright', async (name, shown) =>
  assertBlocks(await load(fixture(name)), blocks(shown), AVIF_STEPS),
);

test("a JPEG's thumbnail and trailer are not taken for the image", async () => {
  const file = jpegWithExif(fixture('baseline.jpg'), exif(1), fixture('grey.jpg'));
  const image = await load(Buffer.concat([file, fixture('grey.jpg').subarray(0, 99)]));
  expect(image.components).toBe(3);
  assertBlocks(image, blocks(undefined, opaque), 1);
  await refusal(load(file.subarray(0, -9)), 'bad-image', /truncated/);
});

test.each([
  [1100, 600, 'a JPEG of several bands'],
  [32767, 2, 'the widest JPEG'],
])('%i × %i, %s, equals what a canvas shows', async (width, height) => {
  const [url, shown] = await page.evaluate(
    async (width, height) => {
      const canvas = Object.assign(document.createElement('canvas'), { width, height });
      const context = canvas.getContext('2d', { willReadFrequently: true });
      const ramps = context.createImageData(width, height);
      ramps.data.set(
        ramps.data.map((_, i) => (i % 4 === 3 ? 255 : (i / (9 + (i % 4) * 999)) % 256)),
      );
      context.putImageData(ramps, 0, 0);
      const url = canvas.toDataURL('image/jpeg');
      context.drawImage(await createImageBitmap(await (await fetch(url)).blob()), 0, 0);
      return [url, new Uint8Array(context.getImageData(0, 0, width, height).data).toBase64()];
    },
    width,
    height,
  );
  const file = Buffer.from(url.split(',')[1], 'base64');
  // With and without its end marker. Unlike the fixtures, it has subsampled colour and part blocks.
  for (const bytes of [file, file.subarray(0, -2)]) {
    assertTexels((await load(bytes)).data, { width, height, data: Buffer.from(shown, 'base64') });
  }
});

test.each([
  ['baseline.jpg', '\xff\xc4', 4],
  ['lossless.webp', 'VP8L', 14],
  ['lossless.avif', 'mdat', 4],
])('%s with spoilt contents is refused', (name, tag, offset) => {
  const file = fixture(name);
  const start = file.indexOf(tag, 0, 'latin1') + offset;
  return refusal(
    load(file.fill(0xf7, start, start + 16)),
    'bad-image',
    /damaged: the browser cannot/,
  );
});

test.each([1, 500])('a PNG with %i bytes of padding after its texels loads', async (padding) => {
  // The last few bytes of a flat image inflate to many rows.
  const spec = { width: 300, height: 300, samples: new Uint8Array(300 * 300 * 4).fill(7) };
  const data = Buffer.concat([deflateSync(linesOf(spec)), Buffer.alloc(padding)]);
  const image = await load(assemble(spec, chunk('IDAT', data)));
  assertTexels(image.data, { ...spec, data: spec.samples });
});

// Firefox allows an array of 16 GiB.
test.skipIf(inFirefox)('an image that no array can hold is refused', () => {
  const file = assemble(
    { width: 32768, height: 32768, type: 0, depth: 16 },
    chunk('IDAT', Buffer.alloc(2 ** 21)),
  );
  return refusal(load(file), 'limit', /not enough memory for 32768 × 32768 texels of rgba32float/);
});

test.each(withWrongAdler())('a PNG of %s with a wrong Adler sum loads', async (_, file, image) =>
  assertImage(await load(file), image),
);

describe.each(['createSource', 'createSurface', 'update', 'PagedSurface'])(
  'an img in %s',
  (call) => {
    const NORMAL = [128, 128, 255, 255];
    const withGamma = (gamma) => {
      const value = Buffer.alloc(4);
      value.writeUInt32BE(gamma * 100_000);
      return writePng({ width: 1, height: 1, samples: NORMAL }, chunk('gAMA', value));
    };
    const copy = (file) =>
      page.evaluate((...all) => threads.page.fromImg(...all), file.toString('base64'), call);

    test("has the file's values if its gamma is that of sRGB", async () =>
      expect(await copy(withGamma(0.45455))).toEqual(NORMAL));

    // Firefox does not tell of an image's gamma.
    test.skipIf(inFirefox)(
      'is refused if its gamma is linear, which loadImage ignores',
      async () => {
        const file = withGamma(1);
        expect(await copy(file)).toEqual({
          code: 'bad-image',
          message: expect.stringMatching(/gamma.*loadImage/),
        });
        expect([...(await load(file)).data]).toEqual(NORMAL);
      },
    );
  },
);

describe.runIf(hasSamples)('the sample', () => {
  test('photographs come out upright', async () => {
    const [upright, ...others] = SHOWN.map(([number]) =>
      readFileSync(sample(`orientation/Landscape_${number}.jpg`), 'base64'),
    );
    const errors = await page.evaluate(
      (...files) => threads.page.errors(...files),
      upright,
      others,
    );
    // Each was compressed by itself, and shows its own number.
    expect(errors.filter((error) => error < 4)).toHaveLength(7);
  });

  test.each(['godot_icon.webp', 'plum-blossom-small.profile1.8bpc.yuv444.alpha-full.avif'])(
    '%s has alpha',
    async (name) => {
      const loading = load(readFileSync(sample(`formats/${name}`)));
      // Firefox's parser refuses this AVIF file, in an img element too.
      if (inFirefox && name.endsWith('.avif'))
        return refusal(loading, 'bad-image', /cannot decode/);
      const { components, data } = await loading;
      const alphas = new Set(data.filter((_, i) => i % 4 === 3));
      expect([components, alphas.has(0), alphas.has(255)]).toEqual([4, true, true]);
    },
  );
});
