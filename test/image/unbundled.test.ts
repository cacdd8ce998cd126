// The compiled modules as a static host serves them: no bundler, no import map and no WebAssembly.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { preview } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../scripts/browser.ts';
import { noisePng } from './png.ts';

const LOAD = `
  import { loadImage } from './image/index.js';
  export const texels = [...(await loadImage('noise.png')).data];
`;
const WORKER = `
  import { texels } from './load.js';
  postMessage(texels);
`;

test('a page and a worker load a PNG with no bundler', async () => {
  const outDir = mkdtempSync(join(tmpdir(), 'texpatch-'));
  onTestFinished(() => rmSync(outDir, { recursive: true }));
  execFileSync('npx', ['--no', '--', 'tsc', '-p', 'src', '--outDir', outDir]);
  const { file, image } = noisePng({ width: 9, height: 7, interlaced: true });
  const files = { 'index.html': '', 'noise.png': file, 'load.js': LOAD, 'worker.js': WORKER };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(outDir, name), content);

  const headers = { 'Content-Security-Policy': "default-src 'self'" };
  const server = await preview({
    configFile: false,
    build: { outDir },
    preview: { host: '127.0.0.1', port: 0, headers },
  });
  const browser = await launchBrowser();
  onTestFinished(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);

  const inPage = await page.evaluate(`import('./load.js').then(({ texels }) => texels)`);
  const inWorker = await page.evaluate(
    () =>
      new Promise((resolve, reject) => {
        const worker = new Worker('worker.js', { type: 'module' });
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message));
      }),
  );
  expect(inPage).toEqual([...image.data]);
  expect(inWorker).toEqual([...image.data]);
});
