import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { chunk, writePng } from '../../image/png.ts';
import { fixture } from '../../image/variants.ts';
import { assertTexels, noise, solid } from '../../support/images.ts';
import { hasSamples, sample } from '../../support/samples.ts';
import { file, imageOf, pngOf, texelOf } from './editor.ts';
import {
  decodeInBrowser,
  deepPngOf,
  deepSamplesOf,
  encodeInBrowser,
  hdrOf,
  tgaOf,
} from './formats.ts';
import { useEditor } from './site.ts';

const { site, editor } = useEditor();

test('a PNG comes back unchanged, under its own name, which stays text', async () => {
  const name = '<img src=x onerror=alert(1)> & ü.v2.png';
  const original = noise(65, 33);
  await editor.open(file(name, pngOf(original)));
  expect(await editor.text('#name')).toBe(name);
  expect(await editor.page.$('img')).toBeNull();
  const exported = await editor.download();
  expect(exported.name).toMatch(/& ü\.v2\.png$/);
  assertTexels(imageOf(exported.bytes).data, original);
});

test('a grey PNG stays grey until it gains colour', async () => {
  const grey = { width: 40, height: 40, data: Buffer.from(solid(40, 40, [77, 77, 77, 255]).data) };
  await editor.open(file('grey.png', PNG.sync.write(grey, { colorType: 0 })));
  expect(PNG.sync.read((await editor.download()).bytes)).toMatchObject({ colorType: 0, ...grey });
  await editor.tap(20, 20);
  expect(PNG.sync.read((await editor.download()).bytes).colorType).toBe(2);
});

test('a PNG keeps its gamma, and an EXR opens as HDR', async () => {
  const gamma = chunk('gAMA', [0, 1, 134, 160]);
  await editor.open(
    file('linear.png', writePng({ width: 1, height: 1, samples: [1, 2, 3, 4] }, gamma)),
  );
  expect((await editor.download()).bytes.includes(gamma)).toBe(true);
  await editor.open(file('ramps.exr', fixture('piz.exr')));
  expect(await editor.text('#shape')).toBe('21 × 35 · HDR');
});

test('16 bits survive, and either depth can be exported from either', async () => {
  const samples = [0, 1, 32769, 65535, 257, 514, 65534, 0];
  await editor.open(file('deep.png', deepPngOf(2, 1, Uint16Array.from(samples))));
  const exported = async () => deepSamplesOf((await editor.download()).bytes);
  const exportedAt = async (bits) => deepSamplesOf((await editor.exportAs('png', { bits })).bytes);
  expect(await exported()).toEqual({ depth: 16, samples });
  expect(await exportedAt(8)).toEqual({ depth: 8, samples: [0, 0, 128, 255, 1, 2, 255, 0] });

  await editor.openImage(solid(1, 1, [0, 1, 128, 255]));
  expect(await exportedAt(16)).toEqual({ depth: 16, samples: [0, 257, 32896, 65535] });
});

test.each(['jpeg', 'webp'])(
  'a %s opens as the browser decodes it, whatever its name',
  async (type) => {
    const bytes = await encodeInBrowser(editor.page, `image/${type}`);
    await editor.open(file(`${type}.png`, bytes));
    assertTexels((await editor.exported()).data, await decodeInBrowser(editor.page, bytes));
  },
);

test('a dropped TGA opens upright, and one dropped on the panel becomes a stamp', async () => {
  const original = noise(21, 13);
  const input = await editor.page.createCDPSession();
  const drop = async (path, x) => {
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      await input.send('Input.dispatchDragEvent', { type, x, y: 300, data });
    }
  };
  await drop(file('dropped.tga', tgaOf(original)), 300);
  await editor.shows('#name', 'dropped.tga');
  assertTexels((await editor.exported()).data, original);
  await drop(file('sticker.tga', tgaOf(original)), 700);
  await editor.control('sticker.tga', 'radio');
  await editor.click('Remove this stamp');
  await editor.until(() => !document.querySelector('[aria-label="sticker.tga"]'));
});

test('a pasted image opens', async () => {
  const original = solid(9, 5, [10, 200, 30, 255]);
  await editor.page.evaluate(async (encoded) => {
    const png = new Blob([Uint8Array.fromBase64(encoded)], { type: 'image/png' });
    await navigator.clipboard.write([new ClipboardItem({ 'image/png': png })]);
  }, pngOf(original).toString('base64'));
  await editor.page.keyboard.press('v', { commands: ['Paste'] });
  await editor.shows('#shape', '9 × 5');
  assertTexels((await editor.exported()).data, original);
});

