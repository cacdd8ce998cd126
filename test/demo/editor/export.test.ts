import { loadImage } from 'texpatch/image';
import { expect, test } from 'vitest';
import { assertTexels, noise, solid } from '../../support/images.ts';
import { file, imageOf, pngOf } from './editor.ts';
import { hdrOf } from './formats.ts';
import { useEditor } from './site.ts';

const { editor } = useEditor();
const isExported = async () => {
  await editor.until(() => !document.querySelector('.task'));
  return (await editor.page.$('#unexported')) === null;
};

test('a map goes out in every format, and only a lossless one counts as exported', async () => {
  await editor.openImage(solid(64, 64, [90, 140, 200, 255]));
  for (const [type, extension, lossless] of [
    ['tga', 'tga', true],
    ['webp', 'webp', true],
    ['exr', 'exr', true],
    ['jpeg', 'jpg', false],
    ['hdr', 'hdr', false],
  ]) {
    await editor.click('Add a layer');
    await editor.page.waitForSelector('#unexported');
    const { name, bytes } = await editor.exportAs(type, { name: 'wall' });
    const { data } = await loadImage(bytes);
    // The float formats hold linear light.
    const expected = data instanceof Float32Array ? [0.102, 0.262, 0.578] : [90, 140, 200];
    for (const [i, value] of expected.entries()) expect(data[i] / value).toBeCloseTo(1, 1);
    expect([name, await isExported()]).toEqual([`wall.${extension}`, lossless]);
  }
});

test('an HDR that goes out as a PNG does not count as exported', async () => {
  await editor.open(file('dusk.hdr', hdrOf([[128, 32, 0, 128]])));
  await editor.click('Add a layer');
  await editor.download();
  expect(await isExported()).toBe(false);
  await editor.exportAs('exr');
  expect(await isExported()).toBe(true);
});

test('a stamp that is added during an export lets both finish', async () => {
  await editor.openBlank(8192, 8192);
  const { bytes } = await editor.download(async () => {
    await editor.click('Export PNG');
    await editor.shows('.task', 'Exporting');
    await editor.addStamp(file('decal.png', pngOf(noise(8, 8))));
  });
  expect(bytes.readUInt32BE(16)).toBe(8192);
});

test('the notice of a failure goes with the next success', async () => {
  await editor.pick('Open', file('junk.png', 'Not an image'));
  await editor.shows('[role=alert]', 'junk.png could not be opened');
  await editor.openImage(noise(8, 8));
  expect(await editor.page.$('[role=alert]')).toBeNull();
});

test('a file that was chosen once is overwritten in place', async () => {
  // The browser's own dialog cannot be driven, so the page's private file system gives the file.
  await editor.page.evaluateOnNewDocument(() => {
    globalThis.showSaveFilePicker = async ({ suggestedName }) =>
      (globalThis.chosen = await (await navigator.storage.getDirectory()).getFileHandle(
        suggestedName,
        { create: true },
      ));
  });
  await editor.saved();
  await editor.reload();
  const original = noise(40, 30);
  await editor.openImage(original);
  const saved = async () => {
    await editor.shows('.notice', 'Saved image');
    await editor.until(() => !document.querySelector('.task, #unexported'));
    const bytes = await editor.page.evaluate(async () => [
      ...(await (await chosen.getFile()).bytes()),
    ]);
    return imageOf(Buffer.from(bytes));
  };
  await editor.click('Export as');
  await editor.click('Save in place…');
  assertTexels((await saved()).data, original);
  await editor.click('Add a fill layer');
  await editor.page.waitForSelector('#unexported');
  await editor.keys('Control+s');
  assertTexels((await saved()).data, solid(40, 30, [230, 71, 41, 255]));
});
