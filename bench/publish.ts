// Writes a run's figures and charts into docs/performance.md, and keeps its results beside it.
//
//   npx tsx bench/publish.ts [RESULTS]

import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { manual } from './report/manual.ts';
import { main } from './shell/command.ts';
import { readResults } from './shell/files.ts';

const inDocs = (name: string): string => fileURLToPath(new URL(`../docs/${name}`, import.meta.url));

await main(async () => {
  const results = readResults(process.argv[2] ?? inDocs('performance.json'));
  const files = manual(results, readFileSync(inDocs('performance.md'), 'utf8'));
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(inDocs(name), text);
    console.log(`Wrote docs/${name}`);
  }
  return 0;
});
