import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const path = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

const demoPages = (): string[] =>
  readdirSync(path('demo'))
    .filter((name) => name.endsWith('.html'))
    .map((name) => path(`demo/${name}`));

/** What `npm run test:lavapipe` runs: conformance on Dawn, and the tests that take either browser. */
const ON_LAVAPIPE = [
  'test/conformance/{lavapipe,firefox}.test.ts',
  'test/image/browser.test.ts',
  'test/engines/*.test.ts',
  'test/demo/editor/{decals,prepare}.test.ts',
  'test/demo/raycaster/browsers.test.ts',
];

function testFiles(mode: string): { include: string[]; exclude?: string[] } {
  // The package's tests install it elsewhere, which needs a registry: `npm run test:package`.
  if (mode === 'package') return { include: ['test/package/*.test.ts'] };
  // It needs redis-server: `npm run test:cluster`.
  if (mode === 'cluster') return { include: ['test/cluster/*.test.ts'] };
  if (mode === 'lavapipe') return { include: ON_LAVAPIPE };
  return {
    include: ['test/!(package|cluster)/**/*.test.ts'],
    exclude: ['**/{lavapipe,firefox}.test.ts'],
  };
}

export default defineConfig(({ mode }) => ({
  root: path('demo'),
  base: './',
  cacheDir: path('node_modules/.vite'),
  resolve: {
    alias: [
      { find: /^texpatch$/, replacement: path('src/index.ts') },
      { find: /^texpatch\/([\w/]+)$/, replacement: path('src/$1/index.ts') },
    ],
  },
  // Vite's scan skips workers. Finding their imports late can reload the page as a model opens.
  optimizeDeps: {
    include: [
      'zod',
      ...['Matrix4', 'Quaternion', 'Vector3'].map((name) => `three/src/math/${name}.js`),
    ],
  },
  build: {
    outDir: path('build/site'),
    emptyOutDir: true,
    ...(mode === 'production' && { rolldownOptions: { input: demoPages() } }),
  },
  test: {
    root: path('.'),
    ...testFiles(mode),
    globalSetup: `test/support/${mode === 'lavapipe' ? 'setup-lavapipe' : 'setup'}.ts`,
    // Dawn is a native addon, which worker threads cannot share.
    pool: 'forks',
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
}));
