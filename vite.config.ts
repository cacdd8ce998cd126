import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const path = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

const demoPages = (): string[] =>
  readdirSync(path('demo'))
    .filter((name) => name.endsWith('.html'))
    .map((name) => path(`demo/${name}`));

export default defineConfig(({ mode }) => ({
  root: path('demo'),
  base: './',
  cacheDir: path('node_modules/.vite'),
  resolve: {
    alias: [
      { find: /^texpatch$/, replacement: path('src/index.ts') },
      { find: /^texpatch\/(\w+)$/, replacement: path('src/$1/index.ts') },
    ],
  },
  build: {
    outDir: path('build/site'),
    emptyOutDir: true,
    ...(mode === 'production' && { rolldownOptions: { input: demoPages() } }),
  },
  test: {
    root: path('.'),
    // The package's tests install it elsewhere, which needs a registry: `npm run test:package`.
    include: [mode === 'package' ? 'test/package/*.test.ts' : 'test/!(package)/**/*.test.ts'],
    globalSetup: 'test/support/setup.ts',
    // Dawn is a native addon, which worker threads cannot share.
    pool: 'forks',
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
}));
