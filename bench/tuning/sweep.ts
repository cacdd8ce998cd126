// Times and checks the values of one tuning parameter on one load.

import { defaultTuning, type Tuning } from '../../src/plan/tuning.ts';
import { type Sampled, type Session, sample } from '../measure/measure.ts';
import { summariseRounds } from '../measure/rounds.ts';
import { infoOf, type Load } from '../measure/trial.ts';
import { OURS } from '../report/names.ts';
import { type Figures, isWrong, type TuningResult } from '../report/results.ts';

export interface Sweep {
  readonly parameter: keyof Tuning;
  readonly values: readonly Tuning[keyof Tuning][];
  readonly load: Load;
}

const textOf = (value: unknown): string => JSON.stringify(value);

/** One value's passes as one measurement. A pass that failed or was wrong decides its output. */
function pool(passes: readonly Sampled[]): Figures {
  const { figures } = passes.find((pass) => isWrong(pass.figures)) ?? passes[0];
  if (figures.error !== undefined) return figures;
  return { ...figures, ...summariseRounds(passes.flatMap(({ rounds }) => rounds)) };
}

/**
 * Goes through the values forwards and then backwards, each time on a new patcher. So a clock that
 * drifts favours no value, and what differs from one set-up to the next shows as spread.
 */
export async function sweep(
  session: Session,
  { parameter, values, load }: Sweep,
  announce: (value: string) => Promise<void>,
): Promise<TuningResult> {
  const entry = load.entries().find(({ name }) => name === OURS);
  if (!entry) throw new Error(`${OURS} does not run on ${load.name}.`);
  const shipped = defaultTuning()[parameter];
  const listed = values.map(textOf).includes(textOf(shipped));
  const tried = (listed ? values : [shipped, ...values]).map((value) => ({
    value,
    passes: [] as Sampled[],
  }));
  const samples = Math.ceil(session.samples / 2);
  for (const { value, passes } of [...tried, ...tried.toReversed()]) {
    await announce(textOf(value));
    passes.push(await sample({ ...session, samples, tuning: { [parameter]: value } }, load, entry));
  }
  return {
    parameter,
    default: textOf(shipped),
    load: infoOf(load),
    candidates: tried.map(({ value, passes }) => ({ value: textOf(value), ...pool(passes) })),
  };
}
