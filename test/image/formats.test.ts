// Reading the files that other tools write, in Node.

import { loadImage } from 'texpatch/image';
import { describe, expect, test } from 'vitest';
import { assertTexels, image } from '../support/images.ts';
import { blocks, exif, grey, opaque, SHOWN } from './blocks.ts';
import { exrOf, hdrOf, ints, tgaOf } from './handmade.ts';
import {
  bytePattern,
  fixture,
  floatPattern,
  LOSSY_COMPRESSIONS,
  MAGICK_VARIANTS,
  OIIO_VARIANTS,
} from './variants.ts';

async function assertLoads(file, expected, components, tolerance = 0) {
  const { width, height, format } = expected;
  const loaded = await loadImage(file);
  expect(loaded).toMatchObject({ width, height, format, components });
  assertTexels(loaded.data, expected, tolerance);
}

test.each(MAGICK_VARIANTS)("ImageMagick's %s is exact", (name, _, components, change) =>
  assertLoads(fixture(name), bytePattern(change), components),
);

test.each(OIIO_VARIANTS)("OpenImageIO's %s is exact", (name, _, components, change) =>
  assertLoads(fixture(name), floatPattern(change), components),
);

// The cosines of DWA are summed in floats, and a last bit of difference there grows through its curve.
test.each(LOSSY_COMPRESSIONS)('%s.exr is as OpenImageIO reads it', async (name) => {
  const expected = await loadImage(fixture(`${name}.read.exr`));
  await assertLoads(fixture(`${name}.exr`), expected, 4, name.startsWith('dwa') ? 2 ** -7 : 0);
});

test.each([
  ['baseline.jpg', 3, opaque, 1],
  ['progressive.jpg', 3, opaque, 1],
  ['grey.jpg', 1, grey, 0],
  ['lossless.webp', 4, undefined, 0],
  ['opaque.webp', 3, opaque, 0],
  ['lossy.webp', 3, grey, 2],
])('%s loads with %i components', async (name, components, change, steps) => {
  const [loaded, { data }] = [await loadImage(fixture(name)), blocks(undefined, change)];
  expect(loaded).toMatchObject({ width: 48, height: 32, components });
  expect(Math.max(...loaded.data.map((value, i) => Math.abs(value - data[i])))).toBeLessThanOrEqual(
    steps,
  );
});

test('a JPEG comes out upright', async () => {
  const [file, [orientation, shown]] = [fixture('grey.jpg'), SHOWN[5]];
  const data = Buffer.concat([Buffer.from('Exif\0\0'), exif(orientation)]);
  const segment = [Buffer.of(0xff, 0xe1, 0, data.length + 2), data];
  await assertLoads(
    Buffer.concat([file.subarray(0, 2), ...segment, file.subarray(2)]),
    blocks(shown, grey),
    1,
  );
});

/** An opaque grey image from rows of digits. */
const digits = (shown, full, format) =>
  image(
    shown.indexOf(' '),
    [...shown.replaceAll(' ', '')].map((it) => [+it, +it, +it, full]),
    format,
  );

describe('a TGA', () => {
  test.each([
    [0x20, '012 345'],
    [0x30, '210 543'],
    [0x10, '543 210'],
    [0x00, '345 012'],
  ])('with the origin %i comes out upright', (descriptor, shown) =>
    assertLoads(
      tgaOf({ width: 3, height: 2, type: 3, bits: 8, descriptor }, [0, 1, 2, 3, 4, 5]),
      digits(shown, 255),
      1,
    ),
  );

  test('may have alpha in a palette that starts past zero', () => {
    const file = tgaOf({ width: 2, type: 1, bits: 8 }, [3, 2, 1, 4, 7, 6, 5, 0, 10, 9]);
    file.set([1, 1, 9, 0, 2, 0, 32], 1);
    return assertLoads(
      file,
      image(2, [
        [5, 6, 7, 0],
        [1, 2, 3, 4],
      ]),
      4,
    );
  });

  test('may have a run that crosses rows', () =>
    assertLoads(
      tgaOf({ width: 3, height: 2, type: 11, bits: 8 }, [0x83, 7, 1, 8, 9]),
      digits('777 789', 255),
      1,
    ));

  test.each([
    ['declared', 0x28, 0, 4, 0],
    ['undeclared and used', 0x20, 9, 4, 9],
    ['undeclared and all zero', 0x20, 0, 3, 255],
  ])('whose fourth byte is %s', (_, descriptor, stored, components, alpha) =>
    assertLoads(tgaOf({ descriptor }, [3, 2, 1, stored]), image(1, [[1, 2, 3, alpha]]), components),
  );
});

describe('an HDR', () => {
  const texels = [0, 1, 2, 3, 4, 5].flatMap((value) => [16 * value, 16 * value, 16 * value, 132]);

  test.each([
    ['-Y 2 +X 3', '012 345'],
    ['+Y 2 +X 3', '345 012'],
    ['-Y 2 -X 3', '210 543'],
    ['+X 2 -Y 3', '03 14 25'],
    ['-X 2 -Y 3', '30 41 52'],
    ['+X 2 +Y 3', '25 14 03'],
  ])('of %s comes out upright', (size, shown) =>
    assertLoads(hdrOf(size, texels), digits(shown, 1, 'rgba32float'), 3),
  );

  test('may have the runs of old files', () =>
    assertLoads(
      hdrOf('-Y 1 +X 3', [7, 7, 7, 136, 1, 1, 1, 2]),
      digits('777 ', 1, 'rgba32float'),
      3,
    ));
});

test("an EXR's integers keep their values", () =>
  assertLoads(
    exrOf({ type: 0 }, ints(70_000)),
    image(1, [[70_000, 70_000, 70_000, 1]], 'rgba32float'),
    1,
  ));

test('floats are clamped and rounded for a format of bytes', async () => {
  const { data } = await loadImage(fixture('zip.exr'), { format: 'rgba8unorm' });
  assertTexels(data, {
    ...floatPattern(),
    data: Uint8ClampedArray.from(floatPattern().data, (it) => it * 255),
  });
});

test.each(['tiles.exr', 'radiance.hdr', 'rgba.tga', 'baseline.jpg', 'lossless.webp'])(
  '%s reports its progress, and can be cancelled',
  async (name) => {
    const reports = [];
    await loadImage(fixture(name), { onProgress: (done) => reports.push(done) });
    expect(reports.at(-1)).toBe(1);
    const controller = new AbortController();
    const loading = loadImage(fixture(name), { signal: controller.signal });
    controller.abort('enough');
    await expect(loading).rejects.toBe('enough');
  },
);

test('an EXR is cancelled between its chunks', async () => {
  const [controller, reports] = [new AbortController(), []];
  const onProgress = (done) => reports.push(done) && controller.abort('enough');
  const loading = loadImage(fixture('zip.exr'), { signal: controller.signal, onProgress });
  await expect(loading).rejects.toBe('enough');
  expect(reports).toEqual([16 / 35]);
});
