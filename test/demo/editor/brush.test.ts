import { apply, crop, fill, Stroke } from 'texpatch/reference';
import { beforeAll, expect, test } from 'vitest';
import { assertTexels, noise, solid } from '../../support/images.ts';
import { texelOf } from './editor.ts';
import { useEditor } from './site.ts';

const { editor } = useEditor();
const BLUE = [16, 64, 240, 255];
const clear = () => solid(200, 140, [0, 0, 0, 0]);
const alphaOf = (image, x, y) => texelOf(image, x, y)[3];

/** Takes the texels of a path as x, y, x, y and so on. */
const stroke = (numbers, options) =>
  editor.drag(
    numbers.flatMap((x, i) => (i % 2 ? [] : [[x, numbers[i + 1]]])),
    options,
  );

async function brush(settings) {
  await editor.click('Brush');
  await editor.set({ Size: 1, Hardness: 100, Spacing: 10, Flow: 100, Opacity: 100, ...settings });
}

/** Opens an image that the view fits at 100%, so that the pointer is exactly on texels' centres. */
async function openUnzoomed(make) {
  const image = make(await editor.fittingWidth(), 140);
  await editor.openImage(image);
  return image;
}

/** Drags through these texels, and has the reference paint the same on `expected`. */
async function strokeBoth(expected, texels, options) {
  await editor.drag(texels);
  const twin = new Stroke(expected, { color: BLUE, ...options });
  for (const [x, y] of texels) twin.to({ x: x + 0.5, y: y + 0.5 });
  twin.end();
}

beforeAll(async () => {
  await editor.click('Brush');
  await editor.set({ Colour: '1040F0 ' });
});

test('the hardest, smallest brush sets exactly the texels of its path, as one step', async () => {
  const original = noise(200, 140);
  const expected = crop(original);
  await editor.openImage(original);
  await brush();
  await editor.tap(30.3, 59.6);
  fill(expected, BLUE, { x: 30, y: 60, width: 1, height: 1 });
  const dotted = crop(expected);
  await stroke([4.7, 15.2, 10, 20, 150, 20, 150, 135]);
  for (let i = 0; i < 5; i++) fill(expected, BLUE, { x: 5 + i, y: 15 + i, width: 1, height: 1 });
  fill(expected, BLUE, { x: 10, y: 20, width: 141, height: 1 });
  fill(expected, BLUE, { x: 150, y: 20, width: 1, height: 116 });
  assertTexels((await editor.exported()).data, expected);
  await editor.click('Undo');
  assertTexels((await editor.exported()).data, dotted);
});

test('a stroke has every setting of the panel, and leaves a locked channel alone', async () => {
  const expected = await openUnzoomed(noise);
  await brush({ Size: 21, Hardness: 30, Spacing: 25, Flow: 40, Opacity: 50 });
  await editor.choose('Blend', 'multiply');
  await editor.click('Lock green');
  const crossing = [
    [20, 70],
    [160, 70],
    [90, 20],
    [90, 120],
  ];
  const tip = { size: 21, hardness: 0.3, spacing: 0.25, flow: 0.4, opacity: 0.5 };
  await strokeBoth(expected, crossing, { ...tip, blend: 'multiply', channels: 'rba' });
  await editor.click('Lock green');
  await editor.choose('Blend', 'over');
  assertTexels((await editor.exported()).data, expected);
});

test('a diagonal at size 2, and a circle from ten samples, are smooth', async () => {
  const expected = await openUnzoomed((width, height) => solid(width, height, [0, 0, 0, 0]));
  await brush({ Size: 2 });
  const onCircle = (tenths) =>
    [Math.cos, Math.sin].map((of) => Math.round(70 + 60 * of((tenths * Math.PI) / 5)));
  const circle = Array.from({ length: 11 }, (_, i) => onCircle(i));
  await strokeBoth(expected, circle, { size: 2 });
  await strokeBoth(
    expected,
    [
      [150, 20],
      [270, 57],
    ],
    { size: 2 },
  );
  const painted = await editor.exported();
  assertTexels(painted.data, expected);

  // A decagon's sides would pass three texels inside these.
  for (let i = 0.5; i < 10; i++) expect(alphaOf(painted, ...onCircle(i))).toBeGreaterThan(100);
  // On stairs, the middle of the paint in a column would stray from the line by up to half a texel.
  for (let x = 155; x < 265; x++) {
    const column = Array.from({ length: 70 }, (_, y) => alphaOf(painted, x, y));
    const middle = column.reduce((sum, it, y) => sum + it * y, 0) / column.reduce((a, b) => a + b);
    expect(Math.abs(middle - (20 + ((x - 150) * 37) / 120))).toBeLessThan(0.1);
  }
});

test('a soft brush with a flow of 1%, scrubbed, gets a black core and a soft edge', async () => {
  await editor.openImage(solid(200, 140, [255, 255, 255, 255]));
  await brush({ Colour: '000', Size: 120, Hardness: 0, Spacing: 2, Flow: 1 });
  const [onPage, { mouse }] = [await editor.mapping(), editor.page];
  await editor.drag([[70, 70]], { lift: false });
  // All at once, so that the view is not drawn after each.
  await Promise.all(
    Array.from({ length: 36 }, (_, i) => mouse.move(...onPage([i % 2 ? 70 : 130, 70]))),
  );
  await mouse.up();
  await editor.set({ Colour: '1040f0' });
  const painted = await editor.exported();
  const greys = Array.from({ length: 65 }, (_, i) => texelOf(painted, 100, 70 + i)[0]);
  expect([greys[0], greys[64]]).toEqual([0, 255]);
  const steps = greys.slice(1).map((grey, i) => grey - greys[i]);
  expect(Math.min(...steps)).toBe(0);
  expect(Math.max(...steps)).toBeLessThan(20);
});

