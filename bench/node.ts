// The benchmark in Node, on Dawn. Its bundle needs nothing but the `webgpu` package:
//
//   npx tsx scripts/bundle.ts bench/node.ts && node build/bench.mjs --json out.json

import { runScript } from './shell/dawn.ts';

await runScript();
