import { afterAll, test } from 'vitest';
import { gpu } from '../support/dawn.ts';
import { openBench } from '../support/rig.ts';
import { cases } from './index.ts';

const { device, run } = await openBench(gpu);
afterAll(() => device.destroy());

for (const [name, body] of Object.entries(cases)) test(name, () => run(body));
