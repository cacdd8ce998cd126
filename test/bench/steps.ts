// Made-up steps, for the tests of what runs them.

import { readResults } from '../../bench/shell/files.ts';

/** A step that records a passed case, unless `first` keeps it from getting there. */
export const passing = (name, first = () => {}, part = 'conformance') => ({
  part,
  name,
  label: name,
  async run(context) {
    await context.announce('rival');
    await first(context);
    context.found.conformance = [{ name }];
  },
});

/** The results of a run that has yet to start on its steps. */
export const startOf = (steps) => ({
  ...readResults('test/bench/results.v1.json'),
  loads: [],
  verdicts: [],
  unfinished: steps.map(({ part, name }) => ({ part, name, cause: 'not reached' })),
});

export const outcomeOf = ({ conformance, unfinished }) => ({
  passed: conformance.map(({ name }) => name),
  unfinished: unfinished.map(({ name, cause, message }) =>
    [name, cause, message].filter(Boolean).join(': '),
  ),
});
