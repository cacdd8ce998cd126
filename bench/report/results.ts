// What a run finds: the format of the JSON file. Times are milliseconds a batch.

import * as z from 'zod/v4';
import { OURS } from './names.ts';

export const FORMAT = 'texpatch-bench';
export const VERSION = 2;

const amount = z.number().nonnegative();

const summary = z.object({
  median: amount,
  /** The first and third quartiles. */
  low: amount,
  high: amount,
  samples: amount,
});

/** How an output compares with what was expected of it. */
const check = z.object({
  texels: amount,
  wrong: amount,
  /** The largest difference in one channel, of 255. */
  worst: amount,
});

const figures = z.object({
  /** Why there are no figures. */
  error: z.string().optional(),
  /** Missing where the work was encoded but never run. */
  check: check.optional(),
  /** The first batch alone, with whatever it compiles and allocates. */
  first: amount.optional(),
  /** The dispatches, draws and copies of the first batch. */
  commands: amount.optional(),
  /** The most dispatches in any one batch, where batches differ: the frames of a stroke. */
  dispatches: amount.optional(),
  /** Batches to a sample. */
  batches: amount.optional(),
  js: summary.optional(),
  sustained: summary.optional(),
  gpu: summary.optional(),
  /** The most GPU memory held at once, besides the surface. */
  bytes: amount.optional(),
  /** How much JavaScript's memory grew over a batch, garbage included. Only Node tells. */
  hostBytes: amount.optional(),
  /** What the first batch compiled, where it ran on a new device. */
  pipelines: amount.optional(),
});

const measurement = z.object({ contender: z.string(), ...figures.shape });

const loadInfo = z.object({
  name: z.string(),
  /** The count and the sizes that ran, short enough for a label. */
  size: z.string(),
  /** The whole batch, in words. Two results of a load compare only if these are equal. */
  detail: z.string(),
  /** Whether the sizes are those that the targets are set for. */
  full: z.boolean(),
  /** The bytes that a batch must read plus those that it must write, where bandwidth is the limit. */
  traffic: amount.optional(),
  /** Its place on a growth curve. This has nothing to do with the tuning sweep. */
  sweep: z.object({ of: z.string(), at: z.number().positive() }).optional(),
});

export const loadResult = loadInfo.extend({ measurements: z.array(measurement) });

const adapterInfo = z.object({
  name: z.string(),
  software: z.boolean(),
  timestamps: z.boolean(),
  maxSide: amount,
});

export const verdict = z.object({
  load: z.string(),
  target: z.string(),
  outcome: z.enum(['met', 'missed', 'wrong output', 'not measured']),
  /** The figure, or why there is none. */
  found: z.string(),
  /** The size of the loads that the figure comes from. */
  size: z.string().optional(),
});

/** A conformance case passed unless it has an error. */
const caseResult = z.object({ name: z.string(), error: z.string().optional() });

/** The values of one tuning parameter on one load. */
const tuningResult = z.object({
  parameter: z.string(),
  /** The value that the library ships with. It is one of the candidates. */
  default: z.string(),
  load: loadInfo,
  candidates: z.array(z.object({ value: z.string(), ...figures.shape })),
});

/** The parts of a run, in the order in which they get their time. */
const part = z.enum(['benchmark', 'conformance', 'tuning', 'growth']);

/** A load, a conformance case or a parameter's load that has no result, or only part of one. */
const unfinished = z.object({
  part,
  name: z.string(),
  /** A load's `size`. */
  size: z.string().optional(),
  /** `not reached` stays in a file only if the whole run was stopped or killed. */
  cause: z.enum(['not reached', 'out of time', 'hung', 'crashed', 'failed']),
  message: z.string().optional(),
});

export const resultsSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  date: z.iso.datetime(),
  /** The command line that repeats the run. */
  command: z.string(),
  /** How long the run took, and how much of that each part had. */
  seconds: amount,
  partSeconds: z.partialRecord(part, amount),
  /** Node or the browser, and the processor. */
  host: z.string(),
  adapter: adapterInfo,
  quick: z.boolean(),
  loads: z.array(loadResult),
  verdicts: z.array(verdict),
  conformance: z.array(caseResult),
  tuning: z.array(tuningResult),
  unfinished: z.array(unfinished),
});

export type Summary = z.infer<typeof summary>;
export type Check = z.infer<typeof check>;
export type Figures = z.infer<typeof figures>;
export type Measurement = z.infer<typeof measurement>;
export type LoadInfo = z.infer<typeof loadInfo>;
export type LoadResult = z.infer<typeof loadResult>;
export type AdapterInfo = z.infer<typeof adapterInfo>;
export type Verdict = z.infer<typeof verdict>;
export type TuningResult = z.infer<typeof tuningResult>;
export type Part = z.infer<typeof part>;
export type Unfinished = z.infer<typeof unfinished>;
export type Results = z.infer<typeof resultsSchema>;

export const isWrong = ({ error, check }: Figures): boolean =>
  error !== undefined || Boolean(check?.wrong);

/** Whether this is texpatch, failing or drawing the wrong texels. A peer may differ. */
export const isFault = (it: Measurement): boolean => it.contender === OURS && isWrong(it);

export const isLavapipe = ({ name }: AdapterInfo): boolean => /llvmpipe|lavapipe/i.test(name);

/** The file's text: times to five digits, and each summary or check on one line. */
export function toJson(results: Results): string {
  const shorten = (_key: string, value: unknown): unknown =>
    typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(5)) : value;
  const onlyNumbers = /\{(\s+"\w+": [\d.e+-]+,?)+\s+\}/g;
  const text = JSON.stringify(results, shorten, 2);
  return `${text.replace(onlyNumbers, (object) => object.replace(/\s+/g, ' '))}\n`;
}

/** Whether a load means something only as a point of a growth curve. */
export const isGrowth = ({ name }: LoadInfo): boolean => name.startsWith('sweep/');

/** The loads that stand by themselves. */
export const mainLoads = (loads: readonly LoadResult[]): LoadResult[] =>
  loads.filter((load) => !isGrowth(load));

/** A load as it is shown. A name such as `million` holds only at full size, so it never stands alone. */
export const labelOf = ({ name, size, full }: LoadInfo): string =>
  `${name} (${full ? '' : 'scaled to '}${size})`;
