import type { Load } from '../measure/trial.ts';
import { labelOf } from '../report/results.ts';
import { PARAMETERS } from '../tuning/parameters.ts';
import { type Sweep, sweep } from '../tuning/sweep.ts';
import type { Step } from './step.ts';

const sweepStep = ({ parameter, values, load }: Sweep): Step => ({
  part: 'tuning',
  name: `${parameter} on ${load.name}`,
  size: load.size,
  label: `${parameter} on ${labelOf(load)}`,
  async run({ session, found, announce }) {
    found.tuning = [await sweep(session, { parameter, values, load }, announce)];
  },
});

/** Every parameter's first load comes before any second one, so a short budget reaches them all. */
export function tuningSteps(loads: readonly Load[]): Step[] {
  const steps = Object.entries(PARAMETERS).flatMap(([parameter, { values, loads: names }]) =>
    names.map((name, turn) => {
      const load = loads.find((it) => it.name === name);
      if (!load) throw new Error(`The sweep of ${parameter} names "${name}", which is no load.`);
      return {
        turn,
        step: sweepStep({ parameter: parameter as Sweep['parameter'], values, load }),
      };
    }),
  );
  return steps.sort((a, b) => a.turn - b.turn).map(({ step }) => step);
}
