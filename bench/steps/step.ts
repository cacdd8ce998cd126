// A run is a list of steps. Time is budgeted by the step, and a fault loses one step at most.

import type { Session } from '../measure/measure.ts';
import type { Part, Results } from '../report/results.ts';

export type Findings = Pick<Results, 'loads' | 'conformance' | 'tuning'>;

export interface StepContext {
  readonly session: Session;
  /** Takes the step's results as they come. */
  readonly found: Findings;
  /** Call before each contender or value. It saves the results so far and restarts the hang timer. */
  announce(activity: string): Promise<void>;
}

export interface Step {
  readonly part: Part;
  /** Unique within its part. */
  readonly name: string;
  /** The size of its load, if it has one. */
  readonly size?: string;
  /** The name as it is shown. */
  readonly label: string;
  run(context: StepContext): Promise<void>;
  /** Frees what the steps of a part share. The next of them that runs makes it anew. */
  release?(): void;
}
