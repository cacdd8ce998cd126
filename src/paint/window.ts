// Runs a filter's kernel on a rectangle, as window.wgsl describes.

import * as bind from '../common/bindings.generated.ts';
import type { FormatInfo, StorageFormat } from '../common/formats.ts';
import type { Piece } from '../common/piece.ts';
import { between, type Rect, type Size } from '../common/rect.ts';
import * as wgsl from '../common/wgsl.generated.ts';
import type { Recorder } from '../edit/recorder.ts';
import type { Commands } from '../encode/commands.ts';
import type { Variant } from '../gpu/pipelines.ts';
import { type Region, regionOf } from '../memory/handles.ts';
import { toValue } from '../plan/paint.ts';
import { TILE } from '../plan/tiles.ts';
import { type Gatherable, gather } from './gather.ts';

/** Bytes of a texel between the passes of a blur. */
const WIDE_BYTES = 16;
/** A plain entry of a batch takes about as long as so many taps of each of a tile's texels. */
const TAPS_AN_ENTRY = 2;

export interface Filter {
  /** `blurColumns` runs after `blurRows`. */
  readonly kernel: Piece;
  /** How far from a texel it reads. */
  readonly reach: number;
  /** The `options` and the `numbers` of window.wgsl. */
  readonly options: number;
  readonly numbers: readonly number[];
}

export const filterKernel = (kernel: Piece, format: StorageFormat): Variant => ({
  kernel,
  format,
  wide: true,
  block: [wgsl.FILTER_WIDTH, wgsl.FILTER_HEIGHT],
});

/** With an `amount`, it sharpens. */
export function gaussian(format: FormatInfo, sigma: number, options: number, amount = -1): Filter {
  const reach = Math.ceil(3 * sigma);
  const bell = Array.from({ length: reach }, (_, i) => Math.exp(-0.5 * ((i + 1) / sigma) ** 2));
  const total = 1 + 2 * bell.reduce((sum, it) => sum + it, 0);
  // In fixed point each weight takes over the rounding error of those before it, so that none is lost.
  const value = (sum: number): number => toValue(sum / total, format);
  let sum = 0;
  const weights = bell.map((it) => {
    const before = value(sum);
    sum += it;
    return value(sum) - before;
  });
  return {
    kernel: wgsl.blurColumns,
    reach,
    options: options | (format.hasAlpha ? wgsl.HAS_ALPHA : 0),
    numbers: [reach, ...weights, amount],
  };
}

/** What a filter reads for a rectangle. With `wrap` it may overhang, but is never larger than the image. */
function footprintOf({ reach, options }: Filter, { x, y, width, height }: Rect, image: Size): Rect {
  const span = (start: number, length: number, size: number): number[] => {
    const [from, to] = [start - reach, start + length + reach];
    if (!(options & wgsl.WRAPS)) return [Math.max(from, 0), Math.min(to, size)];
    return to - from < size ? [from, to] : [0, size];
  };
  const [[left, right], [top, bottom]] = [
    span(x, width, image.width),
    span(y, height, image.height),
  ];
  return between(left, top, right, bottom);
}

/** Schedules a filter for each of some rectangles. Returns regions with the results, which last until the next submit. */
export function runFilter(
  { atlas, schedule }: Recorder,
  filter: Filter,
  from: Gatherable,
  formats: { readonly input: StorageFormat; readonly result: StorageFormat },
  rects: readonly Rect[],
): Region[] {
  const footprints = rects.map((rect) => footprintOf(filter, rect, from));
  const longest = (side: keyof Size): number =>
    footprints.reduce((most, it) => Math.max(most, it[side]), 1);
  // The rectangles take turns with one input.
  const room = atlas.allocate(
    formats.input,
    {
      width: longest('width'),
      height: longest('height'),
    },
    from.atlasPage,
  );
  const results = rects.map((rect, i) => {
    const input = regionOf(room.subresource, { ...footprints[i], x: room.x, y: room.y });
    const result = atlas.allocate(formats.result, rect, room.subresource);
    const first = [rect.x - footprints[i].x, rect.y - footprints[i].y];
    gather(from, footprints[i], true, input);
    schedule.add({
      kind: 'kernel',
      reads: [input.subresource],
      writes: [result.subresource],
      encode: (commands: Commands) => encodeFilter(commands, filter, input, first, result),
    });
    return result;
  });
  for (const region of [room, ...results]) atlas.release(region);
  return results;
}

function encodeFilter(
  commands: Commands,
  filter: Filter,
  input: Region,
  first: number[],
  result: Region,
): void {
  const { format } = result.subresource;
  const bindings = {
    [bind.window]: commands.struct({
      [wgsl.WINDOW_INPUT_AT]: [input.x, input.y],
      [wgsl.WINDOW_INPUT_SIZE]: [input.width, input.height],
      [wgsl.WINDOW_FIRST]: first,
      [wgsl.WINDOW_RESULT_AT]: [result.x, result.y],
      [wgsl.WINDOW_SIZE]: [result.width, result.height],
      [wgsl.WINDOW_OPTIONS]: filter.options,
    }),
    [bind.input]: input.subresource,
    [bind.numbers]: commands.frame.upload(
      new Uint32Array(Float32Array.from(filter.numbers).buffer),
    ),
    [bind.result]: result.subresource,
  };
  const run = (kernel: Piece, size: Size, more = {}): void => {
    commands.spend((size.width * size.height * (2 * filter.reach + 1)) / TILE ** 2 / TAPS_AN_ENTRY);
    commands.cover(filterKernel(kernel, format), { ...bindings, ...more }, size);
  };
  if (filter.kernel === wgsl.blurColumns) {
    const rows = commands.frame.buffer('blurred rows', result.width * input.height * WIDE_BYTES);
    run(wgsl.blurRows, { width: result.width, height: input.height }, { [bind.rows]: rows });
    run(wgsl.blurColumns, result, { [bind.rows]: rows });
  } else {
    run(filter.kernel, result);
  }
}
