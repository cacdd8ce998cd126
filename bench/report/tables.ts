// Results as rows of text, for the terminal, the page and the docs alike.

import { BARE_COPY, NO_HISTORY, NO_MIPS, OURS, STORE_ONLY } from './names.ts';
import { rounded, whole, withSpread } from './numbers.ts';
import {
  type Figures,
  type LoadResult,
  labelOf,
  type Measurement,
  type Results,
} from './results.ts';

export interface Table {
  readonly head: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

export function describeRun({ adapter, host, date, quick, seconds }: Results): string {
  const kind = adapter.software ? 'Software adapter, not a GPU' : 'GPU';
  return `${kind}: ${adapter.name}. ${host}. ${quick ? 'Quick' : 'Full'} run of ${date.slice(0, 10)}, ${whole(seconds)} s.`;
}

/** With `ours`, a difference from the reference is a fault. */
export function describeOutput({ error, check }: Figures, ours: boolean): string {
  if (error !== undefined) return `failed: ${error}`;
  if (!check) return 'not drawn';
  if (check.wrong === 0) return 'exact';
  const word = ours ? 'WRONG' : 'differs';
  return `${word}: ${rounded((100 * check.wrong) / check.texels)}% of texels, by up to ${check.worst}`;
}

/** A load's label stands in its first row only. */
export function timeTable(loads: readonly LoadResult[]): Table {
  return {
    head: [
      'Load',
      'Contender',
      'Sustained ms',
      'GPU ms',
      'JavaScript ms',
      'GB/s',
      'Commands',
      'MiB',
      'Output',
    ],
    rows: loads.flatMap((load) =>
      load.measurements.map((measurement, index) => {
        const { traffic } = load;
        const { contender, sustained, gpu, js, commands, bytes } = measurement;
        return [
          index === 0 ? labelOf(load) : '',
          contender,
          ...[sustained, gpu, js].map((time) => (time ? withSpread(time) : '')),
          traffic && gpu?.median ? rounded(traffic / gpu.median / 1e6) : '',
          commands ? whole(commands) : '',
          bytes ? rounded(bytes / 2 ** 20) : '',
          describeOutput(measurement, contender === OURS),
        ];
      }),
    ),
  };
}

export const sizeTable = (loads: readonly LoadResult[]): Table => ({
  head: ['Load', 'A batch'],
  rows: loads.map(({ name, detail }) => [name, detail]),
});

export const verdictTable = ({ verdicts }: Results): Table => ({
  head: ['Load', 'Target', 'Verdict', 'Found', 'Measured on'],
  rows: verdicts.map(({ load, target, outcome, found, size = '' }) => [
    load,
    target,
    outcome,
    found,
    size,
  ]),
});

/**
 * The loads on which a rival is faster: the fastest, and the fastest exact one. Baselines are not
 * counted as rivals.
 */
export function lossTable(loads: readonly LoadResult[]): Table {
  const timeOf = (it?: Measurement): number => it?.sustained?.median ?? Number.NaN;
  const rows = loads.flatMap((load) => {
    const { measurements } = load;
    const ours = timeOf(measurements.find(({ contender }) => contender === OURS));
    const ahead = measurements
      .filter(
        (it) =>
          timeOf(it) < ours && ![BARE_COPY, STORE_ONLY, NO_HISTORY, NO_MIPS].includes(it.contender),
      )
      .sort((a, b) => timeOf(a) - timeOf(b));
    const lead = (it?: Measurement): string =>
      it ? `${it.contender}, ${rounded(ours / timeOf(it))}× as fast` : OURS;
    const exact = ahead.find(({ check }) => check?.wrong === 0);
    return ahead.length > 0 ? [[labelOf(load), lead(ahead[0]), lead(exact)]] : [];
  });
  return { head: ['Load', 'Fastest', 'Fastest with exact output'], rows };
}

/** Markdown, with its columns lined up so that it reads as plain text too. */
export function markdown({ head, rows }: Table): string {
  const widths = head.map((title, i) =>
    Math.max(title.length, ...rows.map((row) => row[i].length)),
  );
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell, i) => cell.replaceAll('|', '/').padEnd(widths[i])).join(' | ')} |`;
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}
