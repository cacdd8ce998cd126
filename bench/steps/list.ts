import type { Choices } from '../choices.ts';
import { listLoads } from '../loads/index.ts';
import type { Scale } from '../loads/scale.ts';
import { thresholdLoads } from '../loads/thresholds.ts';
import { BenchError } from '../measure/rig.ts';
import type { AdapterInfo } from '../report/results.ts';
import { loadStep } from './benchmark.ts';
import { conformanceSteps } from './conformance.ts';
import type { Step } from './step.ts';
import { tuningSteps } from './tuning.ts';

const matches = ({ name }: Step, word: string): boolean => name.toLowerCase().includes(word);

function select(steps: Step[], filter: readonly string[]): Step[] {
  const stray = filter.find((word) => !steps.some((step) => matches(step, word)));
  if (stray !== undefined) {
    // Numbered loads and the cases of a group are listed once.
    const names = new Set(steps.map(({ name }) => name.replace(/\/\d+$|:.*/, '')));
    const message = `No load of this run has "${stray}" in its name. They are: ${[...names].join(', ')}.`;
    throw new BenchError('usage', message);
  }
  return steps.filter((step) => filter.length === 0 || filter.some((word) => matches(step, word)));
}

/** The steps that the user chose, the most valuable first. */
export async function listSteps(
  { mode, filter }: Choices,
  scale: Scale,
  adapter: AdapterInfo,
): Promise<Step[]> {
  const loads = listLoads(scale, adapter);
  const timed = mode === 'sweep' ? [] : loads.map(loadStep);
  const steps = [
    // The benchmark leads, since `startup` must find no kernel in the driver's cache.
    ...timed.filter(({ part }) => part === 'benchmark'),
    ...(mode === 'survey' ? await conformanceSteps() : []),
    ...(mode === 'benchmark' ? [] : tuningSteps([...loads, ...thresholdLoads(scale)])),
    ...timed.filter(({ part }) => part === 'growth'),
  ];
  return select(steps, filter);
}
