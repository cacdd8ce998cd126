// `npm run bench`: builds the benchmark for Node or for a headless browser, and runs it there.

import { execFileSync, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { dawnEnvironment, findBrowser } from '../scripts/browser.ts';
import { benchmarkInBrowser } from './browser/drive.ts';
import { main } from './shell/command.ts';
import { parseFlags, USAGE } from './shell/flags.ts';

const root = new URL('..', import.meta.url);
const BUNDLE = 'build/bench.mjs';

/** In a process of its own: WGSL needs the bundler, and Dawn reads its variables as Node starts. */
function runInNode(args: string[]): number {
  const bundling = ['--import', 'tsx', 'scripts/bundle.ts', 'bench/node.ts', BUNDLE];
  execFileSync(process.execPath, bundling, { cwd: root });
  const fallback = process.platform === 'linux' ? dawnEnvironment(findBrowser()) : {};
  const script = fileURLToPath(new URL(BUNDLE, root));
  const { status, signal } = spawnSync(process.execPath, [script, ...args], {
    stdio: 'inherit',
    env: { ...process.env, ...fallback },
  });
  if (signal) console.error(`The benchmark was ended by ${signal}.`);
  return status ?? 1;
}

await main(async () => {
  const args = process.argv.slice(2);
  const flags = parseFlags(args);
  if (!flags.help) return flags.on === 'node' ? runInNode(args) : benchmarkInBrowser(flags);
  console.log(USAGE);
  return 0;
});
