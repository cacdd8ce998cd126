// The editor's JavaScript in Chromium: for a pointer move on models of three sizes under 16 layers, and the longest
// task while each opens. docs/performance.md has the figures.
//
//   npx tsx bench/editor.ts [--hardware] [TRIANGLES…]

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Document, NodeIO } from '@gltf-transform/core';
import type { BoundingBox, ElementHandle, Page } from 'puppeteer';
import { SphereGeometry } from 'three/webgpu';
import { primitiveOf } from '../demo/editor/art/primitive.ts';
import { launchBrowser } from '../scripts/browser.ts';
import { serve } from '../scripts/serve.ts';

const TRIANGLES = [4600, 51_000, 500_000];
const LAYERS = 16;
const MOVES = 15;
const WARM_MOVES = 60;
const MOVE_PIXELS = 3;

/** What the page notes of its own time, in milliseconds. */
declare const spent: { script: number; longest: number };

/** Runs in the page. A listener's time takes in the microtasks that follow it, where the panels render. */
const WATCH = `
  globalThis.spent = { script: 0, longest: 0 };
  let start;
  addEventListener('pointermove', () => { start = performance.now(); }, true);
  addEventListener('pointermove', () => { spent.script += performance.now() - start; });
  const request = requestAnimationFrame;
  globalThis.nextFrame = () => new Promise(request);
  globalThis.requestAnimationFrame = (draw) => request((time) => {
    const before = performance.now();
    draw(time);
    spent.frames += performance.now() - before;
  });
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) spent.longest = Math.max(spent.longest, duration);
  }).observe({ type: 'longtask' });
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (options) {
    return (globalThis.device = await requestDevice.call(this, options));
  };
`;

/** A software adapter takes seconds a move, on the page's own cores. So its commands are encoded, but not run. */
const SPARE_THE_CORES = `
  const { submit } = GPUQueue.prototype;
  GPUQueue.prototype.submit = function () { submit.call(this, []); };
`;

function sphere(triangles: number): Promise<Uint8Array> {
  const rows = Math.round(Math.sqrt(triangles / 4));
  const document = new Document();
  document.createBuffer();
  const primitive = primitiveOf(document, new SphereGeometry(1, 2 * rows, rows));
  document
    .createScene()
    .addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  return new NodeIO().writeBinary(document);
}

const click = (page: Page, name: string): Promise<void> =>
  page.locator(`::-p-aria([name="${name}"])`).click();

async function setSize(page: Page, size: number): Promise<void> {
  await page.locator('[aria-label="Size value"]').fill(String(size));
  await page.keyboard.press('Enter');
}

const drawn = (page: Page): Promise<unknown> =>
  page.evaluate('nextFrame().then(nextFrame).then(() => device.queue.onSubmittedWorkDone())');

/** The median of the moves' own time, and of that of the frame which follows each. */
async function timeMoves(page: Page, x: number, y: number): Promise<string> {
  const times: number[][] = [];
  await page.mouse.move(x + 150, y + 10, { steps: WARM_MOVES / 2 });
  await page.mouse.move(x, y, { steps: WARM_MOVES / 2 });
  await drawn(page);
  for (let i = 1; i <= MOVES; i++) {
    await page.evaluate('spent.script = spent.frames = 0');
    await page.mouse.move(x + MOVE_PIXELS * i, y);
    await drawn(page);
    times.push((await page.evaluate('[spent.script, spent.frames]')) as number[]);
  }
  const medianOf = (part: number): string =>
    times
      .map((it) => it[part])
      .sort((a, b) => a - b)
      [MOVES >> 1].toFixed(1);
  return `${medianOf(0)} + ${medianOf(1)}`;
}

async function measure(page: Page, path: string): Promise<object> {
  await page.waitForSelector('[aria-label=Texture]');
  await page.evaluate('spent.longest = 0');
  await ((await page.$('header input')) as ElementHandle<HTMLInputElement>).uploadFile(path);
  await click(page, '1024');
  const box = await (await page.waitForSelector('[aria-label=Model]'))?.boundingBox();
  await drawn(page);
  const longest = await page.evaluate(() => Math.round(spent.longest));
  const [x, y] = [
    (box?.x ?? 0) + (box?.width ?? 0) / 2 - 75,
    (box?.y ?? 0) + (box?.height ?? 0) / 2,
  ];

  // The paint goes on the lowest, under layers that each have paint in the same tiles.
  await click(page, '3D view');
  await click(page, 'Brush');
  await setSize(page, 400);
  const flat = (await (await page.$('[aria-label=Texture]'))?.boundingBox()) as BoundingBox;
  const side = Math.min(flat.width, flat.height);
  for (let i = 0; i < LAYERS; i++) {
    await click(page, 'Add a layer');
    // The middle of the model's view shows UV 0.33, 0.62.
    await page.mouse.click(
      flat.x + flat.width / 2 - 0.16 * side,
      flat.y + flat.height / 2 + 0.11 * side,
    );
    await drawn(page);
  }
  await click(page, 'Paint');
  await click(page, '3D view');
  await page.waitForSelector('[aria-label=Model]');
  await page.waitForSelector('#autosave[data-state=saved]');
  await setSize(page, 48);
  const row: Record<string, unknown> = { 'longest task, ms': longest };
  for (const [i, maps] of ['colour', 'five maps'].entries()) {
    if (i > 0)
      for (const button of await page.$$('.maps [aria-pressed=false]')) await button.click();
    await page.mouse.move(x, y + 20 * i);
    await page.mouse.down();
    row[`brush, ${maps}`] = await timeMoves(page, x, y + 20 * i);
    await page.mouse.up();
    if (i > 0) break;
    await click(page, 'Stamp');
    row["stamp's preview"] = await timeMoves(page, x, y);
    await click(page, 'Brush');
  }
  return row;
}

const { values, positionals } = parseArgs({
  options: { hardware: { type: 'boolean' } },
  allowPositionals: true,
});
const folder = mkdtempSync(join(tmpdir(), 'texpatch-'));
const [site, browser] = await Promise.all([
  serve(),
  launchBrowser(values.hardware ? 'hardware' : 'software'),
]);
try {
  console.log('Milliseconds of JavaScript for a move, + for the frame that draws both views');
  for (const triangles of positionals.length > 0 ? positionals.map(Number) : TRIANGLES) {
    const path = join(folder, `${triangles}.glb`);
    writeFileSync(path, await sphere(triangles));
    const page = await (await browser.createBrowserContext()).newPage();
    page.setDefaultTimeout(300_000);
    await page.setViewport({ width: 1000, height: 700 });
    await page.evaluateOnNewDocument(WATCH);
    if (!values.hardware) await page.evaluateOnNewDocument(SPARE_THE_CORES);
    await page.goto(site.url);
    console.log(triangles, await measure(page, path));
    await page.close();
  }
} finally {
  await Promise.all([browser.close(), site.close()]);
  rmSync(folder, { recursive: true });
}