test("a pen's pressure sets the size, and every coalesced move is painted", async () => {
  await editor.openImage(clear());
  await brush({ Size: 20 });
  const [onPage, input] = [await editor.mapping(), await editor.page.createCDPSession()];
  const pen = (type, texel, force) => {
    const [x, y] = onPage(texel);
    const held = { button: 'left', buttons: 1, clickCount: 1, pointerType: 'pen' };
    return input.send('Input.dispatchMouseEvent', { type, x, y, force, ...held });
  };
  await editor.page.evaluate(() => {
    const count = (event) => {
      globalThis.mostCoalesced = Math.max(
        globalThis.mostCoalesced ?? 0,
        event.getCoalescedEvents().length,
      );
    };
    addEventListener('pointermove', count);
    // The moves pile up while the page is busy.
    const stall = () => {
      for (const end = Date.now() + 300; Date.now() < end; );
    };
    addEventListener('pointerdown', stall, { once: true });
  });
  const corners = [40, 60, 80, 100].map((x, i) => [x, i % 2 ? 20 : 60]);
  await Promise.all([
    pen('mousePressed', [20, 20], 0.2),
    ...corners.map((corner) => pen('mouseMoved', corner, 0.2)),
  ]);
  await pen('mouseMoved', [170, 100], 1);
  await pen('mouseReleased', [170, 100], 0);

  const painted = await editor.exported();
  expect(await editor.page.evaluate('mostCoalesced')).toBeGreaterThan(1);
  expect(corners.map((corner) => alphaOf(painted, ...corner))).toEqual([255, 255, 255, 255]);
  expect([alphaOf(painted, 20, 19), alphaOf(painted, 20, 16)]).toEqual([255, 0]);
  expect([alphaOf(painted, 170, 106), alphaOf(painted, 170, 112)]).toEqual([255, 0]);
});

test('Escape takes a stroke back for good', async () => {
  const original = noise(200, 140);
  await editor.openImage(original);
  await stroke([20, 20, 150, 100], { lift: false });
  await editor.keys('Escape');
  await editor.page.mouse.up();
  await editor.keys('Control+y');
  assertTexels((await editor.exported()).data, original);
  expect(await editor.text('#history')).toContain('0 steps');
});

test('the eraser clears alpha, unless alpha is locked', async () => {
  await editor.openImage(solid(200, 140, BLUE));
  await editor.click('Eraser');
  await editor.tap(50, 50);
  await editor.click('Lock alpha');
  await editor.tap(150, 50);
  await editor.shows('.notice', 'Alpha is locked');
  await editor.click('Lock alpha');
  const erased = await editor.exported();
  expect([50, 100, 150].map((x) => alphaOf(erased, x, 50))).toEqual([0, 255, 255]);
});

test('the clone tool copies the texels from before the stroke, even where it overlaps them', async () => {
  const expected = noise(200, 140);
  expected.data.set(expected.data.map((value, i) => (i % 4 === 3 ? 255 : value)));
  await editor.openImage(expected);
  await editor.click('Clone');
  await editor.set({ Size: 1, Hardness: 100 });
  await editor.page.keyboard.down('Alt');
  await editor.tap(10, 30);
  await editor.page.keyboard.up('Alt');
  await stroke([25, 30, 90, 30, 140, 30, 190, 30]);
  apply(expected, expected, { from: { x: 10, y: 30, width: 166, height: 1 }, x: 25, y: 30 });
  assertTexels((await editor.exported()).data, expected);
});

test('the picker gives the brush a colour, which wraps round a tiled texture', async () => {
  const expected = noise(200, 140);
  const picked = [...texelOf(expected, 33, 44).slice(0, 3), 255];
  await editor.openImage(expected);
  await editor.click('Picker');
  await editor.tap(33, 44);
  const hex = `#${Buffer.from(picked.slice(0, 3)).toString('hex')}`;
  await editor.until((hex) => document.getElementById('colour').value === hex, hex);
  await brush();
  await editor.click('Tiled, with wrap-around painting', 'checkbox');
  await stroke([190, 70, 209, 70], { tiled: true });
  for (const x of [190, 0]) fill(expected, picked, { x, y: 70, width: 10, height: 1 });
  assertTexels((await editor.exported()).data, expected);
  await editor.keys('t');
});

test("a stroke's GPU work is the same on 1024² as on a paged 32768², but for more mips", async () => {
  await brush({ Size: 64, Hardness: 50 });
  const counts = () => editor.page.evaluate(() => [gpu.workgroups, gpu.copied]);
  const costs = [];
  for (const side of [1024, 32768]) {
    await editor.openBlank(side, side);
    await editor.saved();
    await editor.drawn();
    // The same texels of each, whatever the zoom.
    const [before, start] = [await counts(), side / 2 - 400];
    await stroke([start, start, start + 600, start + 300]);
    await editor.saved();
    costs.push((await counts()).map((count, i) => count - before[i]));
  }
  expect(await editor.text('#shape')).toContain('paged');
  const [small, large] = costs;
  expect(Math.min(...small)).toBeGreaterThan(0);
  for (const i of [0, 1]) expect(large[i] / small[i]).toBeLessThan(1.2);
  await editor.hover(16384 - 100, 16384 - 250);
  await editor.shows('#value', 'A 255');
});
