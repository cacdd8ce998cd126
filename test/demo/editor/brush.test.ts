import { apply, crop, fill } from 'texpatch/reference';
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

beforeAll(async () => {
  await editor.click('Brush');
  await editor.set({ Colour: '1040F0 ' });
});

test('the hardest, smallest brush sets exactly the texels of its path, as one step', async () => {
  const original = noise(200, 140);
  const expected = crop(original);
  await editor.openImage(original);
  await brush();
  await stroke([10, 20, 150, 20, 150, 135]);
  fill(expected, BLUE, { x: 10, y: 20, width: 141, height: 1 });
  fill(expected, BLUE, { x: 150, y: 20, width: 1, height: 116 });
  assertTexels((await editor.exported()).data, expected);
  await editor.click('Undo');
  assertTexels((await editor.exported()).data, original);
});

test('opacity holds where a stroke crosses itself, while flow builds up there', async () => {
  await editor.openImage(clear());
  await brush({ Size: 9, Opacity: 50 });
  await stroke([10, 40, 80, 40, 45, 10, 45, 70]);
  await editor.set({ Opacity: 100, Flow: 5 });
  await stroke([110, 40, 180, 40, 145, 10, 145, 70]);
  const painted = await editor.exported();
  expect(texelOf(painted, 25, 40)).toEqual([16, 64, 240, 128]);
  expect(texelOf(painted, 45, 40)).toEqual([16, 64, 240, 128]);
  // About 9 dabs of 5% lie on a texel of the line, and 18 on the crossing.
  expect(alphaOf(painted, 125, 40) / 255).toBeCloseTo(1 - 0.95 ** 9.5, 1);
  expect(alphaOf(painted, 145, 40) / 255).toBeCloseTo(1 - 0.95 ** 19, 1);
});

test('hardness fades a dab, and spacing parts dabs', async () => {
  await editor.openImage(clear());
  await brush({ Size: 21, Spacing: 200 });
  await stroke([20, 30, 110, 30]);
  await editor.set({ Size: 41, Hardness: 0 });
  await editor.tap(100, 100);
  const painted = await editor.exported();
  const along = (y, xs) => xs.map((x) => alphaOf(painted, x, y));
  expect(along(30, [20, 29, 32, 41, 62, 83, 104])).toEqual([255, 255, 0, 0, 255, 0, 255]);
  const fade = along(100, [100, 105, 110, 115, 122]);
  expect([fade[0], fade[4]]).toEqual([255, 0]);
  expect(new Set(fade).size).toBe(5);
  expect(fade).toEqual(fade.toSorted((a, b) => b - a));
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
  for (const side of [1024, 4096, 32768]) {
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
  const [small, ...larger] = costs;
  expect(Math.min(...small)).toBeGreaterThan(0);
  for (const cost of larger) {
    for (const i of [0, 1]) expect(cost[i] / small[i]).toBeLessThan(1.2);
  }
  await editor.hover(16384 - 100, 16384 - 250);
  await editor.shows('#value', 'A 255');
});
