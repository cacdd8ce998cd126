// Results as SVG, for the page and the docs alike. Both draw on a dark background.

import * as Plot from '@observablehq/plot';
import * as names from './names.ts';
import { rounded, whole } from './numbers.ts';
import { type LoadResult, labelOf } from './results.ts';

/** Where a chart is drawn. */
export interface ChartContext {
  readonly document: Document;
  readonly width: number;
}

export interface Point {
  readonly load: LoadResult;
  /** The contender, or in a comparison the run. */
  readonly series: string;
  readonly ms: number;
  readonly exact: boolean;
}

/** A shape as well as a colour, so that neither has to be told apart alone. */
export type SeriesStyle = readonly [colour: string, Plot.SymbolName];
export type SeriesStyles = ReadonlyMap<string, SeriesStyle>;

const CONTENDERS = new Map<string, SeriesStyle>([
  [names.OURS, ['#ff9f43', 'circle']],
  [names.NO_HISTORY, ['#ffd9ae', 'diamond']],
  [names.NO_MIPS, ['#ffd9ae', 'square']],
  [names.BARE_COPY, ['#e9ebf0', 'cross']],
  [names.STORE_ONLY, ['#e9ebf0', 'wye']],
  [names.COPIES, ['#7db8ff', 'square']],
  [names.DISPATCHES, ['#b79cff', 'diamond']],
  [names.QUADS, ['#5fd39a', 'triangle']],
  [names.THREE, ['#58d5e8', 'star']],
  [names.THREE_MIPS, ['#58d5e8', 'hexagon']],
  [names.DECAL_GEOMETRY, ['#58d5e8', 'triangle']],
  [names.UV_SPACE, ['#ff8a80', 'diamond']],
  [names.PIXI, ['#ff7eb6', 'wye']],
  [names.CANVAS, ['#d8d86a', 'cross']],
  [names.LOOP, ['#ff8a80', 'square']],
]);

const ROW = 22;
/** A load's row holds its label, and its marks under that. */
const LOAD_ROW = 38;
const TIME = 'Sustained ms a batch';

/** Of known contenders only: Plot would take any other name in a file for a colour or a URL. */
export const pointsOf = (loads: readonly LoadResult[]): Point[] =>
  loads.flatMap((load) =>
    load.measurements.flatMap(({ contender, sustained, check }) =>
      sustained?.median && CONTENDERS.has(contender)
        ? [{ load, series: contender, ms: sustained.median, exact: check?.wrong === 0 }]
        : [],
    ),
  );

function plot(
  context: ChartContext,
  ariaLabel: string,
  series: SeriesStyles,
  options: Plot.PlotOptions,
): SVGSVGElement {
  const domain = [...series.keys()];
  const styles = [...series.values()];
  const svg = Plot.plot({
    ...context,
    ariaLabel,
    className: 'chart',
    color: { domain, range: styles.map(([colour]) => colour) },
    symbol: { domain, range: styles.map(([, symbol]) => symbol) },
    ...options,
  }) as SVGSVGElement;
  svg.setAttribute('font-size', '12');
  svg.setAttribute('role', 'img');
  // Plot labels its groups too, which ARIA does not allow of an element without a role.
  for (const group of svg.querySelectorAll('g[aria-label]')) group.removeAttribute('aria-label');
  return svg;
}

/** Hollow where the output differs from the reference's. Ours goes on top. */
function dots(points: readonly Point[], place: Plot.DotOptions): Plot.Markish[] {
  const title = ({ load, series, ms }: Point): string =>
    `${labelOf(load)}, ${series}: ${rounded(ms)} ms`;
  const mark = { ...place, symbol: 'series', r: 4.5, title };
  const having = (wanted: boolean): Point[] =>
    points.filter(({ exact }) => exact === wanted).reverse();
  return [
    Plot.dot(having(false), { ...mark, stroke: 'series' }),
    Plot.dot(having(true), { ...mark, fill: 'series' }),
  ];
}

