import { once } from 'node:events';
import { mkdtempSync, openAsBlob, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { PatchError } from 'texpatch';
import { loadImage } from 'texpatch/image';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { rejects } from '../support/rig.ts';
import { assertImage } from './oracle.ts';
import { assemble, chunk, GREY, INDEXED, linesOf, noisePng, RGB } from './png.ts';
import { fixture } from './variants.ts';

const { file, spec, image } = noisePng({ width: 5, height: 4 });
const lines = linesOf(spec);
const idat = (bytes) => chunk('IDAT', deflateSync(bytes));
const text = (string) => Buffer.from(string, 'latin1');

test.each([
  ['empty', ''],
  ['an HTML page', '\xef\xbb\xbf\r\n<!DOCTYPE html><title>Not found</title>'],
  ['an SVG drawing', '<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"/>'],
  ['a Git LFS pointer', 'version https://git-lfs.github.com/spec/v1\n'],
  ['text', '{"error": "expired"}'],
  ['a GIF image', 'GIF89a\x01\0\x01\0'],
  ['a TIFF image', 'II*\0\x08\0\0\0'],
  ['a HEIC image', '\0\0\0\x18ftypheic\0\0\0\0mif1heic'],
  ['a KTX texture', '\xabKTX 20\xbb'],
  ['a glTF model', 'glTF\x02\0\0\0'],
  ['a ZIP archive', 'PK\x03\x04'],
  ['not an image of a known type', '\0\0\0\0'],
])('a file that is %s is named', (name, bytes) =>
  rejects(loadImage(text(bytes)), 'bad-image', new RegExp(`^The file is ${name}.*pass a PNG`)),
);

// Each file is longer than its signature from this length on.
test.each([
  ['PNG', file, 4],
  ['JPEG', fixture('baseline.jpg'), 3],
  ['JPEG', fixture('progressive.jpg'), 3],
  ['WebP', fixture('lossless.webp'), 12],
  ['WebP', fixture('lossy-alpha.webp'), 12],
  ['AVIF', fixture('lossless.avif'), 12],
])('a %s cut at any byte is truncated (%#)', async (kind, bytes, shortest) => {
  // A JPEG is whole without the two bytes of its end marker.
  const whole = bytes.length - (kind === 'JPEG' ? 2 : 0);
  for (let length = shortest; length < whole; length++) {
    const words = new RegExp(`${kind} file is truncated.* ${length} bytes`);
    await rejects(loadImage(bytes.subarray(0, length)), 'bad-image', words);
  }
});

describe.each(['baseline.jpg', 'progressive.jpg', 'grey.jpg'])(
  '%s without its end marker',
  (name) => {
    const bytes = fixture(name);

    test.each([1, 2])('opens, %i bytes short', async (missing) =>
      assertImage(await loadImage(bytes.subarray(0, -missing)), await loadImage(bytes)),
    );

    test('is truncated if zeros stand for its last blocks', () =>
      rejects(
        loadImage(Buffer.concat([bytes.subarray(0, -6), Buffer.alloc(400)])),
        'bad-image',
        /truncated/,
      ));

    test('is refused with a PatchError whichever byte is spoilt', async () => {
      // This is a test of the checks before the decoder, so a browser that refuses all files stands in.
      vi.stubGlobal('VideoFrame', class {});
      vi.stubGlobal('createImageBitmap', () => Promise.reject(new Error('Refused')));
      onTestFinished(() => void vi.unstubAllGlobals());
      for (let at = 3; at < bytes.length - 2; at++) {
        const spoilt = Buffer.from(bytes.subarray(0, -2)).fill(at % 2 ? 0 : 0xfe, at, at + 1);
        await expect(loadImage(spoilt)).rejects.toBeInstanceOf(PatchError);
      }
    });
  },
);

test('options after the last argument are refused', () =>
  rejects(loadImage(file, {}, { maxSide: 1 }), 'invalid-argument', /would ignore "maxSide"/));

describe('a damaged PNG', () => {
  const flipped = Buffer.from(file);
  flipped[60] ^= 1;

  test.each([
    ['line endings', text(file.toString('latin1').replaceAll('\r\n', '\n'))],
    ['IDAT fails its checksum', flipped],
    ['cannot be decompressed', assemble(spec, chunk('IDAT', lines))],
    ['cannot be decompressed', assemble(spec, chunk('IDAT', deflateSync(lines).fill(0, 1, 2)))],
    ['cannot be decompressed', assemble(spec, chunk('IDAT', deflateSync(lines).fill(7, 2, 3)))],
    ['cannot be decompressed', assemble(spec, chunk('IDAT', deflateSync(lines).subarray(0, -20)))],
    ['fewer texels', assemble(spec, idat(lines.subarray(0, -1)))],
    ['fewer texels', assemble({ width: 32768, height: 32768 }, idat(lines))],
    ['fewer texels', assemble(spec)],
    ['unknown filter 5', assemble(spec, idat(Buffer.from(lines).fill(5, 0, 1)))],
    ['palette is missing', assemble({ ...spec, type: INDEXED }, idat(lines))],
    ['no colour type 2 of 4 bits', assemble({ ...spec, type: RGB, depth: 4 }, idat(lines))],
    ['declares 0 × 4', assemble({ ...spec, width: 0 }, idat(lines))],
    ['no chunk starts at byte 33', assemble(spec, Buffer.alloc(12), idat(lines))],
    ['does not start with a header', Buffer.concat([file.subarray(0, 8), file.subarray(33)])],
    ['Xcode', Buffer.concat([file.subarray(0, 8), chunk('CgBI', [1]), file.subarray(8)])],
  ])('is refused for "%s" (%#)', async (words, bytes) => {
    await rejects(loadImage(bytes), 'bad-image', new RegExp(`damaged: .*${words}`));
    assertImage(await loadImage(file), image);
  });
});

test('any header and chunks give an image or a PatchError', () => {
  const side = fc.integer({ min: 0, max: 9 });
  const depth = fc.constantFrom(1, 2, 4, 8, 16);
  const header = fc.record({
    width: side,
    height: side,
    depth,
    type: fc.nat(6),
    interlaced: fc.boolean(),
  });
  const extra = fc.tuple(
    fc.constantFrom('PLTE', 'tRNS', 'eXIf', 'IHDR'),
    fc.uint8Array({ maxLength: 24 }),
  );
  const rows = fc.uint8Array({ minLength: 700, maxLength: 700, max: 4 });
  const property = fc.asyncProperty(
    header,
    fc.array(extra),
    rows,
    async (fields, extras, bytes) => {
      const chunks = extras.map(([type, data]) => chunk(type, data));
      const result = await loadImage(assemble(fields, ...chunks, idat(bytes))).catch(
        (error) => error,
      );
      if (result instanceof Error) expect(result).toBeInstanceOf(PatchError);
      else expect(result.data.length).toBe(fields.width * fields.height * 4);
    },
  );
  return fc.assert(property, { seed: 1, numRuns: 400 });
});

describe('limits', () => {
  test.each([
    [65537, 1],
    [1, 65537],
    [32769, 32768],
    [2 ** 32 - 1, 2 ** 32 - 1],
  ])('a PNG of %i × %i is refused from its header alone', (width, height) => {
    const head = assemble({ width, height }).subarray(0, 40);
    const words = new RegExp(`${width} × ${height} texels; the limit is 65536 a side and 32768²`);
    return rejects(loadImage(head), 'limit', words);
  });

  test('the longest side loads', async () => {
    const longest = noisePng({ width: 65536, height: 1, type: GREY, depth: 1 });
    assertImage(await loadImage(longest.file), longest.image);
  });

  test.each([
    ['baseline.jpg', '\xff\xc0', 5, '\x40\x01\x40\0', '16384 × 16385'],
    ['baseline.jpg', '\xff\xc0', 7, '\x80\0', '32768 × 32'],
    ['lossy-alpha.webp', 'VP8X', 12, '\xff\xff\xff', '16777216 × 32'],
    ['lossless.avif', 'ispe', 8, '\0\x01\0\0', '65536 × 32'],
  ])('%s is refused before a browser sees it (%#)', (name, tag, offset, declared, size) => {
    const bytes = fixture(name);
    bytes.set(text(declared), bytes.indexOf(text(tag)) + offset);
    const words = new RegExp(`${size} texels; the limit is 32767 a side and 16384²`);
    return rejects(loadImage(bytes), 'limit', words);
  });

  test('a PNG of too many chunks', () => {
    const many = Buffer.alloc(12 * 2 ** 18, chunk('IDAT'));
    return rejects(loadImage(assemble(spec, many)), 'limit', /number of chunks.*at most 262144/);
  });

  test('a huge file is refused unread, and one that has changed is reported', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'texpatch-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const path = join(folder, 'huge');
    const huge = (head) => {
      writeFileSync(path, head);
      truncateSync(path, 2000 * 2 ** 20 + 1);
      return openAsBlob(path);
    };
    await rejects(loadImage(await huge('PK\x03\x04')), 'bad-image', /ZIP/);
    const blob = await huge(file);
    await rejects(loadImage(blob), 'limit', /file's size is 2097152001; pass at most 2097152000/);
    writeFileSync(path, file);
    await rejects(loadImage(blob), 'load-failed', /moved or changed/);
  });
});

test('an AVIF needs a browser', () =>
  rejects(loadImage(fixture('lossless.avif')), 'bad-image', /Only a browser.*AVIF.*pass a PNG/));

test.each([
  [/input is missing; pass a Blob, bytes or a URL/],
  [/input is null/, null],
  [/input is the string ""/, ''],
  [/input is an Array/, [...file]],
  [/input is a Promise/, Promise.resolve(file)],
  [/input is a Response/, new Response(file)],
  [/options is the string/, file, 'r8unorm'],
  [/unknown key "flipY"/, file, { flipY: true }],
  [/format is the string "rgb".*'rgba8unorm'/, file, { format: 'rgb' }],
  [/signal is an AbortController/, file, { signal: new AbortController() }],
  [/onProgress is 1/, file, { onProgress: 1 }],
])('a wrong argument: %s', (words, input, options) =>
  rejects(loadImage(input, options), 'invalid-argument', words),
);

test('bytes that were transferred away are empty', async () => {
  const bytes = Uint8Array.from(file);
  const inputs = [bytes, bytes.buffer, new DataView(bytes.buffer)];
  structuredClone(bytes, { transfer: [bytes.buffer] });
  for (const input of inputs) await rejects(loadImage(input), 'bad-image', /empty/);
});

test('a download that fails says why, and can be aborted', async () => {
  const controller = new AbortController();
  const server = createServer((request, response) => {
    if (request.url === '/whole') response.end(file);
    else if (request.url === '/missing') response.writeHead(404).end();
    else if (request.url === '/cut') response.write(file.subarray(0, 9), () => response.destroy());
    else controller.abort();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const at = (path) => `http://127.0.0.1:${server.address().port}/${path}`;

  assertImage(await loadImage(at('whole')), image);
  await rejects(loadImage(at('missing')), 'load-failed', /missing": the server answered 404/);
  await rejects(loadImage(at('cut')), 'load-failed', /Could not fetch/);
  await rejects(loadImage('wall.png'), 'load-failed', /For a local file, pass its bytes/);
  const stalled = loadImage(at('stalled'), { signal: controller.signal });
  await expect(stalled).rejects.toHaveProperty('name', 'AbortError');
});

test("a file past the caller's maxSide is refused from its header", async () => {
  const side = Math.max(image.width, image.height);
  assertImage(await loadImage(file, { maxSide: side }), image);
  const header = file.subarray(0, 60);
  await rejects(
    loadImage(header, { maxSide: side - 1 }),
    'limit',
    new RegExp(`${side - 1} a side`),
  );
});
