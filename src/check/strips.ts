// Both forms of `paintStrips`, brought to one: a column for each field.

import { MAX_STRIPS } from '../common/limits.ts';
import type { StripColumns } from '../plan/strips.ts';
import { byte, unit } from './style.ts';
import {
  checkLimit,
  column,
  type Fields,
  fields,
  finite,
  integer,
  isList,
  keys,
  oneOf,
  refuse,
} from './values.ts';

const STRIP = keys('x', 'height', 'source', 'u', 'shade', 'offset', 'blend', 'threshold');
const FRAME = keys('sources', ...STRIP);
const CUTS_OUT = { replace: false, cutout: true };

export interface CheckedStrips {
  readonly columns: StripColumns;
  /** What `columns.source` indexes. They are not checked yet. */
  readonly sources: readonly unknown[];
}

/** A ray that starts inside a wall gives an infinite height, which is capped like any other. */
function anyHeight(name: string, value: unknown): number {
  return typeof value === 'number' && !Number.isNaN(value)
    ? value
    : refuse(name, value, 'a number');
}

function thresholdOf(options: Fields<'blend' | 'threshold'>): number {
  const { blend = 'replace', threshold = 128 } = options;
  byte('threshold', threshold);
  return oneOf('blend', blend, CUTS_OUT) ? (threshold as number) : 0;
}

function checkCount(count: number): number {
  checkLimit('The number of strips', count, MAX_STRIPS, 'Split the call.');
  return count;
}

function checkList(strips: readonly unknown[]): CheckedStrips {
  const count = checkCount(strips.length);
  const list = (): number[] => new Array(count);
  const [x, height, u, source, shade, offset, threshold] = Array.from({ length: 7 }, list);
  const indices = new Map<unknown, number>();
  let i = 0;
  try {
    for (; i < count; i++) {
      const strip = fields('the strip', strips[i] ?? null, STRIP);
      const { shade: light = 1, offset: shift = 0 } = strip;
      x[i] = finite('x', strip.x);
      height[i] = anyHeight('height', strip.height);
      u[i] = finite('u', strip.u);
      shade[i] = unit('shade', light);
      offset[i] = finite('offset', shift);
      threshold[i] = thresholdOf(strip);
      source[i] = indices.get(strip.source) ?? indices.set(strip.source, indices.size).size - 1;
    }
  } catch (error) {
    (error as Error).message = `In strips[${i}], ${(error as Error).message}`;
    throw error;
  }
  const columns = { count, x, height, u, source, shade, offset, threshold };
  return { columns, sources: [...indices.keys()] };
}

function checkFrame(value: unknown): CheckedStrips {
  const frame = fields('strips', value, FRAME);
  const { sources, x, height, source = 0, shade = 1, offset = 0 } = frame;
  if (!Array.isArray(sources) || sources.length === 0) {
    return refuse('strips.sources', sources, 'an array of one or more sources');
  }
  if (!isList(height)) return refuse('strips.height', height, 'a typed array, one for each strip');
  const count = checkCount(height.length);
  const index = (name: string, item: unknown): number => integer(name, item, 0, sources.length - 1);
  const columns = {
    count,
    x: x === undefined ? undefined : column('strips.x', x, count, finite),
    height: column('strips.height', height, count, anyHeight),
    u: column('strips.u', frame.u, count, finite),
    source: column('strips.source', source, count, index),
    shade: column('strips.shade', shade, count, unit),
    offset: column('strips.offset', offset, count, finite),
    threshold: thresholdOf(frame),
  };
  return { columns, sources: Array.from(sources) };
}

export function checkStrips(value: unknown): CheckedStrips {
  if (Array.isArray(value)) return checkList(value);
  if (typeof value === 'object' && value !== null && !isList(value)) return checkFrame(value);
  return refuse('strips', value, 'an array of strips, or an object of typed arrays');
}
