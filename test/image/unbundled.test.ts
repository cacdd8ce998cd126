// dist/standalone as a static host serves it: no bundler, no import map, and no WebAssembly unless a test
// allows it.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { preview } from 'vite';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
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
  'types.js': `${EXAMPLE}
    import { encodeImage } from './texpatch/image.js';

    export const sizeAs = (type) =>
      encodeImage(wall, { type }).then(loadImage).then(({ width, height }) => [width, height], String);
  `,
  'worker.js': `import { result } from './program.js'; postMessage(result);`,
};
const EXPECTED = { texels: [...image.data], sameClass: true };

const outDir = mkdtempSync(join(tmpdir(), 'texpatch-'));
let server;
let browser;
let policy = "default-src 'self'";

beforeAll(async () => {
  const script = ['--import', 'tsx', 'scripts/standalone.ts', join(outDir, 'texpatch')];
  execFileSync(process.execPath, script);
  for (const [name, content] of Object.entries(FILES)) writeFileSync(join(outDir, name), content);
  const sendPolicy = (_, response, next) => {
    response.setHeader('Content-Security-Policy', policy);
    next();
  };
  server = await preview({
    configFile: false,
    build: { outDir },
    plugins: [
      { name: 'policy', configurePreviewServer: (it) => void it.middlewares.use(sendPolicy) },
    ],
    preview: { host: '127.0.0.1', port: 0 },
  });
  browser = await launchBrowser();
});

afterAll(async () => {
  await Promise.all([browser?.close(), server?.close()]);
  rmSync(outDir, { recursive: true });
});

async function open(context = browser) {
  const page = await context.newPage();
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

const sizeAs = (page, type) =>
  page.evaluate(`import('./types.js').then((it) => it.sizeAs('${type}'))`);

test('TGA, HDR and EXR need no WebAssembly, and the message for a JPEG says that it does', async () => {
  const page = await open();
  for (const type of ['tga', 'hdr', 'exr']) expect(await sizeAs(page, type)).toEqual([9, 7]);
  expect(await sizeAs(page, 'jpeg')).toMatch(/@jsquash\/jpeg.*allow workers and WebAssembly/);
});

test('JPEG and WebP are saved where WebAssembly is allowed', async () => {
  const strict = policy;
  policy += " 'wasm-unsafe-eval'";
  onTestFinished(() => {
    policy = strict;
  });
  // A context of its own has no cached worker with the stricter policy.
  const page = await open(await browser.createBrowserContext());
  for (const type of ['jpeg', 'webp']) expect(await sizeAs(page, type)).toEqual([9, 7]);
});
