// Turns strips into what strips.wgsl reads: exact starting rows, and a chain of strips per column.

import { pair } from '../common/numbers.ts';
import { firstTexel, type Rect } from '../common/rect.ts';
import { strips as kernel, sources } from '../common/wgsl.generated.ts';
import { type Column, valueAt } from './columns.ts';
import type { StripPass, StripsOp } from './ops.ts';
import type { Plane, Region } from './regions.ts';
import { Bounds } from './tiles.ts';
import { Words } from './words.ts';

const { Strip } = kernel.structs;
const { SLOTS } = sources.constants;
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

/** The surface column of a strip. */
const columnOf = ({ x }: StripColumns, index: number): number =>
  x === undefined ? index : firstTexel(valueAt(x, index));

const heightOf = ({ height }: StripColumns, index: number): number =>
  Math.min(Math.trunc(valueAt(height, index)), MAX_HEIGHT);

/** The surface row of a strip's first row. Either way, the odd row of the difference is at the bottom. */
const topOf = (strips: StripColumns, index: number, height: number, rows: number): number =>
  Math.trunc((rows - height) / 2) + firstTexel(valueAt(strips.offset, index));

/** The texels of a strip on a surface `rows` high, before clipping. */
export function stripBox(strips: StripColumns, index: number, rows: number): Rect {
  const height = Math.max(0, heightOf(strips, index));
  return { x: columnOf(strips, index), y: topOf(strips, index, height, rows), width: 1, height };
}

interface Pass {
  readonly group: number;
  readonly bounds: Bounds;
  /** Strips as (column, number) pairs, oldest first. */
  readonly members: number[];
}

/**
 * Plans those of a range of strips that fall on one page of a surface `rows` high. Textures are bound in groups, a
 * pass each. A strip takes its group's first pass that is not before the last pass of its column, so
 * that passes grow with the groups and the strips in one column, not with the changes of source.
 */
export function planStrips(
  columns: StripColumns,
  regions: readonly Region[],
  page: Rect,
  rows: number,
  target: Plane,
  [first, end]: readonly [number, number],
): StripsOp {
  const planes = [...new Set(regions.map((region) => region.plane))];
  const places = regions.map((region) => planes.indexOf(region.plane));
  const passes: Pass[] = [];
  const lastPass = new Uint32Array(planes.length > SLOTS ? page.width : 0);
  const { at: field, words: stride } = Strip;
  const strips = new Words(Math.min(end - first, page.width) * stride);

  for (let i = first; i < end; i++) {
    const x = columnOf(columns, i) - page.x;
    const height = heightOf(columns, i);
    const origin = topOf(columns, i, height, rows) - page.y;
    const top = Math.max(origin, 0);
    const bottom = Math.min(origin + height, page.height);
    if (height <= 0 || x < 0 || x >= page.width || top >= bottom) continue;

    const source = valueAt(columns.source, i);
    const region = regions[source];
    const u = valueAt(columns.u, i);
    const sourceX = Math.min(region.width - 1, Math.floor(region.width * (u - Math.floor(u))));
    const passed = (top - origin) * region.height;
    const sourceY = Math.floor(passed / height);
    const shade = Math.round(valueAt(columns.shade, i) * kernel.constants.UNSHADED);

    const at = strips.grow(stride);
    const words = strips.data;
    words[at + field.rows] = pair(top, bottom);
    words[at + field.source_at] = pair(region.x + sourceX, region.y + sourceY);
    words[at + field.remainder] = passed - sourceY * height;
    words[at + field.height] = height;
    words[at + field.source_rows] = pair(region.height, places[source] % SLOTS);
    words[at + field.finish] = pair(shade, valueAt(columns.threshold, i));

    const group = Math.floor(places[source] / SLOTS);
    let pass = lastPass.length ? lastPass[x] : 0;
    while (pass < passes.length && passes[pass].group !== group) pass++;
    passes[pass] ??= { group, bounds: new Bounds(), members: [] };
    passes[pass].bounds.add(x, top, x + 1, bottom);
    passes[pass].members.push(x, at / stride);
    if (lastPass.length) lastPass[x] = pass;
  }

  const link = ({ group, bounds, members }: Pass): StripPass => {
    const area = bounds.rect();
    const newest = new Uint32Array(area.width);
    for (let i = 0; i < members.length; i += 2) {
      const column = members[i] - area.x;
      strips.data[members[i + 1] * stride + field.below] = newest[column];
      newest[column] = members[i + 1] + 1;
    }
    return { sources: planes.slice(group * SLOTS, (group + 1) * SLOTS), area, newest };
  };
  return { kind: 'strips', target, strips, passes: passes.map(link) };
}
