// What the command line does round a run, on either host.

import { cpus } from 'node:os';
import { BenchError } from '../measure/rig.ts';
import { compare } from '../report/compare.ts';
import {
  describeConformance,
  describeFaults,
  failedCaseTable,
  unfinishedTable,
} from '../report/faults.ts';
import { candidateTable, rankingTable } from '../report/ranking.ts';
import type { Results } from '../report/results.ts';
import {
  describeRun,
  markdown,
  sizeTable,
  type Table,
  timeTable,
  verdictTable,
} from '../report/tables.ts';
import { prepareToWrite, readResults, writeResults } from './files.ts';
import type { Flags } from './flags.ts';
import { GRACE_MS, type Launch, supervise } from './supervise.ts';

/** The end of a budget is kept for ending a worker that does not answer, and for the report. */
const CLOSING_MS = GRACE_MS + 1500;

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

function report(results: Results, before: Results | undefined): string {
  const { loads, tuning } = results;
  const shown = (...tables: Table[]): string[] =>
    tables.filter(({ rows }) => rows.length > 0).map(markdown);
  const cases = describeConformance(results);
  const parts = [
    describeRun(results),
    ...shown(sizeTable(loads), timeTable(loads), verdictTable(results)),
    ...shown(candidateTable(tuning), rankingTable(tuning)),
    cases && `Conformance: ${cases}.`,
    ...shown(failedCaseTable(results), unfinishedTable(results)),
  ];
  if (before) {
    const alike = before.adapter.name === results.adapter.name && before.host === results.host;
    const warning = alike ? '' : ' That is another adapter or host, so the times say little.';
    parts.push(
      `Compared with: ${describeRun(before)}${warning}`,
      markdown(compare(before, results)),
    );
  }
  return [...parts, describeFaults(results)].filter(Boolean).join('\n\n');
}

/** Runs and reports. The status is 1 for a fault, but not for a missed target or a lack of time. */
export async function benchmark(
  { choices, json, compare: path }: Flags,
  launch: Launch,
): Promise<number> {
  const before = path === undefined ? undefined : readResults(path);
  if (json !== undefined) prepareToWrite(json);
  const save = (results: Results): void => {
    if (json !== undefined) writeResults(json, results);
  };
  // The budget counts from the start of this process.
  const deadline = choices.budget && performance.timeOrigin + 1000 * choices.budget - CLOSING_MS;
  const results = await supervise(launch, { choices, deadline }, (progress) => {
    const { done, total, part, label, activity } = progress;
    save(progress.results);
    if (activity || part === 'conformance') {
      console.error(`[${done + 1}/${total}] ${label}${activity && `: ${activity}`}`);
    }
  });
  save(results);
  console.log(`\n${report(results, before)}`);
  if (json !== undefined) console.error(`\nWrote ${json}`);
  return describeFaults(results) ? 1 : 0;
}
