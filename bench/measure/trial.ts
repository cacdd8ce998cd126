// What the runner asks of a load and of a contender.

import type { Rect } from 'texpatch';
import type { LoadInfo } from '../report/results.ts';
import type { TrialScope } from './scope.ts';

/** One contender, set up for one load. */
export interface Trial {
  /** Does a batch and submits it. A contender that cannot write timestamps leaves them alone. */
  batch(timestampWrites?: GPUComputePassTimestampWrites): void;
  /** A contender that makes no texels has none. */
  read?(rect: Rect, level: number): Promise<ArrayLike<number>>;
  /** Runs before each round, off the clock. */
  reset?(): void;
  /** Waits for work that is not on the scope's queue. */
  finish?(): void;
  /** Frees what the trial's scope does not. */
  close?(): void;
}

export interface Contender<Job> {
  readonly name: string;
  /** The largest batch that it gets through in reasonable time, on the full-size surface. */
  readonly mostPatches?: number;
  /** Whether it can do the job. By default it can. */
  takes?(job: Job): boolean;
  open(scope: TrialScope, job: Job): Trial | Promise<Trial>;
}

/** What a rectangle of a mip level must hold after the first batch. */
export interface ExpectedWindow {
  readonly rect: Rect;
  readonly level: number;
  readonly data: ArrayLike<number>;
}

export interface Entry {
  readonly name: string;
  open(scope: TrialScope): Trial | Promise<Trial>;
  expected(): readonly ExpectedWindow[];
}

export interface Load extends LoadInfo {
  /** The most batches in a round, where each takes more memory. */
  readonly most?: number;
  /** The fewest batches in a round, where the first of a round costs more than the rest. */
  readonly fewest?: number;
  /** Where batches differ: how many to run, off the clock, to find the most dispatches of any. */
  readonly counted?: number;
  /** Whether the memory that a batch takes in JavaScript is measured. */
  readonly weighed?: boolean;
  /** `cold` times only first batches, each on a new device. `dry` encodes batches and drops them. */
  readonly mode?: 'cold' | 'dry';
  /** Makes the inputs, which may be large. */
  entries(): Entry[];
}

/** What the results keep of a load. */
export const infoOf = ({
  most,
  fewest,
  counted,
  weighed,
  mode,
  entries,
  ...info
}: Load): LoadInfo => info;

/** The contenders that take a job. They share one expectation, which is worked out once. */
export function enter<Job>(
  contenders: readonly Contender<Job>[],
  job: Job,
  expect: (job: Job) => ExpectedWindow[],
): Entry[] {
  let windows: ExpectedWindow[] | undefined;
  return contenders
    .filter(({ takes }) => takes?.(job) ?? true)
    .map(({ name, open }) => ({
      name,
      open: (scope) => open(scope, job),
      expected: () => (windows ??= expect(job)),
    }));
}