/** A logarithmic scale of time, with a tick at each power of ten round the points. */
function timeScale(points: readonly Point[]): Plot.ScaleOptions {
  const powers = points.map(({ ms }) => Math.log10(ms));
  const [low, high] = [Math.floor(Math.min(...powers)), Math.floor(Math.max(...powers)) + 1];
  const ticks = Array.from({ length: high - low + 1 }, (_, i) => 10 ** (low + i));
  const domain = [10 ** low, 10 ** high];
  return { type: 'log', domain, ticks, tickFormat: rounded, grid: true, label: TIME };
}

/** Plot's own legend is HTML, which an SVG file cannot hold. */
export function seriesLegend(
  context: ChartContext,
  points: readonly Point[],
  styles: SeriesStyles,
  columnWidth: number,
): SVGSVGElement {
  const present = new Set(points.map(({ series }) => series));
  const shown = [...styles.keys()].filter((name) => present.has(name));
  const columns = Math.max(1, Math.floor(context.width / columnWidth));
  const rows = Math.max(1, Math.ceil(shown.length / columns));
  const place = {
    x: (_: string, i: number) => i % columns,
    y: (_: string, i: number) => Math.floor(i / columns),
  };
  return plot(context, `Legend: ${shown.join('; ')}`, styles, {
    height: ROW * rows + 8,
    margin: 4,
    marginLeft: 12,
    x: { domain: [0, columns], axis: null },
    y: { domain: [rows - 0.5, -0.5], axis: null },
    marks: [
      Plot.dot(shown, { ...place, r: 4.5, fill: Plot.identity, symbol: Plot.identity }),
      Plot.text(shown, { ...place, textAnchor: 'start', dx: 11 }),
    ],
  });
}

export const legend = (context: ChartContext, loads: readonly LoadResult[]): SVGSVGElement =>
  seriesLegend(context, pointsOf(loads), CONTENDERS, 175);

/** A row for each load and size, or nothing if there are no points. */
export function rowChart(
  context: ChartContext,
  ariaLabel: string,
  points: readonly Point[],
  styles: SeriesStyles,
): SVGSVGElement | undefined {
  if (points.length === 0) return undefined;
  const place = { x: 'ms', y: ({ load }: Point) => labelOf(load) };
  const domain = [...new Set(points.map(place.y))];
  return plot(context, ariaLabel, styles, {
    height: LOAD_ROW * domain.length + 74,
    marginTop: 60,
    marginRight: 24,
    marginBottom: 0,
    marginLeft: 14,
    x: { ...timeScale(points), axis: 'top', labelOffset: 52 },
    y: { domain, axis: null, grid: true, insetTop: 10 },
    marks: [
      Plot.text(domain, {
        y: Plot.identity,
        frameAnchor: 'left',
        dx: 4,
        dy: -14,
        fillOpacity: 0.8,
      }),
      dots(points, place),
    ],
  });
}

export const loadChart = (
  context: ChartContext,
  loads: readonly LoadResult[],
): SVGSVGElement | undefined =>
  rowChart(context, 'The time of each contender on each load', pointsOf(loads), CONTENDERS);

/** For each growth curve, a line for each contender. */
export function growthCharts(context: ChartContext, loads: readonly LoadResult[]): SVGSVGElement[] {
  const all = pointsOf(loads);
  const curves = new Set(all.flatMap(({ load }) => load.sweep?.of ?? []));
  return [...curves].map((label) => {
    const points = all.filter(({ load }) => load.sweep?.of === label);
    const place = { x: ({ load }: Point) => load.sweep?.at, y: 'ms' };
    const ticks = [...new Set(points.map(place.x))];
    const sizes = `${points[0].load.size} to ${points.at(-1)?.load.size}`;
    return plot(context, `Time against ${label.toLowerCase()}`, CONTENDERS, {
      height: 280,
      marginTop: 32,
      marginRight: 32,
      marginBottom: 68,
      marginLeft: 56,
      x: {
        type: 'log',
        ticks,
        tickFormat: whole,
        label: `${label}\n${sizes}`,
        labelAnchor: 'center',
        labelArrow: 'none',
        labelOffset: 56,
        inset: 10,
      },
      y: timeScale(points),
      marks: [
        Plot.line(points, { ...place, z: 'series', stroke: 'series', strokeOpacity: 0.7 }),
        dots(points, place),
      ],
    });
  });
}
