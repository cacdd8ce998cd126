// The built page in Chromium. Loading it takes seconds, so the tests share one, in order.

import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import axe from 'axe-core';
import { createImage, crop, paintStrips } from 'texpatch/reference';
import { beforeAll, describe, expect, test } from 'vitest';
import { decals, walls } from '../../../demo/art/index.ts';
import { wallShade } from '../../../demo/raycaster/world/light.ts';
import { START } from '../../../demo/raycaster/world/player.ts';
import { cast } from '../../../demo/raycaster/world/rays.ts';
import { useSite } from '../../support/browser.ts';
import { assertTexels, noise, solid } from '../../support/images.ts';
import { useFolder } from './files.ts';
import { countCalls, playerOf, readPng } from './player.ts';
import { twinScene } from './twin.ts';

const site = useSite();
const folder = useFolder();
let page;
let player;
let twin;

const gpuDevice = () =>
  page.evaluateHandle(() => view.getContext('webgpu').getConfiguration().device);

async function expectTwin() {
  assertTexels((await player.frame()).data, twin.frame(await player.pose()));
}

const alertOf = async (from) => {
  await playerOf(from).control('Reload', 'button');
  return playerOf(from).text('[role=alert]');
};

beforeAll(async () => {
  const downloadBehavior = { policy: 'allow', downloadPath: folder.path };
  page = await site.open('raycaster.html', {
    context: await site.browser.createBrowserContext({ downloadBehavior }),
    viewport: { width: 900, height: 720 },
    prepare: (fresh) => fresh.evaluateOnNewDocument(countCalls),
  });
  player = playerOf(page);
  twin = twinScene(walls());
});

describe('at the start', () => {
  test("the level is the reference's, and its frame times show", async () => {
    expect(await player.pose()).toEqual(START);
    await expectTwin();
    const strips = twin.view(START, { width: 640, height: 360 }).height.length;
    expect(await player.text('#strip-count')).toBe(strips.toLocaleString('en'));
    for (const part of ['total', 'cast', 'paint', 'wait']) {
      expect(await player.text(`#time-${part}`)).toMatch(/^\d+\.\d ms$/);
    }
  });

  test('the links stay under the base path', async () => {
    const links = await page.$$eval('nav a', (all) => all.map(({ href }) => href));
    const names = ['index.html', 'raycaster.html', 'range.html', 'bench.html'];
    expect(links).toEqual(names.map((name) => site.url + name));
  });

  test('axe finds no fault, and Tab reaches every control', async () => {
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate('axe.run()');
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);

    const names = [
      'Editor',
      'Raycaster',
      'Range',
      'Benchmark',
      'Level',
      'Paint splat',
      'Size',
      'Open decal…',
    ];
    names.push('Open walls…', 'Restore walls', 'Resolution', 'Full screen', 'Save frame');
    for (const name of names) {
      await page.keyboard.press('Tab');
      const root = await page.evaluateHandle(() => document.activeElement);
      const focused = await page.accessibility.snapshot({ root, interestingOnly: false });
      expect(focused.name.trim()).toBe(name);
    }
  });
});

