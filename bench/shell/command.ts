// What the command line does round a run, on either host.

import { cpus } from 'node:os';
import type { Choices } from '../choices.ts';
import { BenchError } from '../measure/rig.ts';
import { compare } from '../report/compare.ts';
import type { Results } from '../report/results.ts';
import {
  describeFaults,
  describeRun,
  markdown,
  sizeTable,
  timeTable,
  verdictTable,
} from '../report/tables.ts';
import type { Progress } from '../run.ts';
import { prepareToWrite, readResults, writeResults } from './files.ts';
import type { Flags } from './flags.ts';

export type Runner = (
  choices: Choices,
  onProgress: (progress: Progress) => void,
) => Promise<Results>;

export const processor = (): string => `${cpus().length} × ${cpus()[0]?.model.trim()}`;

/** Runs a command's body. A `BenchError` ends it with its message: status 2 for misuse, else 1. */
export async function main(body: () => Promise<number>): Promise<void> {
  try {
    process.exitCode = await body();
  } catch (error) {
    if (!(error instanceof BenchError)) throw error;
    console.error(error.message);
    process.exitCode = error.code === 'usage' ? 2 : 1;
  }
}

/** Runs and reports. The status is 1 if texpatch failed or drew a wrong texel, but not for a miss. */
export async function benchmark(
  { choices, json, compare: path }: Flags,
  runner: Runner,
): Promise<number> {
  const before = path === undefined ? undefined : readResults(path);
  if (json !== undefined) prepareToWrite(json);
  const results = await runner(choices, ({ done, total, name, contender }) =>
    console.error(`[${done + 1}/${total}] ${name}: ${contender}`),
  );
  if (json !== undefined) writeResults(json, results);

  const { loads } = results;
  const tables = [sizeTable(loads), timeTable(loads), verdictTable(results)];
  const parts = [
    describeRun(results),
    ...tables.filter(({ rows }) => rows.length > 0).map(markdown),
  ];
  if (before) {
    const alike = before.adapter.name === results.adapter.name && before.host === results.host;
    const warning = alike ? '' : ' That is another adapter or host, so the times say little.';
    parts.push(
      `Compared with: ${describeRun(before)}${warning}`,
      markdown(compare(before, results)),
    );
  }
  const faults = describeFaults(loads);
  console.log(`\n${[...parts, faults].join('\n\n').trimEnd()}`);
  return faults ? 1 : 0;
}
