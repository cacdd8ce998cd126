import { openBench } from '../../support/rig.ts';
import { cases } from '../index.ts';
import { external } from './external.ts';

const { run } = await openBench(navigator.gpu);

window.runCase = (name) => run({ ...cases, ...external }[name]);
