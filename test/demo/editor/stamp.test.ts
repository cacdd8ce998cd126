import { readFileSync } from 'node:fs';
import { apply, createImage, crop, restore, save } from 'texpatch/reference';
import { expect, test } from 'vitest';
import { assertTexels, noise } from '../../support/images.ts';
import { hasSamples, sample } from '../../support/samples.ts';
import { file, imageOf, pngOf, stampAt, texelOf } from './editor.ts';
import { decodeInBrowser } from './formats.ts';
import { useEditor } from './site.ts';

const { editor } = useEditor();
const decal = noise(15, 10, 2);

test('the editor opens on a sample, which a click stamps and Undo returns to', async () => {
  const canvas = await editor.page.$('::-p-aria(Texture)');
  await canvas.click();
  const stamped = await editor.exported();
  await editor.click('Undo');
  const original = await editor.exported();

  const middle = { x: 380, y: 380, width: 264, height: 264 };
  expect(texelOf(stamped, 512, 512)).not.toEqual(texelOf(original, 512, 512));
  restore(stamped, save(original, middle));
  assertTexels(stamped.data, original);
});

test('an image from disk is stamped at the pointer with each blend', async () => {
  const expected = noise(100, 70);
  await editor.openImage(expected);
  await editor.addStamp(file('decal.png', pngOf(decal)));
  await editor.choose('Blend', 'cutout');
  await editor.set({ Threshold: 90 });

  const blends = await (await editor.control('Blend', 'combobox')).$$eval('option', (options) =>
    options.map(({ value }) => value),
  );
  expect(blends).toHaveLength(25);
  for (const [i, blend] of blends.entries()) {
    // They overlap each other, and the texture's edges.
    const at = [2 + (i % 7) * 16, 3 + Math.floor(i / 7) * 21 + (i % 2) * 4];
    await editor.choose('Blend', blend);
    await editor.tap(...at);
    stampAt(expected, decal, at, { blend, threshold: 90 });
  }
  assertTexels((await editor.exported()).data, expected);
});

test('scale, rotation, mirroring and opacity are typed as people type them', async () => {
  const expected = noise(100, 70);
  await editor.openImage(expected);
  await editor.choose('Blend', 'over');
  await editor.set({ Scale: ' 200 %', Rotation: '−30°', Opacity: '59,8' });
  await editor.click('Mirror', 'checkbox');
  await editor.tap(50, 30);
  const style = { blend: 'over', scale: [-2, 2], rotation: -Math.PI / 6, opacity: 0.6 };
  apply(expected, decal, { ...style, x: 35, y: 20, filter: 'linear' });
  assertTexels((await editor.exported()).data, expected);

  await editor.set({ Scale: 100, Rotation: 0, Opacity: 'all' });
  expect(await editor.page.$eval('[aria-label="Opacity value"]', (box) => box.value)).toBe('60%');
  await editor.set({ Opacity: 500 });
  await editor.click('Mirror', 'checkbox');
});

test('the preview follows the pointer, and is never exported', async () => {
  const original = noise(100, 70);
  await editor.openImage(original);
  const plain = await editor.seen();
  const shownAt = async (x, y) => {
    const pixel = await editor.pixelOf(x, y);
    return `${texelOf(await editor.seen(), ...pixel)}` !== `${texelOf(plain, ...pixel)}`;
  };
  await editor.choose('Blend', 'replace');
  await editor.hover(20, 20);
  await expect.poll(() => shownAt(24, 22), { timeout: 60_000 }).toBe(true);
  await editor.hover(70, 40);
  await expect.poll(() => shownAt(24, 22), { timeout: 60_000 }).toBe(false);
  expect(await shownAt(74, 42)).toBe(true);

  const { bytes } = await editor.download(() => editor.keys('Control+s'));
  assertTexels(imageOf(bytes).data, original);
});

test('Restore, Undo, Redo and Revert each give back exact texels', async () => {
  const original = noise(100, 70);
  const expected = crop(original);
  await editor.openImage(original);
  for (const at of [
    [20, 20],
    [26, 24],
  ]) {
    await editor.tap(...at);
    stampAt(expected, decal, at);
  }
  const stamped = crop(expected);
  await editor.click('Restore');
  await editor.drag([
    [28, 40],
    [18, 19],
  ]);
  restore(expected, save(original, { x: 18, y: 19, width: 11, height: 22 }));
  assertTexels((await editor.exported()).data, expected);
  expect(await editor.text('#history')).toMatch(/3 steps · [\d.]+ [KM]iB GPU/);

  await editor.keys('Control+z');
  assertTexels((await editor.exported()).data, stamped);
  await editor.keys('Control+Shift+Z');
  await editor.click('Revert');
  assertTexels((await editor.exported()).data, original);
  await editor.click('Undo');
  assertTexels((await editor.exported()).data, expected);
});

test('in clean mode only the last stamp shows, and one Undo brings back the one before', async () => {
  const original = noise(100, 70);
  await editor.openImage(original);
  await editor.keys('s');
  await editor.click('Clean mode', 'checkbox');
  await editor.tap(20, 20);
  await editor.tap(70, 40);
  assertTexels((await editor.exported()).data, stampAt(crop(original), decal, [70, 40]));
  await editor.click('Undo');
  assertTexels((await editor.exported()).data, stampAt(crop(original), decal, [20, 20]));
  await editor.click('Clean mode', 'checkbox');
});

test('a tiled view wraps a stamp round the edges, and locked channels stay', async () => {
  const expected = noise(100, 70);
  await editor.openImage(expected);
  const toggle = async () => {
    await editor.click('Lock green');
    await editor.click('Lock alpha');
    await editor.keys('t');
  };
  await toggle();
  await editor.tap(101, -2, { tiled: true });
  stampAt(expected, decal, [1, 68], { wrap: true, channels: 'rb' });
  assertTexels((await editor.exported()).data, expected);
  await toggle();
});

test('the keyboard alone moves a cursor and stamps', async () => {
  const expected = noise(100, 70);
  await editor.openImage(expected);
  await editor.page.focus('[aria-label=Texture]');
  for (const key of ['Shift+ArrowRight', 'Shift+ArrowRight', 'Shift+ArrowUp', 'Enter']) {
    await editor.keys(key);
  }
  const { bytes } = await editor.download(() => editor.keys('Control+s'));
  assertTexels(imageOf(bytes).data, stampAt(expected, decal, [52, 34]));
});

test.runIf(hasSamples)('real decals go on a 2K photograph, and a part is restored', async () => {
  const path = sample('textures/Bricks032_2K_Color.jpg');
  const original = createImage(await decodeInBrowser(editor.page, readFileSync(path)));
  const expected = crop(original);
  await editor.open(path);
  await editor.choose('Blend', 'cutout');
  await editor.set({ Threshold: 128 });
  for (const [name, blend, at] of [
    ['scifi_1_albedo', 'replace', [500, 500]],
    ['kenney_scorch_02', 'threshold', [1500, 400]],
    ['freedoom_tre2a0', 'cutout', [1000, 1500]],
    ['paint', 'over', [700, 700]],
  ]) {
    const decal = sample(`decals/${name}.png`);
    await editor.addStamp(decal);
    await editor.choose('Blend', blend);
    await editor.tap(...at);
    stampAt(expected, imageOf(readFileSync(decal)), at, { blend, threshold: 128 });
  }
  await editor.click('Restore');
  await editor.drag([
    [600, 100],
    [1499, 649],
  ]);
  restore(expected, save(original, { x: 600, y: 100, width: 900, height: 550 }));
  assertTexels((await editor.exported()).data, expected);
});
