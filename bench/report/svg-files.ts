// The charts as SVG files.

import { parseHTML } from 'linkedom';
import { growthCharts, legend, loadChart } from './charts.ts';
import { mainLoads, type Results } from './results.ts';

const SVG = 'http://www.w3.org/2000/svg';
const WIDTH = 880;
const MARGIN = 16;
const CAPTION = 28;

const sizeOf = (svg: Element, side: 'width' | 'height'): number => Number(svg.getAttribute(side));

/** Flows charts into rows under a caption, on an opaque background. */
function compose(document: Document, caption: string, charts: readonly Element[]): string {
  const make = (tag: string, attributes: object, ...children: (Node | string)[]): Element => {
    const element = document.createElementNS(SVG, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
    element.append(...children);
    return element;
  };
  let [x, y, bottom] = [0, CAPTION, CAPTION];
  const placed = charts.map((chart) => {
    if (x + sizeOf(chart, 'width') > WIDTH) [x, y] = [0, bottom];
    const transform = `translate(${MARGIN + x} ${MARGIN + y})`;
    // Plot's style sheet is for a chart in a page.
    chart.querySelector('style')?.remove();
    x += sizeOf(chart, 'width');
    bottom = Math.max(bottom, y + sizeOf(chart, 'height'));
    return make('g', { transform }, chart);
  });
  const [width, height] = [WIDTH + 2 * MARGIN, bottom + 2 * MARGIN];
  const font = { 'font-family': 'system-ui, sans-serif', 'font-size': 14, 'font-weight': 600 };
  const svg = make(
    'svg',
    { xmlns: SVG, width, height, viewBox: `0 0 ${width} ${height}`, color: '#e9ebf0' },
    make('title', {}, caption),
    make('rect', { width, height, rx: 10, fill: '#161920' }),
    make('text', { x: MARGIN + 6, y: MARGIN + 14, fill: 'currentColor', ...font }, caption),
    ...placed,
  );
  return `${svg.outerHTML}\n`;
}

/** The text of each SVG file. A run that has nothing to show in one gets only its caption. */
export function svgFiles({ adapter, loads }: Results): Record<'loads' | 'growth', string> {
  const { document } = parseHTML('<html></html>');
  const context = { document, width: WIDTH };
  const caption = adapter.software ? `Software adapter, not a GPU: ${adapter.name}` : adapter.name;
  const main = mainLoads(loads);
  const curves = loads.filter(({ sweep }) => sweep);
  return {
    loads: compose(
      document,
      caption,
      [legend(context, main), loadChart(context, main) ?? []].flat(),
    ),
    growth: compose(document, caption, [
      legend(context, curves),
      ...growthCharts({ document, width: WIDTH / 2 }, curves),
    ]),
  };
}
