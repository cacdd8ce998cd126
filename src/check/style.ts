// The options of `apply`, `applyMany` and `preview`.

import { BLENDS, type BlendMode } from '../common/blends.ts';
import { type FormatInfo, fullValue } from '../common/formats.ts';
import { MAX_SCALE, MAX_SCALED_SIDE, MAX_WRAPS } from '../common/limits.ts';
import { intersect, isEmpty, type Size, whole } from '../common/rect.ts';
import { type Column, largest } from '../plan/columns.ts';
import type { Style } from '../plan/style.ts';
import { Bounds } from '../plan/tiles.ts';
import { checkFrom } from './geometry.ts';
import { checkMixing, type Target } from './mixing.ts';
import {
  checkLimit,
  column,
  type Fields,
  finite,
  flag,
  integer,
  isList,
  keys,
  oneOf,
  refuse,
  within,
} from './values.ts';

export const FILL_KEYS = keys('blend', 'threshold', 'opacity', 'channels', 'space', 'mask', 'clip');
export const STYLE_KEYS = keys(
  ...FILL_KEYS,
  'from',
  'tint',
  'scale',
  'rotation',
  'filter',
  'wrap',
  'origin',
  'antialias',
  'normalFormat',
  'as',
);
export const PLACED_KEYS = keys('x', 'y', ...STYLE_KEYS);
type StyleFields = Fields<typeof STYLE_KEYS extends ReadonlySet<infer Key> ? Key : never>;

const LINEAR_FILTER = { nearest: false, linear: true };
const CENTRED = { corner: false, center: true };
const GREEN_DOWN = { gl: -1, dx: 1 };
const MAX_FLOAT = 3.4028234663852886e38;

export const unit = (name: string, value: unknown): number => within(name, value, 0, 1);
export const byte = (name: string, value: unknown): number => integer(name, value, 0, 255);

/** A colour as the four channels that kernels take. */
export function checkColour(name: string, value: unknown, format: FormatInfo): number[] {
  if (!isList(value) || (value.length !== 4 && value.length !== format.channels)) {
    const letters = [...'rgba'.slice(0, format.channels)].join(', ');
    return refuse(name, value, `[${letters}] as ${format.float ? 'floats' : 'bytes'}`);
  }
  return [0, 1, 2, 3].map((i) => {
    if (i >= value.length) return fullValue(format);
    const channel = `${name}[${i}]`;
    return format.float
      ? within(channel, value[i], -MAX_FLOAT, MAX_FLOAT)
      : byte(channel, value[i]);
  });
}

function checkThreshold(value: unknown, { threshold }: BlendMode): number {
  const given = value === undefined ? undefined : byte('threshold', value);
  return threshold === undefined ? 0 : (given ?? threshold);
}

function scaleValue(name: string, value: unknown): number {
  checkLimit(name, Math.abs(finite(name, value)), MAX_SCALE, 'Use a larger source.');
  return value as number;
}

/** `count` is the number of patches, where a call may give each its own scale. */
function checkScale(value: unknown, count: number | undefined): [Column, Column] {
  if (!isList(value)) return [scaleValue('scale', value), value as number];
  const plain = Array.isArray(value);
  if (plain && count === value.length && value.some(isList)) {
    const pairs = Array.from(value, (item) => checkScale(item, undefined) as [number, number]);
    return [pairs.map(([x]) => x), pairs.map(([, y]) => y)];
  }

  const list = column('scale', value, value.length, scaleValue) as ArrayLike<number>;
  if (plain && count === 2 && list.length === 2 && list[0] !== list[1]) {
    const [a, b] = value;
    const forms = `[[${a}, ${b}], [${a}, ${b}]] for one pair, or a Float32Array for a scale each`;
    refuse('scale', value, forms, 'With two patches it could mean either.');
  }
  if (list.length === count) return [list, list];
  if (list.length === 2) return [list[0], list[1]];
  if (count === undefined || list.length !== 2 * count)
    return refuse('scale', value, 'a number or a pair, or in applyMany one for each patch');
  const axis = (first: number): Column =>
    new Float64Array(count).map((_, i) => list[2 * i + first]);
  return [axis(0), axis(1)];
}

function checkReach(style: Style, surface: Size): void {
  const { crops, scaleX, scaleY, rotation } = style;
  const mapped =
    scaleX !== 1 || scaleY !== 1 || rotation !== 0 || style.linearFilter || style.antialias;
  if (!mapped && !style.wrap) return;
  const sizes = crops.map(({ from, cut }) => (mapped ? from : cut));
  const width = largest(sizes.map((it) => it.width)) * largest(scaleX);
  const height = largest(sizes.map((it) => it.height)) * largest(scaleY);
  const remedy = 'Lower the scale, or take less with from.';
  checkLimit("The patch's longer side", Math.max(width, height), MAX_SCALED_SIDE, remedy);
  if (!style.wrap) return;
  const diagonal = rotation === 0 ? 0 : Math.hypot(width, height);
  const spans = Math.max(
    (diagonal || width) / surface.width,
    (diagonal || height) / surface.height,
  );
  checkLimit("The wrapped patch's size, in surfaces,", Math.ceil(spans), MAX_WRAPS, remedy);
}

