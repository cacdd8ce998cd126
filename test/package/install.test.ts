// Installs the package outside the checkout, as a user would, and runs test/package/app on it.

import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../scripts/browser.ts';

const PURPLE = [128, 0, 127, 255];
const { devDependencies, exports, peerDependencies } = JSON.parse(
  readFileSync('package.json', 'utf8'),
);
const scratch = mkdtempSync(join(tmpdir(), 'texpatch-'));
afterAll(() => rmSync(scratch, { recursive: true }));

function run(cwd, command, ...args) {
  try {
    return execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
  } catch ({ message, stdout }) {
    throw new Error(`${message}\n${stdout}`);
  }
}

function tarball() {
  const printed = run('.', 'npm', 'pack', '--silent', '--pack-destination', scratch);
  return join(scratch, printed.trim().split('\n').at(-1));
}

describe.each([
  ['tarball', tarball],
  ['git', () => `git+${pathToFileURL('.')}`],
])('from %s', (name, origin) => {
  const app = join(scratch, name);
  const compile = (tsc, ...flags) =>
    run(
      app,
      'node',
      tsc,
      'patch.ts',
      '--strict',
      '--target',
      'es2022',
      '--outDir',
      'out',
      ...flags,
    );

  beforeAll(() => {
    cpSync('test/package/app', app, { recursive: true });
    writeFileSync(join(app, 'package.json'), '{ "type": "module" }');
    const tools = ['webgpu', '@webgpu/types'].map((it) => `${it}@${devDependencies[it]}`);
    const flags = ['--prefer-offline', '--no-audit', '--no-fund'];
    run(app, 'npm', 'install', ...flags, origin(), 'typescript@5.9', ...tools);
  }, 600_000);

  test('no peer comes with it', () => {
    const peers = Object.keys(peerDependencies);
    expect(peers.filter((peer) => existsSync(join(app, 'node_modules', peer)))).toEqual([]);
  });

  test("it compiles on TypeScript 5.9 by the README's steps, with its declarations checked", () => {
    const [, config] = readFileSync('README.md', 'utf8').match(/^```json\r?\n(.*?)^```/ms);
    const { compilerOptions } = JSON.parse(config);
    const project = { compilerOptions: { ...compilerOptions, strict: true }, files: ['patch.ts'] };
    writeFileSync(join(app, 'readme.json'), JSON.stringify(project));
    const tsc = (...flags) => run(app, 'node', 'node_modules/typescript/bin/tsc', ...flags);
    expect(tsc('--version')).toMatch(/^Version 5\.9\./);
    expect(tsc('--project', 'readme.json', '--noEmit')).toBe('');
  });

  test('it has a file for each entry that needs no bundler', () => {
    const names = Object.keys(exports).filter((it) => exports[it].default);
    const files = names.map((it) => `dist/standalone/${it.slice(2) || 'texpatch'}.js`);
    expect(files.filter((it) => !existsSync(join(app, 'node_modules/texpatch', it)))).toEqual([]);
  });

  test('it compiles on TypeScript 5.9 and 7, and runs in Node', () => {
    const [old, current] = [app, '.'].map((it) => resolve(it, 'node_modules/typescript/bin/tsc'));
    compile(old, '--module', 'nodenext', '--types', '@webgpu/types');
    compile(current, '--module', 'preserve', '--types', '@webgpu/types', '--skipLibCheck');
    compile(current, '--module', 'nodenext');
    expect(JSON.parse(run(app, 'node', 'node.js'))).toEqual(PURPLE);
  });

  test('it runs in a Vite app without configuration', async () => {
    const config = { root: app, configFile: false, logLevel: 'error' };
    await build(config);
    const server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } });
    const browser = await launchBrowser();
    onTestFinished(() => Promise.all([browser.close(), server.close()]));
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    const texels = await page.waitForFunction(() => window.texels, { timeout: 120_000 });
    expect(await texels.jsonValue()).toEqual(PURPLE);
  });
});
