import { useDawn } from '../support/dawn.ts';
import { cases } from './index.ts';

const test = await useDawn();

for (const [name, body] of Object.entries(cases)) test(name, body);
