// Results as SVG, for the page and the docs alike. Both draw on a dark ground.

import * as Plot from '@observablehq/plot';
import * as names from './names.ts';
import { rounded } from './numbers.ts';
import type { LoadResult } from './results.ts';

/** Where a chart is drawn. */
export interface Paper {
  readonly document: Document;
  readonly width: number;
}

interface Point {
  readonly load: LoadResult;
  readonly contender: string;
  readonly ms: number;
  readonly exact: boolean;
}

/** A shape as well as a colour, so that neither has to be told apart alone. */
const LOOKS = new Map<string, readonly [colour: string, Plot.SymbolName]>([
  [names.OURS, ['#ff9f43', 'circle']],
  [names.BARE_COPY, ['#e9ebf0', 'cross']],
  [names.STORE_ONLY, ['#e9ebf0', 'wye']],
  [names.COPIES, ['#7db8ff', 'square']],
  [names.DISPATCHES, ['#b79cff', 'diamond']],
  [names.QUADS, ['#5fd39a', 'triangle']],
  [names.THREE, ['#58d5e8', 'star']],
  [names.THREE_MIPS, ['#58d5e8', 'hexagon']],
  [names.PIXI, ['#ff7eb6', 'wye']],
  [names.CANVAS, ['#d8d86a', 'cross']],
  [names.LOOP, ['#ff8a80', 'square']],
]);

const ROW = 22;
const TIME = 'Sustained ms a batch';

const pointsOf = (loads: readonly LoadResult[]): Point[] =>
  loads.flatMap((load) =>
    load.measurements.flatMap(({ contender, sustained, check }) =>
      sustained?.median ? [{ load, contender, ms: sustained.median, exact: !check?.wrong }] : [],
    ),
  );

function plot(paper: Paper, ariaLabel: string, options: Plot.PlotOptions): SVGSVGElement {
  const domain = [...LOOKS.keys()];
  const looks = [...LOOKS.values()];
  const svg = Plot.plot({
    ...paper,
    ariaLabel,
    className: 'chart',
    color: { domain, range: looks.map(([colour]) => colour) },
    symbol: { domain, range: looks.map(([, symbol]) => symbol) },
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
  const title = ({ load, contender, ms }: Point): string =>
    `${load.name}, ${contender}: ${rounded(ms)} ms`;
  const look = { ...place, symbol: 'contender', r: 4.5, title };
  const having = (wanted: boolean): Point[] =>
    points.filter(({ exact }) => exact === wanted).reverse();
  return [
    Plot.dot(having(false), { ...look, stroke: 'contender' }),
    Plot.dot(having(true), { ...look, fill: 'contender' }),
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
export function legend(paper: Paper, loads: readonly LoadResult[]): SVGSVGElement {
  const present = new Set(pointsOf(loads).map(({ contender }) => contender));
  const shown = [...LOOKS.keys()].filter((name) => present.has(name));
  const columns = Math.max(1, Math.floor(paper.width / 175));
  const rows = Math.max(1, Math.ceil(shown.length / columns));
  const place = {
    x: (_: string, i: number) => i % columns,
    y: (_: string, i: number) => Math.floor(i / columns),
  };
  return plot(paper, `Contenders: ${shown.join('; ')}`, {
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

/** A row for each load, or nothing if none was timed. */
export function loadChart(paper: Paper, loads: readonly LoadResult[]): SVGSVGElement | undefined {
  const points = pointsOf(loads);
  if (points.length === 0) return undefined;
  const place = { x: 'ms', y: ({ load }: Point) => load.name };
  const domain = [...new Set(points.map(place.y))];
  return plot(paper, 'The time of each contender on each load', {
    height: ROW * domain.length + 56,
    marginTop: 48,
    marginRight: 24,
    marginBottom: 8,
    marginLeft: 108,
    x: { ...timeScale(points), axis: 'top', labelOffset: 40 },
    y: { domain, label: null, tickSize: 0, grid: true },
    marks: dots(points, place),
  });
}

/** For each sweep, a line for each contender. */
export function sweepCharts(paper: Paper, loads: readonly LoadResult[]): SVGSVGElement[] {
  const all = pointsOf(loads);
  const sweeps = new Set(all.flatMap(({ load }) => load.sweep?.of ?? []));
  return [...sweeps].map((label) => {
    const points = all.filter(({ load }) => load.sweep?.of === label);
    const place = { x: ({ load }: Point) => load.sweep?.at, y: 'ms' };
    const ticks = [...new Set(points.map(place.x))];
    return plot(paper, `Time against ${label.toLowerCase()}`, {
      height: 260,
      marginTop: 32,
      marginRight: 32,
      marginBottom: 48,
      marginLeft: 56,
      x: { type: 'log', ticks, tickFormat: ',d', label, labelAnchor: 'center', inset: 10 },
      y: timeScale(points),
      marks: [
        Plot.line(points, { ...place, z: 'contender', stroke: 'contender', strokeOpacity: 0.7 }),
        dots(points, place),
      ],
    });
  });
}
