// Results in the page. Everything goes in as text.

import { legend, loadChart, sweepCharts } from '../../bench/report/charts.ts';
import { mainLoads, type Results } from '../../bench/report/results.ts';
import {
  describeRun,
  sizeTable,
  type Table,
  timeTable,
  verdictTable,
} from '../../bench/report/tables.ts';

/** A cell's class, by how its text starts. */
const TONES = {
  good: /^(met|exact)/,
  warning: /^(missed|differs)/,
  danger: /^(wrong|WRONG|failed)/,
  muted: /^(not |needs )/,
};

export const byId = <Kind extends HTMLElement>(id: string): Kind =>
  document.getElementById(id) as Kind;

function table(ariaLabel: string, { head, rows }: Table): HTMLElement[] {
  if (rows.length === 0) return [];
  const element = document.createElement('table');
  const cell = (tag: 'th' | 'td', textContent: string): HTMLElement => {
    const className = Object.entries(TONES).find(([, start]) => start.test(textContent))?.[0] ?? '';
    return Object.assign(document.createElement(tag), { textContent, className });
  };
  const titles = element.createTHead().insertRow();
  titles.append(...head.map((title) => cell('th', title)));
  const body = element.createTBody();
  for (const row of rows) body.insertRow().append(...row.map((text) => cell('td', text)));
  // A narrow window scrolls it sideways, which the keyboard must reach too.
  const scroller = { className: 'scroller', tabIndex: 0, role: 'group', ariaLabel };
  const frame = Object.assign(document.createElement('div'), scroller);
  frame.append(element);
  return [frame];
}

/** A section with nothing to show is hidden. */
function fill(id: string, content: readonly Element[]): void {
  const section = byId(id);
  section.hidden = content.length === 0;
  section.querySelector('.content')?.replaceChildren(...content);
}

export function showResults(results: Results): void {
  const { loads } = results;
  byId('results').hidden = false;
  byId('about').textContent = describeRun(results);

  const width = byId('form').querySelector('.controls')?.clientWidth ?? 0;
  const paper = { document, width };
  const main = mainLoads(loads);
  const overview = loadChart(paper, main);
  fill('loads', overview ? [legend(paper, main), overview] : []);
  const swept = loads.filter(({ sweep }) => sweep);
  const curves = sweepCharts(
    { document, width: width < 700 ? width : Math.floor(width / 2) },
    swept,
  );
  fill('sweeps', curves.length > 0 ? [legend(paper, swept), ...curves] : []);

  fill('targets', table('Targets', verdictTable(results)));
  fill('times', table('Figures', timeTable(loads)));
  fill('sizes', table('Sizes of the loads', sizeTable(loads)));
}
