// Turns strips into what strips.wgsl reads: exact starting rows, and a chain of strips per column.

import { pair } from '../common/numbers.ts';
import { firstTexel, type Rect } from '../common/rect.ts';
import {
  STRIP_BELOW,
  STRIP_FINISH,
  STRIP_HEIGHT,
  STRIP_REMAINDER,
  STRIP_ROWS,
  STRIP_SOURCE_AT,
  STRIP_SOURCE_ROWS,
  STRIP_WORDS,
  UNITS,
  UNSHADED,
} from '../common/wgsl.generated.ts';
import type { Region } from '../memory/handles.ts';
import { type Column, valueAt } from './columns.ts';
import type { StripPass, StripsOp } from './ops.ts';
import type { Page } from './page-table.ts';
import { Bounds } from './tiles.ts';
import { Words } from './words.ts';

const MAX_HEIGHT = 2 ** 31 - 1;

/** Checked strips, a column per field. */
export interface StripColumns {
  readonly count: number;
  /** Without it, strip i is in column i. */
  readonly x: Column | undefined;
  readonly height: Column;
  readonly u: Column;
  readonly source: Column;
  readonly shade: Column;
  readonly offset: Column;
  /** Texels with less alpha are left out, so 0 paints them all. */
  readonly threshold: Column;
}

const heightOf = (height: number): number => Math.min(Math.trunc(height), MAX_HEIGHT);

/** The surface row of a strip's first row. Either way, the odd row of the difference is at the bottom. */
const topOf = (height: number, offset: number, rows: number): number =>
  Math.trunc((rows - height) / 2) + firstTexel(offset);

/** The texels of a strip on a surface `rows` high, before clipping. */
export function stripBox(strips: StripColumns, index: number, rows: number): Rect {
  const x = strips.x === undefined ? index : firstTexel(valueAt(strips.x, index));
  const height = Math.max(0, heightOf(valueAt(strips.height, index)));
  return { x, y: topOf(height, valueAt(strips.offset, index), rows), width: 1, height };
}

/** Scratch for `doubles`, by field. */
const scratch: Float64Array[] = [];

/** A range of each column as an array of one type, which a loop reads several times faster. */
function doubles(columns: readonly Column[], first: number, end: number): Float64Array[] {
  return columns.map((column, i) => {
    if (!(scratch[i]?.length >= end - first)) scratch[i] = new Float64Array(end - first);
    if (typeof column === 'number') return scratch[i].fill(column, 0, end - first);
    scratch[i].set(
      end - first === column.length ? column : Array.prototype.slice.call(column, first, end),
    );
    return scratch[i];
  });
}

interface Pass {
  readonly group: number;
  readonly bounds: Bounds;
}

/**
 * Plans those of a range of strips that fall on one page of a surface `rows` high. Textures are bound in groups, a
 * pass each. A strip takes its group's first pass that is not before the last pass of its column, so
 * that passes grow with the groups and the strips in one column, not with the changes of source.
 * A column moves on to a later pass after every `depth` strips, so that no chain is longer.
 */
export function planStrips(
  columns: StripColumns,
  regions: readonly Region[],
  page: Page,
  rows: number,
  [first, end]: readonly [number, number],
  depth: number,
): StripsOp {
  const subresources = [...new Set(regions.map((region) => region.subresource))];
  const places = regions.map((region) => subresources.indexOf(region.subresource));
  const passes: Pass[] = [];
  const deep = columns.x !== undefined && end - first > depth;
  const lastPass = new Uint32Array(deep || subresources.length > UNITS ? page.width : 0);
  const counts = new Uint32Array(lastPass.length);
  const strips = new Words(Math.min(end - first, page.width) * STRIP_WORDS);
  /** By strip, where there may be more than one pass. */
  const passOf: number[] = [];

  const [xs, heights, offsets, us, indices, shades, thresholds] = doubles(
    [
      columns.x ?? 0,
      columns.height,
      columns.offset,
      columns.u,
      columns.source,
      columns.shade,
      columns.threshold,
    ],
    first,
    end,
  );

  for (let i = 0; i < end - first; i++) {
    const column = (columns.x === undefined ? first + i : firstTexel(xs[i])) - page.x;
    const height = heightOf(heights[i]);
    const origin = topOf(height, offsets[i], rows) - page.y;
    if (height <= 0 || column < 0 || column >= page.width) continue;
    if (origin >= page.height || origin + height <= 0) continue;

    const x = column | 0;
    const top = Math.max(origin, 0) | 0;
    const bottom = Math.min(origin + height, page.height) | 0;
    const source = indices[i] | 0;
    const region = regions[source];
    const u = us[i];
    const sourceX = Math.min(region.width - 1, Math.floor(region.width * (u - Math.floor(u))));
    const passed = (top - origin) * region.height;
    const sourceY = Math.floor(passed / height);
    const shade = Math.round(shades[i] * UNSHADED);

    const at = strips.grow(STRIP_WORDS);
    const words = strips.data;
    words[at + STRIP_ROWS] = pair(top, bottom);
    words[at + STRIP_SOURCE_AT] = pair(region.x + sourceX, region.y + sourceY);
    words[at + STRIP_REMAINDER] = passed - sourceY * height;
    words[at + STRIP_HEIGHT] = height;
    words[at + STRIP_SOURCE_ROWS] = pair(region.height, places[source] % UNITS);
    words[at + STRIP_FINISH] = pair(shade, thresholds[i]);
    words[at + STRIP_BELOW] = x;

    let group = 0;
    let pass = 0;
    if (lastPass.length > 0) {
      group = Math.floor(places[source] / UNITS);
      pass = lastPass[x] + Number(counts[x] > 0 && counts[x] % depth === 0);
      counts[x]++;
      while (pass < passes.length && passes[pass].group !== group) pass++;
      lastPass[x] = pass;
      passOf.push(pass);
    }
    passes[pass] ??= { group, bounds: new Bounds() };
    passes[pass].bounds.add(x, top, x + 1, bottom);
  }

  // Not `map`, whose arrays change kind once V8 optimises it, and then deoptimise this every frame.
  const planned = Array.from(passes, ({ group, bounds }): StripPass => {
    const area = bounds.rect();
    const sources = subresources.slice(group * UNITS, (group + 1) * UNITS);
    return { sources, area, newest: new Uint32Array(area.width) };
  });
  chain(strips, planned, passOf);
  const reads = planned.flatMap(({ sources }) => sources);
  return { kind: 'strips', reads, writes: [page.subresource], strips, passes: planned };
}

/** Links each strip to the one below it. Until now, that field holds its column. */
function chain({ data, length }: Words, passes: StripPass[], passOf: readonly number[]): void {
  for (let at = STRIP_BELOW, strip = 0; at < length; at += STRIP_WORDS, strip++) {
    const { area, newest } = passes[passOf.length > 0 ? passOf[strip] : 0];
    const column = data[at] - area.x;
    data[at] = newest[column];
    newest[column] = strip + 1;
  }
}
