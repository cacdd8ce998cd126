import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { build } from 'vite';
import { afterAll, expect, test } from 'vitest';

const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
const scratch = mkdtempSync(join(tmpdir(), 'texpatch-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const npx = (...args) => execFileSync('npx', ['--no', '--', ...args], { encoding: 'utf8' });

test('publint and attw find nothing', () => {
  expect(npx('publint', '--strict')).toMatch(/All good/);
  expect(() => npx('attw', '--pack', '--profile', 'esm-only')).not.toThrow();
});

test('the core entry is at most 42 kB, minified and gzipped', async () => {
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    build: {
      write: false,
      modulePreload: false,
      rolldownOptions: { input: exports['.'].default, preserveEntrySignatures: 'strict' },
    },
  });
  const bytes = gzipSync(output.map(({ code }) => code).join('')).length;
  console.log(`The core entry is ${bytes} bytes.`);
  expect(bytes).toBeGreaterThan(10_000);
  expect(bytes).toBeLessThanOrEqual(42_000);
});

// What a report holds is released, and may only grow. Accept additions with `npm run test:package -- -u`.
for (const [entry, { types }] of Object.entries(exports).filter(([, it]) => it.types)) {
  const name = entry.slice(2).replace('/', '-') || 'core';
  test(`the API of ${name} is as reported`, async () => {
    const config = ExtractorConfig.prepare({
      packageJsonFullPath: resolve('package.json'),
      configObject: {
        projectFolder: resolve('.'),
        mainEntryPointFilePath: resolve(types),
        newlineKind: 'lf',
        compiler: {
          overrideTsconfig: {
            files: [types],
            compilerOptions: { module: 'preserve', target: 'es2023', types: ['@webgpu/types'] },
          },
        },
        apiReport: {
          enabled: true,
          includeForgottenExports: true,
          reportFileName: name,
          reportFolder: scratch,
          reportTempFolder: scratch,
        },
      },
    });
    Extractor.invoke(config, {
      localBuild: true,
      messageCallback: (it) => Object.assign(it, { handled: true }),
    });
    const [, report] = readFileSync(join(scratch, `${name}.api.md`), 'utf8').split(/```(?:ts)?/);
    const declarations = report.replace(/^\s*\/\/.*\n/gm, '').trim();
    await expect(`${declarations}\n`).toMatchFileSnapshot(`api/${name}.txt`);
  });
}
