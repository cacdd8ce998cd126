// What went wrong in a run, and what it left out.

import { isFault, isWrong, labelOf, type Results, type Unfinished } from './results.ts';
import type { Table } from './tables.ts';

const isBroken = ({ cause }: Unfinished): boolean => ['hung', 'crashed', 'failed'].includes(cause);

const labelOfStep = ({ name, size }: Unfinished): string => (size ? `${name} (${size})` : name);

/** Empty unless texpatch failed or drew a wrong texel, or a step broke down. Lack of time is no fault. */
export function describeFaults({ loads, conformance, tuning, unfinished }: Results): string {
  const wrong = [
    ...loads.filter(({ measurements }) => measurements.some(isFault)).map(labelOf),
    ...tuning.flatMap(({ parameter, load, candidates }) =>
      candidates.filter(isWrong).map(({ value }) => `${labelOf(load)} with ${parameter} ${value}`),
    ),
  ];
  const failed = conformance.filter(({ error }) => error !== undefined).length;
  return [
    wrong.length > 0 && `texpatch failed or was wrong on ${wrong.join(', ')}.`,
    failed > 0 && `${failed} of the conformance cases failed.`,
    ...unfinished.filter(isBroken).map((it) => `${labelOfStep(it)} ${it.cause}.`),
  ]
    .filter(Boolean)
    .join(' ');
}

/** Empty if the run had no conformance part. */
export function describeConformance({ conformance, unfinished }: Results): string {
  const passed = conformance.filter(({ error }) => error === undefined).length;
  const failed = conformance.length - passed;
  const missing = unfinished.filter(({ part }) => part === 'conformance').length;
  const total = conformance.length + missing;
  if (total === 0) return '';
  const rest = [failed > 0 && `${failed} failed`, missing > 0 && `${missing} unfinished`];
  return [`${passed} of ${total} cases passed`, ...rest].filter(Boolean).join(', ');
}

export const failedCaseTable = ({ conformance }: Results): Table => ({
  head: ['Failed case', 'Error'],
  rows: conformance.flatMap(({ name, error }) =>
    error === undefined ? [] : [[name, error.split('\n')[0]]],
  ),
});

/** A row for each step that broke down or was cut short, and a count of each part's others. */
export function unfinishedTable({ unfinished }: Results): Table {
  const begun = unfinished.filter(({ message }) => message !== undefined);
  const others = unfinished.filter(({ message }) => message === undefined);
  const counts = [...new Set(others.map(({ part }) => part))].map((part) => {
    const steps = others.filter((it) => it.part === part);
    const more = steps.length > 1 ? ` and ${steps.length - 1} more` : '';
    return [part, labelOfStep(steps[0]) + more, steps[0].cause];
  });
  return {
    head: ['Part', 'Left out', 'Cause'],
    rows: [
      ...begun.map((it) => [it.part, labelOfStep(it), `${it.cause}: ${it.message}`]),
      ...counts,
    ],
  };
}
