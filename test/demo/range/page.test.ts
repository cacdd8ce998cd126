// The built page in Chromium. Loading it takes seconds, so the tests share one, in order.

import axe from 'axe-core';
import { PNG } from 'pngjs';
import { beforeAll, expect, test } from 'vitest';
import { useSite } from '../../support/browser.ts';

const site = useSite();
let page;

beforeAll(async () => {
  // Every pixel is drawn by the CPU here, so the window is a phone's.
  page = await site.open('range.html', {
    viewport: { width: 360, height: 560 },
    prepare: (it) => it.emulateMediaFeatures([{ name: 'prefers-reduced-motion', value: 'reduce' }]),
  });
});

/** The canvas once it is at rest, which it never is unless reduced motion has paused the dummy. */
async function frame() {
  await page.waitForSelector('#view[aria-busy="false"]');
  const url = await page.$eval('#view', (canvas) => canvas.toDataURL());
  return PNG.sync.read(Buffer.from(url.split(',')[1], 'base64'));
}

/** How many pixels of a square of the canvas differ plainly between two frames. */
function changed(before, after, { x, y, side }) {
  let count = 0;
  for (let row = y; row < y + side; row++) {
    for (let at = row * before.width + x; at < row * before.width + x + side; at++)
      if ([0, 1, 2].some((c) => Math.abs(before.data[4 * at + c] - after.data[4 * at + c]) > 8))
        count++;
  }
  return count;
}

test('a shot marks the dummy under the pointer and its three maps, and undo takes it back', async () => {
  const before = await frame();
  const view = await (await page.$('#view')).boundingBox();
  const insets = await Promise.all((await page.$$('#maps li')).map((it) => it.boundingBox()));
  const [x, y] = [Math.round(0.4 * view.width), Math.round(0.43 * view.height)];
  await page.mouse.click(view.x + x, view.y + y);
  const after = await frame();

  expect(changed(before, after, { x: x - 2, y: y - 2, side: 4 })).toBe(16);
  expect(changed(before, after, { x: x - 10, y: y + 30, side: 20 })).toBe(0);
  expect(insets).toHaveLength(3);
  for (const inset of insets) {
    const [left, top, side] = [inset.x - view.x, inset.y - view.y, inset.width].map(Math.round);
    const marked = changed(before, after, { x: left, y: top, side });
    expect(marked).toBeGreaterThan(4);
    expect(marked).toBeLessThan(side ** 2 / 10);
  }

  await page.keyboard.press('z');
  const { data } = await frame();
  // The mips under the hole are now texpatch's, which round differently from those of three.js.
  const worst = data.reduce((most, byte, i) => Math.max(most, Math.abs(byte - before.data[i])), 0);
  expect(worst).toBeLessThanOrEqual(2);
});

test('the page fits a phone, and axe finds no fault', async () => {
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
});

test('the keyboard aims and shoots', async () => {
  const status = () => page.$eval('#status', (it) => it.textContent);
  for (let step = 0; step < 14; step++) await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Space');
  expect(await status()).toBe('Missed.');
  for (let step = 0; step < 14; step++) await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Space');
  expect(await status()).toBe('Hit: 1 hole.');
});
