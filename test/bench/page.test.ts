import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import axe from 'axe-core';
import { afterAll, expect, test } from 'vitest';
import { readResults } from '../../bench/shell/files.ts';
import { useSite } from '../support/browser.ts';

const site = useSite();
const downloadPath = mkdtempSync(join(tmpdir(), 'texpatch-bench-'));
afterAll(() => rmSync(downloadPath, { recursive: true }));

const textOf = (page, selector) => page.$eval(selector, (element) => element.textContent);
const until = (page, selector, text) => page.waitForSelector(`${selector}::-p-text(${text})`);

async function start(page, filter, button = 'Run benchmark') {
  await page.waitForSelector('#run:enabled');
  await page.select('#side', '256');
  await page.select('#length', 'quick');
  await page.locator('::-p-aria([name="Loads"][role="textbox"])').fill(filter);
  await page.locator(`::-p-aria(${button})`).click();
}

async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const violations = await page.evaluate(async () => (await window.axe.run()).violations);
  expect(violations.map(({ id }) => id)).toEqual([]);
}

test('a run shows a chart and figures for every contender, and downloads them', async () => {
  const downloadBehavior = { policy: 'allow', downloadPath };
  const context = await site.browser.createBrowserContext({ downloadBehavior });
  const page = await site.open('bench.html', { context });
  await start(page, 'Scatter/replace, scatter/over stamp/256');
  await until(page, '#status', 'Finished.');
  expect(await textOf(page, '#problem')).toBe('');
  expect(await page.$eval('#software', (notice) => notice.checkVisibility())).toBe(true);

  await page.locator('::-p-aria(Download JSON)').click();
  const [day] = (await textOf(page, '#about')).match(/\d{4}-\d\d-\d\d/);
  const file = join(downloadPath, `texpatch-bench-${day}.json`);
  // The browser may reserve the name with an empty file first.
  await expect.poll(() => statSync(file).size, { timeout: 60_000 }).toBeGreaterThan(0);
  const { loads } = readResults(file);
  const worst = loads.map(({ measurements }) =>
    Object.fromEntries(measurements.map((it) => [it.contender, it.error ?? it.check.worst])),
  );
  const far = expect.toSatisfy((error) => error > 100);
  expect(worst).toEqual([
    {
      texpatch: 0,
      'copy per patch': 0,
      'dispatch per patch': 0,
      'instanced quads': 0,
      'three.js': 0,
      'PixiJS particles': 0,
      'Canvas 2D': far,
    },
    {
      texpatch: 0,
      'dispatch per patch': 0,
      'instanced quads': far,
      'PixiJS particles': far,
      'Canvas 2D': far,
    },
    { texpatch: 0, 'three.js': far, 'three.js, automatic mips': expect.toBeOneOf([0, 1, 2]) },
  ]);
  // Both blend by the same fixed function, so a fault in either's set-up would part them.
  const [, , quads, particles] = loads[1].measurements;
  expect(particles.check).toEqual(quads.check);

  expect(await page.$$('#loads svg title')).toHaveLength(15);
  expect(await page.$$('#times tbody tr')).toHaveLength(15);
  expect(await textOf(page, '#targets tbody')).toContain('needs a GPU');
  await expectAccessible(page);
  await context.close();
});

test('a run can be stopped, and a bad filter is shown as text and keeps the results', async () => {
  const page = await site.open('bench.html');
  await start(page, '');
  await page.waitForSelector('#times tbody tr');
  await page.locator('::-p-aria(Stop)').click();
  await until(page, '#status', 'Stopped.');
  expect(await textOf(page, '#problem')).toBe('');
  const figures = await textOf(page, '#times tbody');
  expect(figures).toMatch(/^startup \(scaled to 1 × 64² on 256²\)/);
  expect(await textOf(page, '#unfinished tbody')).toContain('not reached');

  await start(page, '<b>strom</b>');
  await until(page, '#problem', 'No load');
  expect(await textOf(page, '#problem')).toContain('has "<b>strom</b>" in its name');
  expect(await textOf(page, '#times tbody')).toBe(figures);
  await page.close();
});

test('one button runs the benchmark, conformance and the tuning sweep', async () => {
  const page = await site.open('bench.html');
  await start(page, 'large/restore mips/small refusals:', 'Run survey');
  await until(page, '#status', 'Finished.');
  expect(await textOf(page, '#problem')).toBe('');
  expect(await textOf(page, '#times tbody')).toMatch(/^large\/restore.*exact$/);
  expect(await textOf(page, '#conformance .content')).toMatch(/^(\d+) of \1 cases passed/);
  expect(await textOf(page, '#tuning tbody')).toContain('chainBlocks');
  await page.close();
});

test('a run that the tab did not outlive is shown when the page opens again', async () => {
  const page = await site.open('bench.html');
  await start(page, '');
  await page.waitForSelector('#times tbody tr');
  await page.reload();
  await until(page, '#status', 'cut short');
  expect(await textOf(page, '#times tbody')).toMatch(/^startup/);
  await page.close();
});

test('a browser without WebGPU is told so, and still compares saved results', async () => {
  const prepare = (page) => page.evaluateOnNewDocument(() => delete Navigator.prototype.gpu);
  const page = await site.open('bench.html', { prepare });
  await until(page, '#problem', 'no WebGPU');
  expect(await page.$('#run:enabled')).toBeNull();

  const samples = [1, 2].map((version) => `test/bench/results.v${version}.json`);
  await (await page.$('#open')).uploadFile(...samples);
  await until(page, '#comparison thead', '2. results.v2.json');
  expect(await textOf(page, '#comparison tbody tr')).toMatch(/^large\/restore \(.*\)4.61 ±12%\d/);
  expect(await textOf(page, '#about')).toContain('llvmpipe');

  const markup = '<img src=x>';
  const edited = readFileSync(samples[0], 'utf8')
    .replace(/google|128² of/g, markup)
    .replaceAll('\n', '\r\n');
  const dropped = { 'notes.txt': 'Hello', [markup]: `\ufeff${edited}`, 'app.json': '{}' };
  await page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  }, Object.entries(dropped));
  await until(page, '#problem', 'app.json');
  expect(await textOf(page, '#problem')).toMatch(
    /"notes.txt" is not JSON.*\n"app.json" is not this/,
  );
  for (const place of ['#runs ul', '#about', '#comparison thead', '#comparison svg + svg']) {
    expect(await textOf(page, place)).toContain(markup);
  }
  expect(await page.$('img')).toBeNull();
  await expectAccessible(page);

  await page.click('#runs li:nth-child(2) input');
  expect(await textOf(page, '#about')).toContain('llvmpipe');
  await page.locator('::-p-aria(Remove 2. results.v2.json)').click();
  expect(await textOf(page, '#comparison thead')).toMatch(/1. results.v1.json2. <img src=x>$/);
  expect(await textOf(page, '#about')).toContain('swiftshader');
  await page.close();
});
