import { deflateSync } from 'node:zlib';
import { loadImage } from 'texpatch/image';
import { describe, expect, test } from 'vitest';
import { reds } from '../support/images.ts';
import { exif, SHOWN } from './blocks.ts';
import { assertImage } from './oracle.ts';
import {
  assemble,
  chunk,
  GREY,
  GREY_ALPHA,
  INDEXED,
  linesOf,
  noisePng,
  RGB,
  RGBA,
  TYPES,
  withWrongAdler,
  writePng,
} from './png.ts';

const small = noisePng({ width: 13, height: 11 });
const stream = deflateSync(linesOf(small.spec));
const texelsOf = async (file, options) => [...(await loadImage(file, options)).data];

test.each(TYPES)('%s loads exactly, interlaced or not', async (_, type) => {
  // The narrow sizes leave some passes empty.
  for (const [width, height] of [
    [1, 1],
    [2, 5],
    [5, 2],
    [37, 19],
  ]) {
    for (const interlaced of [false, true]) {
      const { file, image } = noisePng({ ...type, width, height, interlaced });
      assertImage(await loadImage(file), image);
    }
  }
});

describe('an image of several bands', () => {
  // Each row depends on the one above it, across the bands' borders too.
  const large = { width: 8191, height: 66, filters: [4, 3, 2] };

  test.each([
    ['8-bit RGB with tRNS', { type: RGB, transparent: true }],
    ['16-bit grey and alpha', { type: GREY_ALPHA, depth: 16 }],
    ['2-bit indexed', { type: INDEXED, depth: 2 }],
    ['interlaced 1-bit grey', { type: GREY, depth: 1, interlaced: true, height: 133 }],
  ])('in %s loads exactly, and reports progress', async (_, type) => {
    const { file, image } = noisePng({ ...large, ...type });
    const steps = [];
    assertImage(await loadImage(file, { onProgress: (done) => steps.push(done) }), image);
    expect(steps.length).toBeGreaterThan(1);
    expect(steps).toEqual([...new Set(steps)].sort((a, b) => a - b));
    expect(steps.at(-1)).toBe(1);
  });

  test("stops at the next band once aborted, with the signal's reason", async () => {
    const lines = Buffer.alloc(2049 * 2048);
    const file = assemble(
      { width: 2048, height: 2048, type: GREY },
      chunk('IDAT', deflateSync(lines)),
    );
    const [controller, reason, steps] = [new AbortController(), new Error('Cancelled'), []];
    const onProgress = (done) => steps.push(done) && controller.abort(reason);
    await expect(loadImage(file, { signal: controller.signal, onProgress })).rejects.toBe(reason);
    expect(steps).toEqual([1 / 8]);
    await expect(loadImage(file, { signal: controller.signal })).rejects.toBe(reason);
  });
});

describe('format', () => {
  const one = (type, samples, depth) => writePng({ width: 1, height: 1, type, depth, samples });

  test.each([
    ['rgba8unorm-srgb', RGBA, [51, 102, 153, 204], [51, 102, 153, 204]],
    ['bgra8unorm', RGBA, [1, 2, 3, 4], [3, 2, 1, 4]],
    ['bgra8unorm-srgb', RGB, [1, 2, 3], [3, 2, 1, 255]],
    ['r8unorm', RGB, [1, 2, 3], [1]],
    ['rg8unorm', RGB, [1, 2, 3], [1, 2]],
    ['rg8unorm', GREY_ALPHA, [1, 2], [1, 2]],
    ['r32float', GREY, [51], [Math.fround(0.2)]],
    ['rgba16float', RGB, [0, 51, 255], [0, Math.fround(0.2), 1, 1]],
  ])('%s takes colour type %i', async (format, type, samples, expected) => {
    const image = await loadImage(one(type, samples), { format });
    expect({ ...image, data: [...image.data] }).toEqual({
      width: 1,
      height: 1,
      format,
      components: samples.length,
      data: expected,
    });
  });

  test('16 bits round to the nearest of 8', async () => {
    const file = one(RGBA, [128, 129, 65406, 65407], 16);
    expect(await texelsOf(file, { format: 'rgba8unorm' })).toEqual([0, 1, 254, 255]);
  });
});

