// Bundles the library into dist/standalone, a file for each entry, for pages and workers with no bundler.
// The core's file imports nothing, and the others import it: a program has one copy of every class.

import { build } from 'vite';
import manifest from '../package.json' with { type: 'json' };

const entries = Object.keys(manifest.exports).filter((path) => !path.endsWith('.json'));
const peers = Object.keys(manifest.peerDependencies);

await build({
  configFile: false,
  logLevel: 'warn',
  // The image encoders' workers and WebAssembly are found beside the files, wherever those are served.
  base: './',
  build: {
    outDir: process.argv[2] ?? 'dist/standalone',
    emptyOutDir: true,
    assetsDir: 'shared',
    sourcemap: true,
    modulePreload: false,
    rolldownOptions: {
      input: Object.fromEntries(
        entries.map((path) => [path.slice(2) || 'texpatch', `src/${path}/index.ts`]),
      ),
      external: (id) => peers.some((peer) => id === peer || id.startsWith(`${peer}/`)),
      // Lets the core's file also export what the other entries need of it.
      preserveEntrySignatures: 'allow-extension',
      output: {
        entryFileNames: '[name].js',
        chunkFileNames: 'shared/[name].js',
        // A group takes in all that its modules import.
        codeSplitting: { groups: [{ name: 'texpatch', test: /src[\\/]index\.ts$/ }] },
      },
    },
  },
});
