// How a run's time is shared, and how a step is given up. Everything here reads only the results so
// far, so a new process can take over from one that crashed.

import type { Part, Results, Unfinished } from '../report/results.ts';

/** In a run with a budget, a contender, a value or a case that takes longer than this has hung. */
export const HANG_MS = 60_000;

const SHARES: Record<Part, number> = { benchmark: 7, conformance: 5, tuning: 7, growth: 1 };

export type StepName = Pick<Unfinished, 'part' | 'name'>;

export const isStep = (a: StepName, b: StepName): boolean => a.part === b.part && a.name === b.name;

export const waiting = ({ unfinished }: Results): Unfinished[] =>
  unfinished.filter(({ cause }) => cause === 'not reached');

/**
 * The first waiting step of a part that has not used up its share. The parts that still wait divide
 * between them what the finished ones left over.
 */
export function nextStep(results: Results, secondsLeft: number): Unfinished | undefined {
  const steps = waiting(results);
  const parts = [...new Set(steps.map(({ part }) => part))];
  const spent = (part: Part): number => results.partSeconds[part] ?? 0;
  const seconds = parts.reduce((sum, part) => sum + spent(part), secondsLeft);
  const shares = parts.reduce((sum, part) => sum + SHARES[part], 0);
  return steps.find(({ part }) => spent(part) < (seconds * SHARES[part]) / shares) ?? steps[0];
}

/** Charges a step's time to its part, and takes it off the waiting list: as done, or with a `fault`. */
export function endStep(
  results: Results,
  step: StepName,
  seconds: number,
  fault?: Pick<Unfinished, 'cause' | 'message'>,
): Results {
  const { partSeconds, unfinished } = results;
  return {
    ...results,
    partSeconds: { ...partSeconds, [step.part]: (partSeconds[step.part] ?? 0) + seconds },
    unfinished: unfinished.flatMap((it) => {
      if (!isStep(it, step)) return [it];
      return fault ? [{ ...it, ...fault }] : [];
    }),
  };
}

/** Marks the steps that still wait as left out for lack of time. */
export const outOfTime = (results: Results): Results => ({
  ...results,
  unfinished: results.unfinished.map((it) =>
    it.cause === 'not reached' ? { ...it, cause: 'out of time' } : it,
  ),
});

/** When a step that starts an activity now must have answered, and what it means if it has not. */
export function timeLimit(
  deadline: number,
  hangMs: number,
): { readonly ms: number; readonly cause: 'hung' | 'out of time'; readonly message: string } {
  const ms = Math.max(0, deadline - Date.now());
  if (ms <= hangMs) return { ms, cause: 'out of time', message: 'the budget ran out' };
  return { ms: hangMs, cause: 'hung', message: `no answer in ${hangMs / 1000} s` };
}

/** A fault's message, with the contender or value that was running. */
export const during = (activity: string, message: string): string =>
  activity ? `${message} (at ${activity})` : message;