test('an HDR file keeps values past 1, and its export says first that it will clip them', async () => {
  // An exponent of 129 makes a mantissa of 128 into 1, and each one more doubles it.
  await editor.open(
    file(
      'sky.hdr',
      hdrOf([
        [128, 32, 0, 129],
        [128, 32, 0, 131],
      ]),
    ),
  );
  await editor.hover(1, 0);
  await editor.shows('#value', 'R 4.0000  G 1.0000  B 0.0000  A 1.0000');
  const { bytes } = await editor.download(async () => {
    await editor.click('Export PNG');
    expect(await editor.shows('dialog', 'will clip')).toMatch(
      /range: 1\. The highest value is 4\./,
    );
    await editor.click('Clip and export');
  });
  // As shown: a quarter of full light is 0.5371 in sRGB.
  expect(deepSamplesOf(bytes).samples).toEqual([65535, 35199, 0, 65535, 65535, 65535, 0, 65535]);
});

test('a new texture has the size, depth and fill that were asked for', async () => {
  await editor.openBlank(256, 300, { fill: 'White' });
  assertTexels((await editor.exported()).data, solid(256, 300, [255, 255, 255, 255]));
  await editor.keys('n');
  await editor.type(await editor.control('Width', 'combobox'), '32,769');
  await editor.shows('dialog', 'from 256 to 32768');
  expect(await editor.page.$eval('[type=submit]', ({ disabled }) => disabled)).toBe(true);
  await editor.keys('Escape');
});

test('a bad file and too little memory each get their message, and the work is kept', async () => {
  await editor.openImage(noise(64, 64));
  await editor.tap(10, 10);
  const kept = await editor.exported();
  await editor.tap(60, 60);

  const png = pngOf(noise(64, 64));
  const hugeTga = Buffer.from(tgaOf(noise(4, 4))).fill(255, 12, 16);
  for (const [name, bytes, cause] of [
    ['notes.png', 'Not an image', 'is text'],
    ['half.png', png.subarray(0, 900), 'truncated'],
    ['half.tga', tgaOf(noise(8, 8)).subarray(0, 99), 'truncated'],
    ['huge.tga', hugeTga, '65535 × 65535'],
    [
      'half.hdr',
      hdrOf([
        [1, 1, 1, 128],
        [1, 1, 1, 128],
      ]).subarray(0, -4),
      'truncated',
    ],
    [
      'packed.hdr',
      hdrOf(
        [
          [2, 2, 0, 8],
          [136, 9, 136, 9],
        ],
        8,
      ),
      'truncated',
    ],
  ]) {
    await editor.pick('Open', file(name, bytes));
    expect(await editor.notice(`${name} could not be opened`)).toContain(cause);
  }
  // SwiftShader has no room for one texture of a GiB.
  await editor.create(8192, 8192, { depth: '16-bit' });
  await editor.notice('Not enough memory');
  site.forgive(/Invalid Texture/);

  await editor.click('Undo');
  assertTexels((await editor.exported()).data, kept);
});

test('opening a file asks about unexported work, which can be kept or exported first', async () => {
  await editor.openImage(solid(64, 64, [0, 0, 0, 255]));
  await editor.click('Paint splat', 'radio');
  await editor.tap(32, 32);
  const [name, next] = [await editor.text('#name'), file('next.png', pngOf(noise(8, 8)))];
  await editor.pick('Open', next);
  await editor.shows('dialog', `${name} has changes`);
  await editor.keys('Escape');
  await editor.until(() => !document.querySelector('dialog'));
  expect(await editor.text('#name')).toBe(name);

  await editor.pick('Open', next);
  const exported = await editor.download(() => editor.click('Export first'));
  expect(exported.name).toBe(name);
  expect(texelOf(imageOf(exported.bytes), 32, 32)).not.toEqual([0, 0, 0, 255]);
  await editor.shows('#name', 'next.png');
});

test('a long export shows its progress, leaves the page live, and can be cancelled', async () => {
  await editor.openBlank(32768, 32768);
  await editor.click('Export PNG');
  await editor.until(() => document.querySelector('progress')?.value > 0);
  await editor.click('Cancel');
  await editor.until(() => !document.querySelector('.task'));
  expect(await editor.page.$('[role=alert]')).toBeNull();
});

test.runIf(hasSamples)('real AVIF, TGA and HDR files open', async () => {
  const avif = sample('formats/plum-blossom-small.profile1.8bpc.yuv444.alpha-full.avif');
  await editor.open(avif);
  const alphas = ({ data }) => [...data].filter((_, i) => i % 4 === 3);
  expect(alphas(await editor.exported())).toEqual(
    alphas(await decodeInBrowser(editor.page, readFileSync(avif))),
  );
  await editor.open(sample('formats/godot_icon.tga'));
  expect(await editor.text('#shape')).toBe('256 × 384 · 8-bit');
  await editor.open(sample('formats/spiaggia_di_mondello_1k.hdr'));
  expect(await editor.text('#shape')).toBe('1024 × 512 · HDR');
});
