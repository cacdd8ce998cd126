import { measure } from '../measure/measure.ts';
import { infoOf, type Load } from '../measure/trial.ts';
import { isGrowth, labelOf, type Measurement } from '../report/results.ts';
import type { Step } from './step.ts';

/** Measures every contender on a load. */
export const loadStep = (load: Load): Step => ({
  part: isGrowth(load) ? 'growth' : 'benchmark',
  name: load.name,
  size: load.size,
  label: labelOf(load),
  async run({ session, found, announce }) {
    const measurements: Measurement[] = [];
    for (const entry of load.entries()) {
      await announce(entry.name);
      measurements.push(await measure(session, load, entry));
      found.loads = [{ ...infoOf(load), measurements: [...measurements] }];
    }
  },
});