/** The blend of options that are only a position and an exact blend, and so need no `Style`. */
export function plainBlend(
  options: unknown = {},
  { format, blends }: Target,
): BlendMode | undefined {
  if (typeof options !== 'object' || options?.constructor !== Object) return undefined;
  for (const key in options) if (key !== 'x' && key !== 'y' && key !== 'blend') return undefined;
  const { blend: name = 'replace' } = options as StyleFields;
  const blend = typeof name === 'string' ? blends[name] : undefined;
  if (!blend?.exact) return undefined;
  return format.hasAlpha ? blend : BLENDS.replace;
}

/**
 * A value of up to four numbers. With `count` it may be one for each patch: as an array of such values,
 * or as four numbers each in one list.
 */
function checkItems<Item>(
  name: string,
  value: unknown,
  count: number | undefined,
  check: (name: string, value: unknown) => Item,
  unpack = (four: unknown[]): unknown => four,
): Item[] {
  if (count === undefined || !isList(value)) return [check(name, value)];
  const nested = typeof value[0] === 'object';
  if (!nested && value.length !== 4 * count) return [check(name, value)];
  if (nested && value.length !== count)
    refuse(name, value, `one value, or ${count}, one for each patch`);
  return Array.from({ length: count }, (_, i) =>
    check(`${name}[${i}]`, nested ? value[i] : unpack([0, 1, 2, 3].map((it) => value[4 * i + it]))),
  );
}

export function checkCrops(
  value: unknown,
  source: Size,
  count?: number,
): Pick<Style, 'crops' | 'cut'> {
  const all = whole(source);
  if (value === undefined) return { crops: [{ from: all, cut: all }], cut: all };
  const bounds = new Bounds();
  const crops = checkItems('from', value, count, checkFrom, ([x, y, width, height]) => ({
    x,
    y,
    width,
    height,
  })).map((from) => {
    const cut = intersect(from, all);
    if (!isEmpty(cut)) bounds.add(cut.x, cut.y, cut.x + cut.width, cut.y + cut.height);
    return { from, cut };
  });
  return { crops, cut: bounds.rect() };
}

function checkNormalFormat(value: unknown, format: FormatInfo): number {
  if (format.channels < 2)
    refuse('normalFormat', value, `none, since ${format.name} cannot hold normals`);
  return oneOf('normalFormat', value, GREEN_DOWN);
}

/** The options of `fill`, with its colour as the tint. */
export function checkFill(
  colour: unknown,
  rect: unknown,
  options: StyleFields,
  surface: Size & Target,
): Style {
  // A rectangle may have keys of the caller's own, so an option there would be ignored.
  for (const key of FILL_KEYS)
    if (key in Object(rect)) refuse(`rect.${key}`, Object(rect)[key], 'it after the rect');
  const tints = [checkColour('colour', colour, surface.format)];
  return { ...checkStyle(options, surface, surface), tints };
}

/** With `count`, some options may have a value for each of so many patches. */
export function checkStyle(
  options: StyleFields,
  source: Size & { readonly format: FormatInfo },
  surface: Size & Target,
  count?: number,
): Style {
  const { format } = surface;
  const { threshold, opacity = 1, tint, scale = 1, rotation = 0, filter } = options;
  const [blend, flags] = checkMixing(options, source.format, surface);
  const each = (name: string, value: unknown, check: typeof finite): Column =>
    count === undefined ? check(name, value) : column(name, value, count, check);
  const { origin, normalFormat } = options;
  const { crops, cut } = checkCrops(options.from, source, count);
  const antialias = flag('antialias', options.antialias);
  const [scaleX, scaleY] = checkScale(scale, count);

  const style: Style = {
    crops,
    cut,
    blend,
    threshold: checkThreshold(threshold, blend),
    opacity: each('opacity', opacity, unit),
    scaleX,
    scaleY,
    rotation: each('rotation', rotation, finite),
    tints:
      tint === undefined
        ? undefined
        : checkItems('tint', tint, count, (name, it) => checkColour(name, it, format)),
    flags,
    linearFilter: filter === undefined ? antialias : oneOf('filter', filter, LINEAR_FILTER),
    wrap: flag('wrap', options.wrap),
    centred: origin !== undefined && oneOf('origin', origin, CENTRED),
    antialias,
    greenDown: normalFormat === undefined ? 0 : checkNormalFormat(normalFormat, format),
  };
  checkReach(style, surface);
  return style;
}