test.each(SHOWN)('EXIF orientation %i comes out upright', async (orientation, shown) => {
  const spec = { width: 3, height: 2, type: GREY, samples: [0, 1, 2, 3, 4, 5] };
  const rows = shown.split(' ');
  const prefixed = Buffer.concat([Buffer.from('Exif\0\0'), exif(orientation)]);
  for (const block of [exif(orientation), exif(orientation, 'MM'), prefixed]) {
    for (const interlaced of [false, true]) {
      const image = await loadImage(writePng({ ...spec, interlaced }, chunk('eXIf', block)));
      expect([image.width, image.height]).toEqual([rows[0].length, rows.length]);
      expect(reds(image.data).join('')).toBe(rows.join(''));
    }
  }
});

describe('a file as tools really save it equals the clean one', () => {
  const idat = chunk('IDAT', stream);
  const spoilt = (framed) => framed.fill(0, framed.length - 4);
  const withChunks = (...chunks) => assemble(small.spec, ...chunks);

  test('with gamma, which becomes a tag, and a damaged profile', async () => {
    const file = withChunks(chunk('gAMA', [0, 1, 0, 0]), chunk('iCCP', [65, 0, 0, 9]), idat);
    const fileTags = { type: 'png', records: { gAMA: Uint8Array.of(0, 1, 0, 0) } };
    assertImage(await loadImage(file), { ...small.image, fileTags });
  });

  test.each([
    ['a comment that fails its checksum', withChunks(spoilt(chunk('tEXt', [65, 0, 66])), idat)],
    ['EXIF that fails its checksum', withChunks(spoilt(chunk('eXIf', exif(6))), idat)],
    ['EXIF that is cut short', withChunks(chunk('eXIf', exif(6).subarray(0, 15)), idat)],
    ['an orientation of 9', withChunks(chunk('eXIf', exif(9)), idat)],
    ['tRNS beside an alpha channel', withChunks(chunk('tRNS', [0, 1]), idat)],
    ['more frames', withChunks(chunk('acTL', Buffer.alloc(8)), idat, chunk('fdAT', stream))],
    [
      'a chunk for each byte',
      withChunks(chunk('IDAT'), ...[...stream].map((byte) => chunk('IDAT', [byte]))),
    ],
    ['padding after the texels', withChunks(chunk('IDAT', [...stream, 0, 0, 0, 0]))],
    [
      'too many rows',
      withChunks(
        chunk('IDAT', deflateSync(Buffer.concat([linesOf(small.spec), Buffer.alloc(2 ** 20)]))),
      ),
    ],
    ['bytes after its end', Buffer.concat([small.file, Buffer.from('\r\n')])],
  ])('with %s', async (_, file) => assertImage(await loadImage(file), small.image));

  test.each(withWrongAdler())('of %s with a wrong Adler sum', async (_, file, image) =>
    assertImage(await loadImage(file), image),
  );

  test('an index past the palette is black', async () => {
    const spec = { width: 2, height: 1, type: INDEXED, samples: [0, 7] };
    const file = writePng(spec, chunk('PLTE', [1, 2, 3]));
    expect(await texelsOf(file)).toEqual([1, 2, 3, 255, 0, 0, 0, 255]);
  });
});

describe('input', () => {
  const { file } = small;
  const url = `data:text/plain;base64,${file.toString('base64')}`;
  const within = (buffer) => {
    new Uint8Array(buffer).set(file, 3);
    return [buffer, 3, file.length];
  };

  test.each([
    ['a File with the wrong name and type', new File([file], 'wall.jpg', { type: 'image/jpeg' })],
    ['an ArrayBuffer', Uint8Array.from(file).buffer],
    ['a DataView of part of a buffer', new DataView(...within(new ArrayBuffer(9999)))],
    ['shared memory', new Uint8Array(...within(new SharedArrayBuffer(9999)))],
    ['a URL', new URL(url)],
    ['a URL as text', url],
  ])('may be %s', async (_, input) => assertImage(await loadImage(input), small.image));

  test('may be reused at once', async () => {
    const bytes = Buffer.from(file);
    const loading = loadImage(bytes);
    bytes.fill(0);
    assertImage(await loading, small.image);
  });
});
