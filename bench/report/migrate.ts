// Files of earlier versions, as the present one.

import * as z from 'zod/v4';
import { loadResult, type Results, resultsSchema, VERSION, verdict } from './results.ts';

/** Version 1 held only the benchmark, and gave sizes only within a load's `detail`. */
const version1 = resultsSchema
  .omit({ partSeconds: true, conformance: true, tuning: true, unfinished: true })
  .extend({
    version: z.literal(1),
    loads: z.array(loadResult.omit({ size: true })),
    verdicts: z.array(verdict.omit({ size: true })),
  });

/** Every `detail` of version 1 starts with the size, but that of `startup`. */
function sizeIn(detail: string): string {
  const [, side] = detail.match(/^a new patcher, a (\d+)² surface/) ?? [];
  return side ? `1 × 64² on ${side}²` : detail.split(', ')[0];
}

function fromVersion1(old: z.infer<typeof version1>): Results {
  const loads = old.loads.map((load) => ({ ...load, size: sizeIn(load.detail) }));
  const named = (name: string) => loads.find((load) => load.name === name);
  const verdicts = old.verdicts.map((it) => {
    // Where a load had a full-size `js/` twin, version 1 judged only the twin.
    const load = named(`js/${it.load}`) ?? named(it.load);
    return load && ['met', 'missed'].includes(it.outcome) ? { ...it, size: load.size } : it;
  });
  const added = { partSeconds: {}, conformance: [], tuning: [], unfinished: [] };
  return { ...old, ...added, version: VERSION, loads, verdicts };
}

/** The schema of each version that can be read. Each gives results of the present version. */
export const READERS = new Map<unknown, z.ZodType<Results>>([
  [1, version1.transform(fromVersion1).pipe(resultsSchema)],
  [VERSION, resultsSchema],
]);
