// The cases on Dawn and lavapipe, for `npm run test:lavapipe`.

import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { gpu } from '../support/dawn.ts';
import { cases } from './index.ts';
import { openWithLimits } from './limits.ts';

describe.each(Object.keys(openWithLimits))('with %s limits', (limits) => {
  let bench;
  beforeAll(async () => {
    bench = await openWithLimits[limits](gpu);
    expect(bench.device.adapterInfo.device).toMatch(/^llvmpipe/);
  });
  afterAll(() => bench?.device.destroy());

  for (const [name, body] of Object.entries(cases)) test(name, () => bench.run(body));
});
