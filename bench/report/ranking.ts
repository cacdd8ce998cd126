// The tuning sweep's findings: the best value of each parameter, and the times behind it.

import { isFaster, SMALLEST_LEAD } from './noise.ts';
import { rounded, withSpread } from './numbers.ts';
import { isWrong, labelOf, type Summary, type TuningResult } from './results.ts';
import { describeOutput, type Table } from './tables.ts';

export interface Ranking {
  readonly parameter: string;
  readonly default: string;
  /** Missing if no value was exact and timed on every load. */
  readonly best?: string;
  /** Whether the best is not the default, but may owe its lead to noise. */
  readonly withinNoise?: boolean;
  /** How the best compares with the default, in words. */
  readonly finding: string;
}

/** A value's time on each of a parameter's loads, or nothing if it was wrong or not timed on any. */
function timesOf(value: string, sweep: readonly TuningResult[]): Summary[] | undefined {
  const times = sweep.flatMap(({ candidates }) => {
    const found = candidates.find((it) => it.value === value);
    return found?.check && !isWrong(found) && found.sustained?.median ? [found.sustained] : [];
  });
  return times.length === sweep.length ? times : undefined;
}

/** A geometric mean, so that a load of microseconds counts as much as one of seconds. */
const meanOf = (times: readonly Summary[]): number =>
  Math.exp(times.reduce((sum, { median }) => sum + Math.log(median), 0) / times.length);

function rankParameter(sweep: readonly TuningResult[]): Ranking {
  const [{ parameter, default: shipped, candidates }] = sweep;
  const about = { parameter, default: shipped };
  const exact = candidates.flatMap(({ value }) => {
    const times = timesOf(value, sweep);
    return times ? [{ value, times, mean: meanOf(times) }] : [];
  });
  const best = exact.toSorted((a, b) => a.mean - b.mean).at(0);
  const base = exact.find(({ value }) => value === shipped);
  if (!best) return { ...about, finding: 'no value was exact and timed on every load' };
  const found = (finding: string): Ranking => ({ ...about, best: best.value, finding });
  if (!base) return found('the default was wrong or not timed');
  if (best === base) return found('the default is the fastest');

  const where = (a: Summary[], b: Summary[]): string =>
    sweep.flatMap(({ load }, i) => (isFaster(a[i], b[i]) ? load.name : [])).join(', ');
  const [wins, losses] = [where(best.times, base.times), where(base.times, best.times)];
  const lead = `${rounded(base.mean / best.mean)}× as fast as the default`;
  // A value that wins on one load but not over all of them has no real lead.
  const kept = (base.mean / best.mean) ** sweep.length > SMALLEST_LEAD;
  if (!wins || !kept) return { ...found(`within noise: ${lead}`), withinNoise: true };
  return found(`${lead}; clearly faster on ${wins}${losses && `; clearly slower on ${losses}`}`);
}

function byParameter(tuning: readonly TuningResult[]): TuningResult[][] {
  const parameters = new Set(tuning.map(({ parameter }) => parameter));
  return [...parameters].map((name) => tuning.filter(({ parameter }) => parameter === name));
}

export const rank = (tuning: readonly TuningResult[]): Ranking[] =>
  byParameter(tuning).map(rankParameter);

export const rankingTable = (tuning: readonly TuningResult[]): Table => ({
  head: ['Parameter', 'Default', 'Best', 'Finding'],
  rows: rank(tuning).map((it) => [it.parameter, it.default, it.best ?? '', it.finding]),
});

export const candidateTable = (tuning: readonly TuningResult[]): Table => ({
  head: ['Parameter', 'Load', 'Value', 'Sustained ms', 'GPU ms', 'JavaScript ms', 'Output'],
  rows: byParameter(tuning)
    .flat()
    .flatMap(({ parameter, default: shipped, load, candidates }) =>
      candidates.map((it, index) => [
        ...(index === 0 ? [parameter, labelOf(load)] : ['', '']),
        it.value === shipped ? `${it.value} (default)` : it.value,
        ...[it.sustained, it.gpu, it.js].map((time) => (time ? withSpread(time) : '')),
        describeOutput(it, true),
      ]),
    ),
});
