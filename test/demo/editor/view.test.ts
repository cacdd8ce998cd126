import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { assertTexels, image, noise, solid } from '../../support/images.ts';
import { hasSamples, sample } from '../../support/samples.ts';
import { file, pngOf, stampAt, texelOf } from './editor.ts';
import { glbOf } from './formats.ts';
import { useEditor } from './site.ts';

const { editor } = useEditor();
const eventually = (look) => expect.poll(look, { timeout: 60_000 });
const [GREY, GREEN] = [
  [120, 120, 120, 255],
  [0, 255, 0, 255],
];

/** Resolves once the GPU is done, and a few frames have passed. */
const settled = () =>
  editor.page.evaluate(async () => {
    await gpu.devices[0].queue.onSubmittedWorkDone();
    for (let i = 0; i < 20; i++) await new Promise(requestAnimationFrame);
    return gpu.submits;
  });

const shownAt = async (...texel) =>
  texelOf(await editor.seen(), ...(await editor.pixelOf(...texel))).slice(0, 3);

test('the view shows colours over a checkerboard, or one channel', async () => {
  await editor.openImage(
    image(2, [
      [200, 100, 50, 255],
      [9, 70, 9, 0],
    ]),
  );
  await eventually(() => shownAt(0, 0)).toEqual([200, 100, 50]);
  const [x, y] = await editor.pixelOf(1, 0);
  const seen = await editor.seen();
  const squares = [0, 8, 16].map((step) => texelOf(seen, x + step, y)[0]);
  expect(squares[0]).toBe(squares[2]);
  expect(squares[0]).not.toBe(squares[1]);

  await editor.click('Show green');
  await eventually(() => shownAt(1, 0)).toEqual([70, 70, 70]);
  await editor.click('Show all channels');
});

test('the wheel zooms about the pointer, down to a grid, and a drag with Space pans', async () => {
  const original = noise(300, 200);
  const { mouse, keyboard } = editor.page;
  await editor.openImage(original);
  await editor.click('Picker');
  const [x, y] = (await editor.mapping())([70, 50]);
  await mouse.move(x, y);
  await editor.shows(
    '#value',
    texelOf(original, 70, 50)
      .map((it, i) => `${'RGBA'[i]} ${it}`)
      .join('  '),
  );
  await mouse.wheel({ deltaY: -9000 });
  await editor.shows('#zoom', '12800%');
  await mouse.move(x + 1, y);
  expect(await editor.text('#position')).toBe('70, 50');

  await editor.keys('1');
  await editor.shows('#zoom', '100%');
  const [midX, midY] = (await editor.mapping())([150, 100]);
  await mouse.move(midX, midY);
  const before = await editor.text('#position');
  await keyboard.down('Space');
  await mouse.down();
  await mouse.move(midX + 40, midY + 30);
  await mouse.up();
  await keyboard.up('Space');
  await mouse.move(midX + 50, midY + 30);
  const [across, down] = before.split(', ').map(Number);
  expect(await editor.text('#position')).toBe(`${across + 10}, ${down}`);

  await editor.openImage(solid(16, 16, GREY));
  const shades = async () => {
    const [seen, [left, top]] = [await editor.seen(), await editor.pixelOf(3, 3)];
    return new Set(Array.from({ length: 60 }, (_, i) => texelOf(seen, left + i, top)[0])).size;
  };
  await eventually(shades).toBe(2);
  await editor.click('Texel grid', 'checkbox');
  await eventually(shades).toBe(1);
});

test('every control has a name, in each panel and dialog', async () => {
  await editor.page.evaluate(
    readFileSync(createRequire(import.meta.url).resolve('axe-core'), 'utf8'),
  );
  for (const key of ['b', 's', 'n', '?']) {
    await editor.page.focus('[aria-label=Texture]');
    await editor.keys(key);
    const { violations } = await editor.page.evaluate('axe.run({ resultTypes: ["violations"] })');
    expect(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    ).toEqual([]);
    if (key === '?') expect(await editor.text('dialog')).toContain('RedoCtrlShiftZ');
    await editor.keys('Escape');
  }
});

/** Two panels that meet on the model, a little right of its middle, and lie apart on the texture. */
const PANELS = [
  { left: -1, right: 0.25, u: [0, 0.3125], image: 0 },
  { left: 0.25, right: 1, u: [0.8125, 1], image: 0 },
];