describe('playing', () => {
  test('a click sprays, the decal stays while the player is away, and R restores', async () => {
    const clean = await player.frame();
    await player.click();
    await player.freeMouse();
    twin.spray(await player.pose(), createImage(decals()[0].image), 0.5);
    await player.goTo('2.5,9.5,180');
    await player.goTo('10.2,7.3,-25,0.1');
    await expectTwin();

    await player.goTo('');
    expect((await player.frame()).data.equals(clean.data)).toBe(false);
    await page.keyboard.press('r');
    twin.walls.restore();
    assertTexels((await player.frame()).data, clean);
  });

  test.each([
    ['w', 'y', -1],
    ['ArrowDown', 'y', 1],
    ['a', 'x', -1],
    ['d', 'x', 1],
    ['ArrowRight', 'heading', 1],
  ])('%s changes %s, and nothing else', async (key, field, sign) => {
    const from = await player.goTo('9.5,8.5');
    const to = await player.hold(key);
    expect(Math.sign(to[field] - from[field])).toBe(sign);
    expect({ ...to, [field]: from[field] }).toEqual(from);
  });

  test('a drag looks round without spraying, and so does a captured mouse', async () => {
    const clean = await player.goTo('9.5,7.5').then(player.frame);
    await page.mouse.move(300, 300);
    await page.mouse.down();
    await page.mouse.move(400, 250, { steps: 2 });
    await page.mouse.up();
    expect(await player.pose()).toEqual({ x: 9.5, y: 7.5, heading: 12, pitch: 0.1 });
    assertTexels((await player.goTo('9.5,7.5').then(player.frame)).data, clean);

    const { heading } = await player.goTo('9.5,8.5,20,0.5');
    await page.mouse.click(300, 300);
    await page.waitForFunction(() => document.pointerLockElement);
    expect(await player.text('#status')).toBe('Aim at a wall to spray.');
    await page.mouse.move(350, 300);
    expect((await player.pose()).heading).toBe(heading + 6);
    await player.freeMouse();
  });

  test('an idle page submits nothing and asks for no frame', async () => {
    await player.rest();
    const calls = await page.evaluate('calls');
    await page.mouse.move(200, 200, { steps: 5 });
    await new Promise((resolve) => setTimeout(resolve, 300));
    expect(await page.evaluate('calls')).toBe(calls);
    await player.hold('w');
    expect(await page.evaluate('calls')).toBeGreaterThan(calls);
  });

  test('an address inside a wall leads to the start, and says so', async () => {
    expect(await player.goTo('0.5,0.5')).toEqual(START);
    expect(await player.text('#status')).toMatch(/no place to stand/);
    expect(await page.$eval('#status', (status) => getComputedStyle(status).opacity)).toBe('1');
  });
});

