import { readFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { expect } from 'vitest';
import { parsePose } from '../../../demo/raycaster/world/player.ts';

export const readPng = (path) => PNG.sync.read(readFileSync(path));

/** Runs in the page, and counts its submits and its requests for a frame in `calls`. */
export function countCalls() {
  window.calls = 0;
  for (const [owner, name] of [
    [GPUQueue.prototype, 'submit'],
    [window, 'requestAnimationFrame'],
  ]) {
    const original = owner[name];
    owner[name] = function (...args) {
      window.calls++;
      return original.apply(this, args);
    };
  }
}

/** Works the raycaster page as a user does, with its controls found by their accessible names. */
export function playerOf(page) {
  const text = (selector) => page.$eval(selector, (element) => element.textContent);
  const control = (name, role) =>
    page.waitForSelector(`::-p-aria([name="${name}"][role="${role}"])`);
  const rest = () => page.waitForSelector('#view[aria-busy="false"]');
  const player = {
    text,
    control,
    rest,

    async pose() {
      await rest();
      return parsePose(await page.evaluate(() => location.hash.slice(1)));
    },

    async goTo(place) {
      await rest();
      await page.evaluate((hash) => {
        if (location.hash === hash) return;
        location.hash = hash;
        return new Promise((resolve) => addEventListener('hashchange', () => resolve()));
      }, `#${place}`);
      return player.pose();
    },

    /** The texels that the canvas shows. */
    async frame() {
      await rest();
      const url = await page.$eval('#view', (canvas) => canvas.toDataURL());
      const frame = PNG.sync.read(Buffer.from(url.split(',')[1], 'base64'));
      expect(frame.data[3], 'the alpha of a drawn frame').toBe(255);
      return frame;
    },

    /** Chooses files with a button, and gives the page's answer. */
    async open(button, paths) {
      const [chooser] = await Promise.all([
        page.waitForFileChooser(),
        page.locator(`label::-p-text(${button})`).click(),
      ]);
      await page.$eval('#status', (status) => status.replaceChildren());
      await chooser.accept(paths);
      await page.waitForSelector('#status::-p-text(Opened), #status.fault:not(:empty)');
      return text('#status');
    },

    /** Clicks the view, which captures the mouse. */
    async click() {
      await page.click('#view');
      await page.waitForFunction(() => document.pointerLockElement);
    },

    /** The browser, not the page, takes Esc, so a test cannot press it. */
    async freeMouse() {
      await page.evaluate(() => document.exitPointerLock());
      await page.waitForFunction(() => !document.pointerLockElement);
    },

    /** Holds a key until the map shows a move, and gives the new pose. */
    async hold(key) {
      const arrow = await page.$('#map .player');
      const from = await arrow.evaluate((path) => path.getAttribute('transform'));
      await page.keyboard.down(key);
      await page.waitForFunction(
        (path, old) => path.getAttribute('transform') !== old,
        {},
        arrow,
        from,
      );
      await page.keyboard.up(key);
      return player.pose();
    },
  };
  return player;
}
