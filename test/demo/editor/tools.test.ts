import * as reference from 'texpatch/reference';
import { expect, test } from 'vitest';
import { assertTexels, noise, solid } from '../../support/images.ts';
import { file, pngOf, stampAt, texelOf } from './editor.ts';
import { useEditor } from './site.ts';

const { editor } = useEditor();
const [BLUE, WHITE] = [
  [16, 64, 240, 255],
  [255, 255, 255, 255],
];
const decal = noise(15, 10, 2);
const textIn = (name) => editor.page.$eval(`[aria-label="${name} value"]`, ({ value }) => value);
const shows = async (expected) => assertTexels((await editor.exported()).data, expected);

async function holding(key, action) {
  await editor.page.keyboard.down(key);
  await action();
  await editor.page.keyboard.up(key);
}

async function pencil() {
  await editor.click('Brush');
  await editor.set({ Colour: '1040f0', Size: 1, Hardness: 100 });
}

test('a shortcut works after choosing a blend, and after typing a size', async () => {
  await editor.click('Brush');
  await (await editor.control('Blend', 'combobox')).focus();
  await editor.keys('e');
  await editor.shows('.panel h2', 'Eraser');
  await editor.page.focus('[aria-label="Size value"]');
  await editor.page.keyboard.type('80]');
  await expect.poll(() => textIn('Size')).toBe('100');
});

test('a Shift-click draws a line, which symmetry mirrors', async () => {
  const expected = solid(100, 70, WHITE);
  await editor.openImage(expected);
  await pencil();
  await editor.unfold('Symmetry');
  await editor.choose('Mirror', 'y');
  await editor.tap(10, 20);
  await holding('Shift', () => editor.tap(60, 20));
  await editor.choose('Mirror', 'none');
  for (const y of [20, 49]) reference.fill(expected, BLUE, { x: 10, y, width: 51, height: 1 });
  await shows(expected);
});

test('a selection bounds strokes, fills and filters, until it is dropped', async () => {
  const expected = noise(100, 70);
  const [first, second] = [20, 60].map((x) => ({ x, y: 10, width: 21, height: 31 }));
  await editor.openImage(expected);
  await editor.click('Select');
  await editor.drag([
    [20, 10],
    [40, 40],
  ]);
  await editor.click('Filter');
  await editor.choose('Kind', 'invert');
  await editor.click('Filter the selection');
  reference.invert(expected, { rect: first });
  await editor.click('Select');
  await holding('Shift', () =>
    editor.drag([
      [60, 10],
      [80, 40],
    ]),
  );
  await editor.click('Brush');
  await editor.drag([
    [0, 20],
    [99, 20],
  ]);
  for (const rect of [first, second]) reference.fill(expected, BLUE, { ...rect, y: 20, height: 1 });
  await shows(expected);

  await editor.openImage(solid(100, 70, WHITE));
  await editor.click('Select');
  await editor.choose('Shape', 'lasso');
  await editor.drag([
    [10, 10],
    [90, 10],
    [10, 60],
  ]);
  await editor.click('Fill');
  await editor.tap(5, 5);
  const filled = await editor.exported();
  expect(
    [
      [20, 20],
      [80, 50],
      [5, 5],
    ].map((at) => texelOf(filled, ...at)),
  ).toEqual([BLUE, WHITE, WHITE]);
  await editor.keys('Control+d');
  await editor.click('Fill the layer');
  await shows(solid(100, 70, BLUE));
});

test('every filter gives what the reference gives', async () => {
  const expected = noise(60, 40);
  await editor.openImage(expected);
  await editor.click('Filter');
  for (const [kind, settings, call, options] of [
    ['blur', { Radius: 3 }, 'blur', { radius: 3 }],
    ['sharpen', { Amount: 150 }, 'sharpen', { radius: 2, amount: 1.5 }],
    ['levels', { Black: 20, Gamma: 200 }, 'levels', { black: 20, gamma: 2 }],
    ['hue', { Hue: 60, Saturation: -50 }, 'hueSaturation', { hue: 60, saturation: -0.5 }],
    ['normals', {}, 'normalsFromHeights', {}],
  ]) {
    await editor.choose('Kind', kind);
    await editor.set(settings);
    await editor.click('Filter the layer');
    reference[call](expected, options);
    await shows(expected);
  }
});

test('each way to retouch, and an image as the tip, give what the reference gives', async () => {
  const expected = noise(await editor.fittingWidth(), 90);
  await editor.openImage(expected);
  const strokeBoth = async (x, options) => {
    await editor.drag([
      [x, 30],
      [x + 20, 60],
    ]);
    const twin = new reference.Stroke(expected, { size: 48, spacing: 0.12, ...options });
    for (const point of [
      { x: x + 0.5, y: 30.5 },
      { x: x + 20.5, y: 60.5 },
    ])
      twin.to(point);
    twin.end();
  };
  await editor.click('Retouch');
  for (const [i, mode] of ['blur', 'smudge', 'raise', 'lower', 'flatten'].entries()) {
    await editor.choose('Mode', mode);
    await strokeBoth(30 + 60 * i, {
      mode,
      hardness: 0.6,
      height: /raise|lower/.test(mode) ? 26 : undefined,
    });
  }
  await editor.addStamp(file('decal.png', pngOf(decal)));
  await editor.click('Brush');
  await editor.set({ Size: 48 });
  await editor.unfold('Tip and pen');
  await (await editor.control('Tip', 'combobox')).focus();
  await editor.keys('End');
  await editor.set({ Angle: 30 });
  await strokeBoth(340, { color: BLUE, tip: decal, rotation: Math.PI / 6 });
  await shows(expected);
});

test('Restore leaves a locked channel alone', async () => {
  const original = noise(100, 70);
  await editor.openImage(original);
  await editor.click('Stamp');
  await editor.tap(20, 20);
  await editor.click('Lock green');
  await editor.click('Restore');
  await editor.drag([
    [0, 0],
    [50, 50],
  ]);
  await editor.click('Lock green');
  const expected = reference.crop(original);
  reference.apply(expected, stampAt(reference.crop(original), decal, [20, 20], { blend: 'over' }), {
    channels: 'g',
  });
  await shows(expected);
});

test('a tinted decal is moved, scaled and turned by its handles before it lands', async () => {
  const expected = solid(100, 70, WHITE);
  await editor.openImage(expected);
  await editor.click('Stamp');
  for (const name of ['Handles', 'Tint']) await editor.click(name, 'checkbox');
  await editor.tap(20, 20);
  await editor.keys('Escape');
  await editor.tap(30, 20);
  const onPage = await editor.mapping();
  const dragHandle = async (name, texel) => {
    const { x, y, width, height } = await (await editor.control(`${name} the decal`)).boundingBox();
    await editor.dragOver([[x + width / 2, y + height / 2], onPage(texel)]);
  };
  await dragHandle('Move', [50, 35]);
  await dragHandle('Scale', [65, 45]);
  await dragHandle('Turn', [80, 35]);
  expect([await textIn('Scale'), await textIn('Rotation')]).toEqual(['200%', '90°']);
  expect(await editor.text('#history')).toContain('0 steps');
  await editor.keys('Enter');
  await editor.shows('#history', '1 step');
  const style = { blend: 'over', scale: 2, rotation: Math.PI / 2, filter: 'linear', tint: BLUE };
  reference.apply(expected, decal, { ...style, x: 35, y: 25 });
  await shows(expected);
});