describe("the user's images", () => {
  const wallFiles = folder.images('walls');

  async function openWalls(paths) {
    const answer = await player.open('Open walls', paths);
    twin.walls.dress(paths.slice(0, 5).map(readPng));
    return answer;
  }

  test('a wall seen square on is a strip for each column of its image', async () => {
    const [path] = wallFiles.slice(-1);
    await openWalls([path]);
    // From 1.6 cells, a face is 256 texels a side in the middle of the frame.
    await player.goTo('9.5,7.6');
    const source = createImage(readPng(path));
    const face = createImage({ width: 256, height: 256 });
    const strips = Array.from({ length: 256 }, (_, x) => {
      const u = (x + 0.5) / 256;
      const shade = wallShade(cast({ x: 9 + u, y: 7.6, dx: 0, dy: -1 }));
      return { x, height: 256, source, u, shade: Math.fround(shade) };
    });
    paintStrips(face, strips);
    const frame = createImage(await player.frame());
    assertTexels(crop(frame, { x: 192, y: 52, width: 256, height: 256 }).data, face);
  });

  test("every wall gives the reference's texels, five at a time", async () => {
    // All five kinds of wall are in view from here.
    await player.goTo('13,1.5,170');
    expect(await openWalls([...wallFiles, wallFiles[0]])).toContain('only the first 5 of');
    await expectTwin();
    await openWalls(wallFiles.slice(-3));
    await expectTwin();
  });

  test("every decal gives the reference's texels", async () => {
    await player.control('Size', 'slider').then((slider) => slider.focus());
    for (const key of ['Home', 'ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
    for (const [i, path] of folder.images('decals').entries()) {
      expect(await player.open('Open decal', [path])).toBe(`Opened ${basename(path)}.`);
      const pose = await player.goTo(`${9.45 + 0.13 * i},7,0,${i % 2 ? 0.05 : -0.05}`);
      await page.focus('#view');
      await page.keyboard.press('Space');
      expect(twin.spray(pose, createImage(readPng(path)), 0.2)).toBe(true);
    }
    await player.goTo('9.4,7.9,20').then(expectTwin);
  });

  test('a file name is shown as text, and a digit picks a decal', async () => {
    const name = '<img src=x onerror=alert(1)>.png';
    expect(await player.open('Open decal', [folder.writePng(name, noise(3, 5))])).toContain(name);
    expect(await player.text('#decals label:has(:checked)')).toBe(name);
    await page.keyboard.press('2');
    expect(await player.text('#decals label:has(:checked)')).toBe('Sticker');
  });

  test('a bad file is refused by name and cause, and the sprayed walls stay', async () => {
    const before = await player.frame();
    const whole = readFileSync(wallFiles[0]);
    for (const [path, cause] of [
      [folder.write('notes.png', 'Not an image at all.'), /is text/],
      [folder.write('cut.png', whole.subarray(0, whole.length >> 1)), /truncated|cut short/],
      [folder.writePng('wide.png', solid(8193, 1, [1, 2, 3, 4])), /8193.*8192/],
    ]) {
      const answer = await player.open('Open walls', [wallFiles[1], path]);
      expect(answer).toContain(`Could not open ${basename(path)}.`);
      expect(answer).toMatch(cause);
    }
    assertTexels((await player.frame()).data, before);
  });

  test('Save frame downloads the texels on the screen', async () => {
    await (await player.control('Save frame', 'button')).press('Enter');
    const saved = () => readPng(join(folder.path, 'raycaster-640x360.png'));
    await expect.poll(() => saved().width, { timeout: 60_000 }).toBe(640);
    assertTexels(saved().data, await player.frame());
  });

  test("a 4K frame has the reference's texels", async () => {
    await (await player.control('Resolution', 'combobox')).press('End');
    await player.rest();
    const size = { width: 3840, height: 2160 };
    expect(await page.$eval('#view', ({ width, height }) => ({ width, height }))).toEqual(size);

    // The reference is slow, so it paints a band of columns through the decals.
    const band = { x: 1888, y: 0, width: 64, height: 2160 };
    const strips = twin.view(await player.pose(), size);
    const expected = createImage(band);
    paintStrips(expected, { ...strips, x: strips.x.map((x) => x - band.x) });
    assertTexels(crop(createImage(await player.frame()), band).data, expected);
  });
});

describe('a fault has its own message', () => {
  test('a lost device', async () => {
    await (await gpuDevice()).evaluate((device) => device.destroy());
    expect(await alertOf(page)).toMatch(/device was lost/);
    for (const key of ['w', 'r', '3']) await page.keyboard.press(key);
    expect(await page.evaluate(() => document.activeElement.textContent)).toBe('Reload');
    expect(await page.$eval('#settings', ({ disabled }) => disabled)).toBe(true);
  });

  test('Reload then comes back to the same place', async () => {
    await Promise.all([page.waitForNavigation(), page.keyboard.press('Enter')]);
    expect(await player.pose()).toEqual({ x: 9.4, y: 7.9, heading: 20, pitch: 0 });
    expect((await player.frame()).width).toBe(640);
  });

  test('too little memory', async () => {
    await (await gpuDevice()).evaluate((device) => {
      device.createTexture({
        size: [8192, 8192],
        format: 'rgba32float',
        usage: GPUTextureUsage.COPY_DST,
      });
      device.queue.submit([]);
    });
    expect(await alertOf(page)).toMatch(/ran out of memory/);
    site.faults.splice(0);
  });

  test.each([
    ['no WebGPU', () => delete Navigator.prototype.gpu],
    [
      'no graphics adapter',
      () => Object.assign(navigator.gpu, { requestAdapter: async () => null }),
    ],
  ])('%s', async (cause, cripple) => {
    const prepare = (fresh) => fresh.evaluateOnNewDocument(cripple);
    const other = await site.open('raycaster.html', { prepare });
    expect(await alertOf(other)).toContain(cause);
    await other.close();
  });
});
