import { readdirSync } from 'node:fs';
import { apply, crop, flatten } from 'texpatch/reference';
import { expect, test } from 'vitest';
import { assertTexels, noise, solid } from '../../support/images.ts';
import { hasSamples, sample } from '../../support/samples.ts';
import { file, imageOf, pngOf, stampAt, texelOf } from './editor.ts';
import { useEditor } from './site.ts';

const { editor } = useEditor();
const [wall, decal] = [solid(100, 70, [200, 180, 40, 255]), noise(15, 10, 2)];
const stamped = (at) => stampAt(solid(100, 70, [0, 0, 0, 0]), decal, at, { blend: 'over' });
const rows = () => expect.poll(() => editor.layers());
const shows = async (...layers) =>
  assertTexels((await editor.exported()).data, flatten([{ image: wall }, ...layers], wall));

test('a layer has its own paint, blend, opacity and thumbnail, each an undo step', async () => {
  await editor.openImage(wall);
  await editor.addStamp(file('decal.png', pngOf(decal)));
  await editor.click('Add a layer');
  await editor.tap(30, 30);
  await editor.choose('Layer blend', 'multiply');
  await editor.set({ 'Layer opacity': 60 });
  const layer = { image: stamped([30, 30]), blend: 'multiply', opacity: 0.6 };
  await shows(layer);
  await editor.shows('#history', '4 steps');
  const alphaInThumbnail = (x) =>
    editor.page.$eval(
      '.layers canvas',
      (canvas, x) => canvas.getContext('2d').getImageData(x, 26, 6, 6).data.some(Boolean),
      x,
    );
  expect([await alphaInThumbnail(26), await alphaInThumbnail(70)]).toEqual([true, false]);

  await editor.click('Hide Layer 1');
  await editor.tap(60, 30);
  await editor.shows('.notice', 'Layer 1 is hidden');
  await shows();
  await editor.click('Undo');
  await shows(layer);
});

test('on a mask the eraser hides the layer, and the brush shows it again', async () => {
  await editor.click('Add a mask');
  await editor.click('Eraser');
  await editor.set({ Size: 60, Hardness: 100 });
  await editor.tap(30, 30);
  await shows();
  await editor.click('Brush');
  await editor.set({ Size: 60, Hardness: 100 });
  await editor.tap(30, 30);
  await shows({ image: stamped([30, 30]), blend: 'multiply', opacity: 0.6 });
});

test('layers are renamed, grouped and moved, by pointer and by keys', async () => {
  const name = '<b>Rust</b> & "dirt"';
  await editor.click('Add a layer');
  await (await editor.control('Layer 2')).focus();
  await editor.keys('F2');
  await editor.control('Layer name', 'textbox');
  await editor.page.keyboard.type(`${name}\n`);
  await editor.click('Put in a group');
  await rows().toEqual(['Group 1', ` ${name}`, 'Layer 1', 'Background']);

  await (await editor.control('Layer 1')).focus();
  for (const expected of [
    ['Group 1', ` ${name}`, ' Layer 1', 'Background'],
    ['Group 1', ' Layer 1', ` ${name}`, 'Background'],
    ['Layer 1', 'Group 1', ` ${name}`, 'Background'],
  ]) {
    await editor.keys('Alt+ArrowUp');
    await rows().toEqual(expected);
  }
  const boxes = await Promise.all(
    (await editor.page.$$('.layers li')).map((it) => it.boundingBox()),
  );
  const [from, to] = [boxes[0], boxes[1]].map(({ x, y, width, height }) => [
    x + width / 2,
    y + 0.8 * height,
  ]);
  await editor.dragOver([from, [from[0], from[1] + 8], to, [to[0] + 2, to[1]]]);
  await rows().toEqual(['Group 1', ' Layer 1', ` ${name}`, 'Background']);
});

test('the autosave, OpenRaster and PSD each keep the layers', async () => {
  const [layers, picture] = [await editor.layers(), await editor.exported()];
  await editor.saved();
  await editor.reload();
  await rows().toEqual(layers);
  assertTexels((await editor.exported()).data, picture);
  await editor.control('Mask of Layer 1');
  for (const type of ['ora', 'psd']) {
    const { name, bytes } = await editor.exportAs(type, { name: ' wall v2.PNG ' });
    expect([name, await editor.page.$('[role=alert]')]).toEqual([`wall v2.${type}`, null]);
    await editor.open(file(name, bytes));
    await rows().toEqual(layers);
    assertTexels(imageOf((await editor.exportAs('png')).bytes).data, picture, 1);
  }
});

test('Revert takes the added layers away, and merging and deleting can be undone', async () => {
  await editor.openImage(wall);
  await editor.click('Stamp');
  await editor.click('decal.png', 'radio');
  await editor.click('Add a layer');
  await editor.tap(50, 30);
  await editor.click('Duplicate');
  await editor.click('Merge down');
  const twice = stamped([50, 30]);
  apply(twice, crop(twice), { blend: 'over' });
  await shows({ image: twice });
  for (const action of ['Delete the layer', 'Revert']) {
    await editor.click(action);
    await rows().toEqual(['Background']);
    await editor.click('Undo');
    await shows({ image: twice });
  }
  await editor.click('Add a fill layer');
  await editor.saved();
  await editor.reload();
  expect(texelOf(await editor.exported(), 0, 0)).toEqual([230, 71, 41, 255]);
});

test.runIf(hasSamples)(
  'a PSD from Photoshop opens with its layers, and names what it loses',
  async () => {
    const name = readdirSync(sample('layered')).find((it) => /adjust/i.test(it));
    await editor.open(sample(`layered/${name}`));
    expect(await editor.notice('Not all of')).toMatch(/adjustment/i);
  },
);
