// Results as rows of text, for the terminal, the page and the docs alike.

import { BARE_COPY, OURS, STORE_ONLY } from './names.ts';
import { rounded, whole, withSpread } from './numbers.ts';
import { isFault, type LoadResult, type Measurement, type Results } from './results.ts';

export interface Table {
  readonly head: readonly string[];
  readonly rows: readonly (readonly string[])[];
}

export function describeRun({ adapter, host, date, quick, seconds }: Results): string {
  const kind = adapter.software ? 'Software adapter, not a GPU' : 'GPU';
  return `${kind}: ${adapter.name}. ${host}. ${quick ? 'Quick' : 'Full'} run of ${date.slice(0, 10)}, ${whole(seconds)} s.`;
}

/** Empty unless texpatch failed or drew a wrong texel. */
export function describeFaults(loads: readonly LoadResult[]): string {
  const faulty = loads.filter(({ measurements }) => measurements.some(isFault));
  const list = faulty.map(({ name }) => name).join(', ');
  return list && `texpatch failed or was wrong on ${list}.`;
}

function describeOutput(measurement: Measurement): string {
  const { error, check } = measurement;
  if (error !== undefined) return `failed: ${error}`;
  if (!check) return 'not drawn';
  if (check.wrong === 0) return 'exact';
  const word = isFault(measurement) ? 'WRONG' : 'differs';
  return `${word}: ${rounded((100 * check.wrong) / check.texels)}% of texels, by up to ${check.worst}`;
}

/** A load's name stands in its first row only. */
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
    rows: loads.flatMap(({ name, traffic, measurements }) =>
      measurements.map((measurement, index) => {
        const { contender, sustained, gpu, js, commands, bytes } = measurement;
        return [
          index === 0 ? name : '',
          contender,
          ...[sustained, gpu, js].map((time) => (time ? withSpread(time) : '')),
          traffic && gpu?.median ? rounded(traffic / gpu.median / 1e6) : '',
          commands ? whole(commands) : '',
          bytes ? rounded(bytes / 2 ** 20) : '',
          describeOutput(measurement),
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
  head: ['Load', 'Target', 'Verdict', 'Found'],
  rows: verdicts.map(({ load, target, outcome, found }) => [load, target, outcome, found]),
});

/** The loads on which a rival is faster: the fastest, and the fastest exact one. Ceilings do not race. */
export function lossTable(loads: readonly LoadResult[]): Table {
  const timeOf = (it?: Measurement): number => it?.sustained?.median ?? Number.NaN;
  const rows = loads.flatMap(({ name, measurements }) => {
    const ours = timeOf(measurements.find(({ contender }) => contender === OURS));
    const ahead = measurements
      .filter((it) => timeOf(it) < ours && ![BARE_COPY, STORE_ONLY].includes(it.contender))
      .sort((a, b) => timeOf(a) - timeOf(b));
    const lead = (it?: Measurement): string =>
      it ? `${it.contender}, ${rounded(ours / timeOf(it))}× as fast` : OURS;
    const exact = ahead.find(({ check }) => check?.wrong === 0);
    return ahead.length > 0 ? [[name, lead(ahead[0]), lead(exact)]] : [];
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
