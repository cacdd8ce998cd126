// Bundles a Node script with all that it imports but `webgpu`, for a GPU host without node_modules.
//
//   tsx scripts/bundle.ts ENTRY [OUTPUT]

import { basename, dirname, resolve } from 'node:path';
import { build } from 'vite';

const [entry, output = `build/${basename(dirname(entry))}.mjs`] = process.argv.slice(2);

await build({
  root: '.',
  mode: 'script',
  publicDir: false,
  ssr: { noExternal: true, external: ['webgpu'] },
  build: {
    ssr: resolve(entry),
    outDir: dirname(output),
    emptyOutDir: false,
    rolldownOptions: { output: { entryFileNames: basename(output), codeSplitting: false } },
  },
});
