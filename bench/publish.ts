// Writes runs' figures and charts into docs/performance.md and the README, and keeps their results in
// docs/. A run replaces the published one of its kind. With no file, it regenerates from those.
//
//   npx tsx bench/publish.ts [RESULTS...]

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { manual } from './report/manual.ts';
import { KINDS, latestOf, stemOf } from './report/published.ts';
import { main } from './shell/command.ts';
import { readResults } from './shell/files.ts';

const inRoot = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

await main(async () => {
  const stored = KINDS.map((kind) => inRoot(`docs/${stemOf(kind)}.json`)).filter(existsSync);
  const runs = latestOf([...stored, ...process.argv.slice(2)].map(readResults));
  const files = manual(runs, (path) => readFileSync(inRoot(path), 'utf8'));
  for (const [path, text] of Object.entries(files)) {
    writeFileSync(inRoot(path), text);
    console.log(`Wrote ${path}`);
  }
  return 0;
});
