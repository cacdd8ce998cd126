// TGA, HDR, EXR, JPEG and WebP files that are cut, spoilt, too large or of a kind that is not read.

import { deflateSync } from 'node:zlib';
import { PatchError } from 'texpatch';
import { loadImage } from 'texpatch/image';
import { expect, onTestFinished, test, vi } from 'vitest';
import { random } from '../support/images.ts';
import { rejects } from '../support/rig.ts';
import { exrOf, hdrOf, ints, tgaOf } from './handmade.ts';
import { fixture, typeOf } from './variants.ts';

const numbered = (count) => Array.from({ length: count }, (_, i) => `n${i}`);
const spoilt = (name, tag, offset, byte) => {
  const file = fixture(name);
  const at = file.indexOf(tag, 0, 'latin1') + offset;
  return file.fill(byte, at, at + 1);
};

test('the handmade files open when nothing is wrong with them', async () => {
  const files = [
    exrOf({}),
    exrOf({ compression: 3 }, deflateSync(Buffer.alloc(2))),
    tgaOf({}, [1, 2, 3, 4]),
    hdrOf('-Y 1 +X 1', [1, 2, 3, 4]),
  ];
  for (const file of files) expect(await loadImage(file)).toMatchObject({ width: 1, height: 1 });
});

test.each([
  ['EXR file has deep data', exrOf({ version: 0x802 })],
  ['EXR file has more than one part', exrOf({ version: 0x1002 })],
  ['EXR file has version 3', exrOf({ version: 3 })],
  ['EXR file has compression number 10', exrOf({ compression: 10 })],
  ['EXR file has a subsampled', exrOf({ step: 2 })],
  ['attribute tiles is missing', exrOf({ version: 0x202 })],
  ['tiles are 0 × 4', exrOf({ version: 0x202, attributes: { tiles: ints(0, 4, 0) } })],
  ['it has no channel', exrOf({ names: [] })],
  ['declares -4 × 1', exrOf({ width: -4 })],
  ['chunk 0 is missing', exrOf({ attributes: { dataWindow: ints(0, 5, 0, 5) } })],
  ['cannot be decompressed', exrOf({ compression: 3 }, deflateSync(Buffer.alloc(2 ** 24)))],
  [
    'cannot be decompressed',
    exrOf({ compression: 8 }, Buffer.concat([ints(2, 0, 0, 1), Buffer.alloc(99)])),
  ],
  ['TGA file has image type 3 with a depth of 24', tgaOf({ type: 3, bits: 24 })],
  ['TGA file has interleaving', tgaOf({ descriptor: 0x40 })],
  ['palette is missing', tgaOf({ type: 1, bits: 8 }, [0])],
  ['TGA file is truncated', tgaOf({ width: 30000, height: 30000, type: 10 }, [255, 1, 2, 3, 4])],
  ['HDR file has the format "32-bit_rle_xyze"', hdrOf('-Y 1 +X 1', [], 'FORMAT=32-bit_rle_xyze')],
  ['declares no size', hdrOf('wide')],
  ['a run does not fit its row', hdrOf('-Y 1 +X 8', [2, 2, 0, 8, 137, 0])],
  ['a row has the wrong length', hdrOf('-Y 1 +X 8', [2, 2, 0, 9, 136, 0])],
  ['JPEG file has a depth of 12 bits', spoilt('baseline.jpg', '\xff\xc0', 4, 12)],
  ['JPEG file has arithmetic coding', spoilt('baseline.jpg', '\xff\xc0', 1, 0xc9)],
  ['JPEG file is damaged: .*Huffman', spoilt('baseline.jpg', '\xff\xc4', 5, 0xf7)],
  [
    'JPEG file is damaged: .*premature end',
    Buffer.concat([fixture('grey.jpg').subarray(0, -9), Buffer.of(0xff, 0xd9)]),
  ],
  ['WebP file is damaged', fixture('lossless.webp').fill(0xf7, 26, 42)],
  ['WebP file has animation', spoilt('lossy-alpha.webp', 'VP8X', 8, 0x12)],
])('the message says "%s" (%#)', (words, file) =>
  rejects(loadImage(file), 'bad-image', new RegExp(words)),
);

