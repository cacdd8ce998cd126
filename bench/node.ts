// The benchmark in Node, on Dawn. Its bundle needs nothing but the `webgpu` package:
//
//   npx tsx scripts/bundle.ts bench/node.ts && node build/bench.mjs --json out.json

import { create, globals } from 'webgpu';
import { BenchError } from './measure/rig.ts';
import { run } from './run.ts';
import { benchmark, main, processor } from './shell/command.ts';
import { parseFlags, USAGE } from './shell/flags.ts';

Object.assign(globalThis, globals);

await main(async () => {
  const flags = parseFlags(process.argv.slice(2));
  if (flags.help) {
    console.log(USAGE);
    return 0;
  }
  if (flags.on !== 'node') {
    throw new BenchError('usage', 'This bundle runs only in Node. For Chrome, use npm run bench.');
  }
  // Dawn would round timestamps to 65 µs. It aborts the process if this object is collected.
  const gpu = create(['disable-dawn-features=timestamp_quantization']);
  Object.assign(globalThis, { gpu });
  const host = `Node ${process.versions.node} on Dawn, ${processor()}`;
  return benchmark(flags, (choices, onProgress) => run({ ...choices, gpu, host, onProgress }));
});
