import { existsSync, mkdtempSync, rmSync } from 'node:fs';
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

async function start(page, filter) {
  await page.waitForSelector('#run:enabled');
  await page.select('#side', '256');
  await page.locator('::-p-aria([name="Loads"][role="textbox"])').fill(filter);
  await page.locator('::-p-aria(Run)').click();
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
  await expect.poll(() => existsSync(file), { timeout: 60_000 }).toBe(true);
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
    { texpatch: 0, 'instanced quads': far, 'PixiJS particles': far, 'Canvas 2D': far },
    { texpatch: 0, 'three.js': far, 'three.js, automatic mips': expect.toBeOneOf([0, 1, 2]) },
  ]);
  // Both blend by the same fixed function, so a fault in either's set-up would part them.
  const [, quads, particles] = loads[1].measurements;
  expect(particles.check).toEqual(quads.check);

  expect(await page.$$('#loads svg title')).toHaveLength(14);
  expect(await page.$$('#times tbody tr')).toHaveLength(14);
  expect(await textOf(page, '#targets tbody')).toContain('needs a GPU');
  await page.evaluate(axe.source);
  const violations = await page.evaluate(async () => (await window.axe.run()).violations);
  expect(violations.map(({ id }) => id)).toEqual([]);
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
  expect(figures).toMatch(/^startup/);

  await start(page, '<b>strom</b>');
  await until(page, '#problem', 'No load');
  expect(await textOf(page, '#problem')).toContain('has "<b>strom</b>" in its name');
  expect(await textOf(page, '#times tbody')).toBe(figures);
  await page.close();
});

test('a browser without WebGPU is told so', async () => {
  const prepare = (page) => page.evaluateOnNewDocument(() => delete Navigator.prototype.gpu);
  const page = await site.open('bench.html', { prepare });
  await until(page, '#problem', 'no WebGPU');
  expect(await page.$('#run:enabled')).toBeNull();
  await page.close();
});
