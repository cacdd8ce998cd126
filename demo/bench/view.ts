// Results in the page: one run in detail, and several side by side.

import { type ChartContext, growthCharts, legend, loadChart } from '../../bench/report/charts.ts';
import {
  describeConformance,
  describeFaults,
  failedCaseTable,
  unfinishedTable,
} from '../../bench/report/faults.ts';
import { candidateTable, rankingTable } from '../../bench/report/ranking.ts';
import { mainLoads, type Results } from '../../bench/report/results.ts';
import {
  type NamedRun,
  sideBySideCharts,
  sideBySideTable,
} from '../../bench/report/side-by-side.ts';
import { describeRun, sizeTable, timeTable, verdictTable } from '../../bench/report/tables.ts';
import { byId, element, fill, table } from './dom.ts';

/** As wide as the inside of a card. */
const chartContext = (): ChartContext => ({
  document,
  width: byId('form').querySelector('.controls')?.clientWidth ?? 0,
});

function showCharts({ loads }: Results): void {
  const context = chartContext();
  const main = mainLoads(loads);
  const overview = loadChart(context, main);
  fill('loads', overview ? [legend(context, main), overview] : []);
  const points = loads.filter(({ sweep }) => sweep);
  const width = context.width < 700 ? context.width : Math.floor(context.width / 2);
  const curves = growthCharts({ document, width }, points);
  fill('growth', curves.length > 0 ? [legend(context, points), ...curves] : []);
}

/** While a run goes on, what it has yet to reach is not shown as left out, nor judged. */
export function showResults(results: Results | undefined, running: boolean): void {
  byId('results').hidden = !results;
  if (!results) return;
  const { loads, tuning } = results;
  byId('about').replaceChildren(
    `${describeRun(results)} `,
    element('span', { className: 'danger' }, describeFaults(results)),
  );
  showCharts(results);
  fill('unfinished', running ? [] : table('Left out', unfinishedTable(results)));
  const cases = describeConformance(results);
  const failures = table('Failed cases', failedCaseTable(results));
  fill('conformance', cases ? [element('p', {}, `${cases}.`), ...failures] : []);
  fill('targets', running ? [] : table('Targets', verdictTable(results)));
  fill('tuning', [
    ...table('Best values', rankingTable(tuning)),
    ...table('Times of the values', candidateTable(tuning)),
  ]);
  fill('times', table('Figures', timeTable(loads)));
  fill('sizes', table('Sizes of the loads', sizeTable(loads)));
}

export function showComparison(runs: readonly NamedRun[]): void {
  const content = (): Element[] => [
    ...sideBySideCharts(chartContext(), runs),
    ...table('Runs side by side', sideBySideTable(runs)),
  ];
  fill('comparison', runs.length > 1 ? content() : []);
}
