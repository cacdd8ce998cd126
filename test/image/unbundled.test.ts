// dist/standalone as a static host serves it: no bundler, no import map and no WebAssembly.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { preview } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../../scripts/browser.ts';
import { noisePng } from './png.ts';

const [, EXAMPLE] = readFileSync('README.md', 'utf8').match(/^```js\r?\n(.*?)^```/ms);
const { file, image } = noisePng({ width: 9, height: 7, interlaced: true });

const FILES = {
  'index.html': '<link rel="icon" href="wall.png">',
  'wall.png': file,
  // Each entry takes the objects of the others, and throws the core's class of error.
  'program.js': `${EXAMPLE}
    import { encodePng } from './texpatch/image.js';
    import { PagedSurface } from './texpatch/paged.js';
    import { PatchError } from './texpatch/texpatch.js';

    const paged = new PagedSurface(patcher, { width: wall.width, height: wall.height });
    paged.apply(wall);
    const { data } = await loadImage(await encodePng(paged));
    const error = await loadImage(new Uint8Array()).catch((error) => error);
    export const result = { texels: [...data], sameClass: error instanceof PatchError };
  `,
  'worker.js': `import { result } from './program.js'; postMessage(result);`,
};
const EXPECTED = { texels: [...image.data], sameClass: true };

const outDir = mkdtempSync(join(tmpdir(), 'texpatch-'));
let server;
let browser;

beforeAll(async () => {
  const script = ['--import', 'tsx', 'scripts/standalone.ts', join(outDir, 'texpatch')];
  execFileSync(process.execPath, script);
  for (const [name, content] of Object.entries(FILES)) writeFileSync(join(outDir, name), content);
  const headers = { 'Content-Security-Policy': "default-src 'self'" };
  server = await preview({
    configFile: false,
    build: { outDir },
    preview: { host: '127.0.0.1', port: 0, headers },
  });
  browser = await launchBrowser();
});

afterAll(async () => {
  await Promise.all([browser?.close(), server?.close()]);
  rmSync(outDir, { recursive: true });
});

async function open() {
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  return page;
}

test('the core is one file', async () => {
  const page = await open();
  const scripts = [];
  page.on('request', (request) => scripts.push(...(request.url().match(/\w+\.js$/) ?? [])));
  const names = await page.evaluate(`import('./texpatch/texpatch.js').then(Object.keys)`);
  expect(names.filter((name) => name.length > 2)).toEqual(
    Object.keys(await import('texpatch')).sort(),
  );
  expect(scripts).toEqual(['texpatch.js']);
});

test("a page runs the README's lines", async () => {
  const page = await open();
  expect(await page.evaluate(`import('./program.js').then((it) => it.result)`)).toEqual(EXPECTED);
});

test("a worker runs the README's lines", async () => {
  const page = await open();
  const result = await page.evaluate(
    () =>
      new Promise((resolve, reject) => {
        const worker = new Worker('worker.js', { type: 'module' });
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message));
      }),
  );
  expect(result).toEqual(EXPECTED);
});
