import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { image, noise, solid } from '../../support/images.ts';
import { file, pngOf, texelOf } from './editor.ts';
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
  for (const key of ['b', 'f', 'm', 's', 'n', 'd', 'Control+e', '?']) {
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

test('a plain shape shows the image, and takes a stamp where it is clicked', async () => {
  await editor.openImage(solid(64, 64, GREY));
  await editor.addStamp(file('green.png', pngOf(solid(30, 30, GREEN))));
  await editor.click('3D view', 'checkbox');
  await editor.page.mouse.click(...(await editor.modelMiddle()));
  await editor.shows('#history', '1 step');
  const seen = await editor.seen('Model');
  const [red, green] = texelOf(seen, (seen.width >> 1) - 3, seen.height >> 1);
  expect(green - red).toBeGreaterThan(100);
});

test('an idle page gives the GPU no work, with both views open and a preview showing', async () => {
  await editor.hover(60, 30);
  await editor.saved();
  await editor.drawn();
  expect(await settled()).toBe(await settled());
});
