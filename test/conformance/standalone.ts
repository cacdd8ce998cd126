// All the cases as one script, for a GPU host: `npm run build:conformance`, and there
//
//   node build/conformance.mjs [--compatibility] [FILTER]

import { parseArgs } from 'node:util';
import { create } from 'webgpu';
import { openBench } from '../support/rig.ts';
import { cases } from './index.ts';

const { values, positionals } = parseArgs({
  options: { compatibility: { type: 'boolean' } },
  allowPositionals: true,
});
// The process aborts if this object is ever collected.
globalThis.gpu = create([]);
const featureLevel = values.compatibility ? 'compatibility' : 'core';
const { device, run } = await openBench(globalThis.gpu, {}, { featureLevel });
const { vendor, description } = device.adapterInfo;
const core = device.features.has('core-features-and-limits');
console.log(`${vendor} ${description}, ${core ? 'core' : 'compatibility'}`);

const chosen = Object.entries(cases).filter(([name]) => name.includes(positionals[0] ?? ''));
let passed = 0;
for (const [name, body] of chosen) {
  try {
    await run(body);
    passed++;
  } catch (error) {
    console.log(`FAIL ${name}\n${error.message}\n`);
  }
}
console.log(`${passed} of ${chosen.length} cases passed.`);
device.destroy();
process.exit(passed > 0 && passed === chosen.length ? 0 : 1);
