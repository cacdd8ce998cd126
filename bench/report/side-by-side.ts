// Several runs beside each other, to compare GPUs and browsers.

import { type ChartContext, pointsOf, rowChart, type SeriesStyle, seriesLegend } from './charts.ts';
import { describeConformance } from './faults.ts';
import { OURS } from './names.ts';
import { withSpread } from './numbers.ts';
import { rank } from './ranking.ts';
import { isFault, type LoadResult, labelOf, mainLoads, type Results } from './results.ts';
import type { Table } from './tables.ts';

export interface NamedRun {
  /** A file's name, for one. */
  readonly name: string;
  readonly results: Results;
}

const STYLES: readonly SeriesStyle[] = [
  ['#ff9f43', 'circle'],
  ['#7db8ff', 'square'],
  ['#5fd39a', 'triangle'],
  ['#ff7eb6', 'diamond'],
  ['#d8d86a', 'star'],
  ['#b79cff', 'cross'],
  ['#58d5e8', 'wye'],
  ['#e9ebf0', 'hexagon'],
];

/** More runs than this could not be told apart in a chart. */
export const MOST_RUNS = STYLES.length;

/** Numbered, since two files may have one name. */
export const titleOf = ({ name }: NamedRun, index: number): string => `${index + 1}. ${name}`;

/** Orders loads as the runs first name them, with the sizes of one load next to each other. */
function loadOrder(runs: readonly NamedRun[]): (a: LoadResult, b: LoadResult) => number {
  const names = runs.flatMap(({ results }) => results.loads.map(({ name }) => name));
  return (a, b) => names.indexOf(a.name) - names.indexOf(b.name);
}

/** A legend and a chart of texpatch's times, or nothing if no run has any. */
export function sideBySideCharts(
  context: ChartContext,
  runs: readonly NamedRun[],
): SVGSVGElement[] {
  const styles = new Map(runs.map((run, i) => [titleOf(run, i), STYLES[i]]));
  const order = loadOrder(runs);
  const points = runs
    .flatMap((run, i) =>
      pointsOf(mainLoads(run.results.loads))
        .filter(({ series }) => series === OURS)
        .map((point) => ({ ...point, series: titleOf(run, i) })),
    )
    .sort((a, b) => order(a.load, b.load));
  const chart = rowChart(context, 'The time of texpatch in each run', points, styles);
  return chart ? [seriesLegend(context, points, styles, 280), chart] : [];
}

function describeTime(load: LoadResult | undefined): string {
  const ours = load?.measurements.find(({ contender }) => contender === OURS);
  if (!ours) return '';
  if (isFault(ours)) return ours.error === undefined ? 'wrong output' : 'failed';
  const time = ours.sustained ?? ours.js;
  return time ? withSpread(time) : '';
}

/** A column for each run: texpatch's times, then conformance and each parameter's best value. */
export function sideBySideTable(runs: readonly NamedRun[]): Table {
  const row = (title: string, cell: (results: Results) => string): string[] => [
    title,
    ...runs.map(({ results }) => cell(results)),
  ];
  const loads = runs.flatMap(({ results }) => mainLoads(results.loads)).sort(loadOrder(runs));
  const parameters = runs.flatMap(({ results }) => results.tuning.map((it) => it.parameter));
  const rows = [
    ...[...new Set(loads.map(labelOf))].map((label) =>
      row(label, (results) => describeTime(results.loads.find((it) => labelOf(it) === label))),
    ),
    row('Conformance', describeConformance),
    ...[...new Set(parameters)].map((name) =>
      row(`Best ${name}`, ({ tuning }) => {
        const found = rank(tuning).find(({ parameter }) => parameter === name);
        return found?.withinNoise ? `${found.best} (within noise)` : (found?.best ?? '');
      }),
    ),
  ];
  return {
    head: ['Milliseconds a batch', ...runs.map(titleOf)],
    rows: rows.filter(([, ...cells]) => cells.some(Boolean)),
  };
}