test.each([
  ['EXR file declares 65537 × 1', exrOf({ width: 65537 })],
  ['EXR file declares 16385 × 16384', exrOf({ width: 16385, height: 16384 })],
  ['number of channels', exrOf({ names: numbered(1025) })],
  [
    'number of attributes',
    exrOf({ attributes: Object.fromEntries(numbered(4094).map((it) => [it, ints(0)])) }),
  ],
  [
    'number of chunks',
    exrOf({ width: 513, height: 512, version: 0x202, attributes: { tiles: ints(1, 1, 0) } }),
  ],
  [
    "size of the EXR file's chunks",
    exrOf({ width: 65536, height: 256, compression: 9, names: numbered(9) }),
  ],
  ['TGA file declares 65535 × 65535', tgaOf({ width: 65535, height: 65535 })],
  ['HDR file declares 16385 × 16384', hdrOf('-Y 16384 +X 16385')],
])('the limit is named in "%s"', (words, file) =>
  rejects(loadImage(file), 'limit', new RegExp(words)),
);

test.each(['zip.exr', 'radiance.hdr', 'rgba.tga'])('%s is held to maxSide', (name) =>
  rejects(loadImage(fixture(name), { maxSide: 34 }), 'limit', /21 × 35 texels; the limit is 34/),
);

// A file is known as its type from the length beside it.
test.each([
  ['piz.exr', 4],
  ['tiles.exr', 4],
  ['radiance.hdr', 48],
  ['rgb-rle.tga', 17],
  ['palette.tga', 17],
])('%s cut at any byte is truncated', async (name, shortest) => {
  const file = fixture(name);
  for (let length = shortest; length < file.length; length++) {
    const words = new RegExp(`${typeOf(name).toUpperCase()} file is truncated.* ${length} bytes`);
    await rejects(loadImage(file.subarray(0, length)), 'bad-image', words);
  }
});

const ROUNDS = Number(process.env.TEXPATCH_FUZZ_ROUNDS ?? 150);

/** Spoils a few bytes in each round, and counts what comes of that. Any other error fails the test. */
async function fuzz(name) {
  const next = random([...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0));
  const below = (limit) => Math.floor(next() * limit);
  const [original, counts] = [fixture(name), { opened: 0, refused: 0 }];
  for (let round = 0; round < ROUNDS; round++) {
    const file = Buffer.from(original);
    for (let count = 1 + below(3); count > 0; count--) {
      file[below(round % 4 ? file.length : 32)] = [0, 1, 128, 255, below(256)][below(5)];
    }
    try {
      const { width, height, data } = await loadImage(file, { maxSide: 512 });
      expect(data.length).toBe(width * height * 4);
      counts.opened++;
    } catch (error) {
      if (!(error instanceof PatchError))
        throw new Error(`Round ${round} threw.`, { cause: error });
      counts.refused++;
    }
  }
  return counts;
}

test.each([
  ...['rle', 'zip', 'piz', 'pxr24', 'b44a', 'dwaa', 'mixed', 'tiles', 'aces'].map(
    (it) => `${it}.exr`,
  ),
  ...['rgb-rle', 'palette', 'five-bits'].map((it) => `${it}.tga`),
  'radiance.hdr',
])('%s with random bytes gives an image or a PatchError', async (name) => {
  const { opened, refused } = await fuzz(name);
  expect(Math.min(opened, refused)).toBeGreaterThan(0);
});

test.each(['progressive.jpg', 'lossy-alpha.webp'])(
  'the structure of %s with random bytes gives a PatchError',
  async (name) => {
    // Only the parsers before the decoder are ours, so a browser that refuses all files stands in.
    vi.stubGlobal('VideoFrame', class {});
    vi.stubGlobal('createImageBitmap', () => Promise.reject(new Error('Refused')));
    onTestFinished(() => void vi.unstubAllGlobals());
    expect((await fuzz(name)).refused).toBe(ROUNDS);
  },
);