async function modelMiddle() {
  const { x, y, width, height } = await (
    await editor.page.waitForSelector('[aria-label=Model]')
  ).boundingBox();
  return [x + width / 2, y + height / 2];
}

async function greenness() {
  const seen = await editor.seen('Model');
  const [red, green] = texelOf(seen, (seen.width >> 1) + 1, seen.height >> 1);
  return green - red;
}

test('a model shows what is painted flat, and can be painted on', async () => {
  const [expected, decal] = [solid(130, 65, GREY), solid(9, 9, GREEN)];
  await editor.open(file('panels.glb', glbOf(PANELS, [pngOf(expected)])));
  await editor.addStamp(file('green.png', pngOf(decal)));
  const middle = await modelMiddle();
  await editor.tap(32, 32);
  await eventually(greenness).toBeGreaterThan(100);
  await editor.click('Undo');
  await eventually(greenness).toBeLessThan(20);

  await editor.page.mouse.click(...middle);
  assertTexels((await editor.exported()).data, stampAt(expected, decal, [32, 32]));
});

test('a stroke across a seam of the model leaves the texels between its sides alone', async () => {
  const { mouse } = editor.page;
  const [x, y] = await modelMiddle();
  await editor.click('Revert');
  await editor.click('Brush');
  await editor.set({ Size: 4, Hardness: 100 });
  await mouse.move(x - 40, y);
  await mouse.down();
  await mouse.move(x + 55, y, { steps: 2 });
  await mouse.up();
  const painted = await editor.exported();
  const isPainted = (column) =>
    Array.from({ length: 65 }).some((_, row) => texelOf(painted, column, row)[0] !== GREY[0]);
  expect([25, 30, 35, 40, 106, 110].filter((column) => !isPainted(column))).toEqual([]);
  expect([46, 60, 80, 100].filter(isPainted)).toEqual([]);
});

test('on an opaque model the eraser removes the paint, and makes no hole', async () => {
  await editor.click('Eraser');
  await editor.set({ Size: 300, Hardness: 100 });
  await editor.tap(65, 32);
  assertTexels((await editor.exported()).data, solid(130, 65, GREY));
});

test('an idle page gives the GPU no work, with both views open and a preview showing', async () => {
  await editor.click('Stamp');
  await editor.hover(60, 30);
  await editor.saved();
  await editor.drawn();
  expect(await settled()).toBe(await settled());
});

test('a drag beside the model turns it, and paints nothing', async () => {
  const { mouse } = editor.page;
  const [x, y] = await modelMiddle();
  await mouse.move(x - 200, y);
  const [before, steps] = [await editor.seen('Model'), await editor.text('#history')];
  await mouse.down();
  await mouse.move(x - 170, y);
  await mouse.up();
  const changed = async () =>
    (await editor.seen('Model')).data.filter((it, i) => Math.abs(it - before.data[i]) > 40).length;
  await eventually(changed).toBeGreaterThan(2000);
  expect(await editor.text('#history')).toBe(steps);
});

test("a model's maps are chosen from, and one that cannot be painted says why", async () => {
  const maps = [noise(8, 8), noise(12, 6)];
  const named = PANELS.map((panel, image) => ({ ...panel, image, name: `Side ${image}` }));
  await editor.pick('Open', file('two.glb', glbOf(named, maps.map(pngOf))));
  await editor.click('Side 1');
  await editor.shows('#name', 'two.glb');
  assertTexels((await editor.exported()).data, maps[1]);

  for (const [bytes, cause] of [
    [glbOf([{ left: 0, right: 1 }], []), 'no UV coordinates'],
    [glbOf(PANELS, [], { images: [{ uri: 'fur.png' }] }), 'needs another file, fur.png'],
    [glbOf(PANELS, [], { extensionsRequired: ['KHR_draco_mesh_compression'] }), 'Draco'],
    [glbOf(PANELS, maps.map(pngOf)).subarray(0, 600), 'cut short'],
  ]) {
    await editor.pick('Open', file('bad.glb', bytes));
    expect(await editor.notice('bad.glb could not be opened')).toContain(cause);
  }
});

test.runIf(hasSamples)('a real model takes a stamp where it is clicked', async () => {
  await editor.open(sample('textures/cat.glb'));
  await editor.set({ Scale: 800 });
  await editor.page.mouse.click(...(await modelMiddle()));
  await editor.shows('#history', '1 step');
  await eventually(greenness).toBeGreaterThan(80);
});
