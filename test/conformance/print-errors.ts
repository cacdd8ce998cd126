// Prints the largest errors against the oracle, of the reference and of the kernels on this adapter.
//
//   npm run reflect && npx tsx test/conformance/print-errors.ts

import { create } from 'webgpu';
import { openBench } from '../support/rig.ts';
import {
  FORMATS,
  largestErrors,
  paintWithKernels,
  paintWithReference,
  VARIANT_NAMES,
} from './errors.ts';

// The process aborts if this object is ever collected.
globalThis.gpu = create([]);
const { device, run } = await openBench(globalThis.gpu);
console.log(device.adapterInfo.description);

for (const format of FORMATS) {
  await run(async ({ patcher }) => {
    const painters = { reference: paintWithReference, kernels: paintWithKernels(patcher) };
    for (const [name, paint] of Object.entries(painters)) {
      const table = {};
      for (const variant of VARIANT_NAMES) {
        for (const [blends, pair] of Object.entries(await largestErrors(paint, format, variant))) {
          table[blends] = {
            ...table[blends],
            [variant]: pair.map((it) => it.toPrecision(3)).join(' / '),
          };
        }
      }
      console.log(`${format}, ${name}`);
      console.table(table);
    }
  });
}
process.exit();
