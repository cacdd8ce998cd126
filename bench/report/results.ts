// What a run finds: the format of the JSON file. Times are milliseconds a batch.

import { OURS } from './names.ts';

export const FORMAT = 'texpatch-bench';
export const VERSION = 1;

export interface Summary {
  readonly median: number;
  /** The first and third quartiles. */
  readonly low: number;
  readonly high: number;
  readonly samples: number;
}

/** How an output compares with what was expected of it. */
export interface Check {
  readonly texels: number;
  readonly wrong: number;
  /** The largest difference in one channel, of 255. */
  readonly worst: number;
}

export interface Measurement {
  readonly contender: string;
  /** Why there are no figures. */
  readonly error?: string;
  /** Missing where the work was encoded but never run. */
  readonly check?: Check;
  /** The first batch alone, with whatever it compiles and allocates. */
  readonly first?: number;
  readonly gpu?: Summary | undefined;
  readonly js?: Summary;
  readonly sustained?: Summary;
  /** Batches to a sample. */
  readonly batches?: number;
  /** The most GPU memory held at once, besides the surface. */
  readonly bytes?: number;
  /** The dispatches, draws and copies of the first batch. */
  readonly commands?: number;
  /** What the first batch compiled, where it ran on a new device. */
  readonly pipelines?: number;
}

export interface LoadInfo {
  readonly name: string;
  /** The sizes, in words. Two results of a load compare only if these are equal. */
  readonly detail: string;
  /** Whether the sizes are those that the targets are set for. */
  readonly full: boolean;
  /** The bytes that a batch must read plus those that it must write, where bandwidth is the limit. */
  readonly traffic?: number;
  readonly sweep?: { readonly of: string; readonly at: number };
}

export interface LoadResult extends LoadInfo {
  readonly measurements: readonly Measurement[];
}

export interface AdapterInfo {
  readonly name: string;
  readonly software: boolean;
  readonly timestamps: boolean;
  readonly maxSide: number;
}

export interface Verdict {
  readonly load: string;
  readonly target: string;
  readonly outcome: 'met' | 'missed' | 'wrong output' | 'not measured';
  /** The figure, or why there is none. */
  readonly found: string;
}

export interface Results {
  readonly format: typeof FORMAT;
  readonly version: typeof VERSION;
  readonly date: string;
  /** The command line that repeats the run. */
  readonly command: string;
  /** How long the run took. */
  readonly seconds: number;
  /** Node or the browser, and the processor. */
  readonly host: string;
  readonly adapter: AdapterInfo;
  readonly quick: boolean;
  readonly loads: readonly LoadResult[];
  readonly verdicts: readonly Verdict[];
}

/** Whether this is texpatch, failing or drawing the wrong texels. A peer may differ. */
export const isFault = ({ contender, error, check }: Measurement): boolean =>
  contender === OURS && (error !== undefined || Boolean(check?.wrong));

/** The file's text: times to five digits, and each summary or check on one line. */
export function toJson(results: Results): string {
  const shorten = (_key: string, value: unknown): unknown =>
    typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(5)) : value;
  const onlyNumbers = /\{(\s+"\w+": [\d.e+-]+,?)+\s+\}/g;
  const text = JSON.stringify(results, shorten, 2);
  return `${text.replace(onlyNumbers, (object) => object.replace(/\s+/g, ' '))}\n`;
}

/** The loads that stand by themselves. The others mean something only as a curve. */
export const mainLoads = (loads: readonly LoadResult[]): LoadResult[] =>
  loads.filter(({ name }) => !name.startsWith('sweep/'));
