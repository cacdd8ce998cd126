// The filters' options, and the kernel and the numbers that each runs with.

import { checkSource } from '../api/editable.ts';
import type { Editable } from '../api/patcher.ts';
import { byte } from '../check/style.ts';
import {
  type Fields,
  fields,
  finite,
  flag,
  keys,
  noMoreOptions,
  oneOf,
  refuse,
  within,
} from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import { type FormatInfo, fullValue } from '../common/formats.ts';
import { clamp, modulo } from '../common/numbers.ts';
import * as wgsl from '../common/wgsl.generated.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { applyFilter, type Planned } from './apply-filter.ts';
import { checkRadius } from './modes.ts';
import type {
  BlurOptions,
  FilterOptions,
  HueSaturationOptions,
  LevelsOptions,
  NormalsOptions,
  SharpenOptions,
} from './options.ts';
import { checkPaintable, type Paintable } from './sharing.ts';
import { gaussian } from './window.ts';

type Options = Fields<string>;

/** On 8 bits a factor is a multiple of 1/256, so that its products with bytes are exact in floats. */
const exact = ({ float }: FormatInfo, factor: number): number =>
  float ? factor : Math.round(factor * 256) / 256;

const wrapping = ({ wrap }: Options): number => (flag('wrap', wrap) ? wgsl.WRAPS : 0);

/** Alpha is no tone, so it is left alone unless `channels` names it. */
const keepingAlpha = ({ channels }: Options, { hasAlpha }: FormatInfo): number =>
  hasAlpha && !String(channels ?? '').includes('a') ? wgsl.KEEPS_ALPHA : 0;

function planBlur(options: Options, { format }: SurfaceState, more = 0, amount?: number): Planned {
  const { radius = 1, space } = options;
  const light = space === 'linear' ? wgsl.IN_LINEAR_LIGHT : 0;
  return {
    ...gaussian(format, checkRadius(radius), wrapping(options) | light | more, amount),
    keepsZeros: true,
  };
}

function planSharpen(options: Options, target: SurfaceState): Planned {
  const { amount = 1 } = options;
  const { format } = target;
  return planBlur(
    options,
    target,
    keepingAlpha(options, format),
    exact(format, within('amount', amount, 0, 16)),
  );
}

function planLevels(options: Options, { format }: SurfaceState): Planned {
  const full = fullValue(format);
  const tone = (name: string, usual: number): number => {
    const { [name]: value = usual } = options;
    return format.float ? within(name, value, -3e38, 3e38) : byte(name, value);
  };
  const [black, white] = [tone('black', 0), tone('white', full)];
  const [low, high] = [tone('outputBlack', 0), tone('outputWhite', full)];
  const { gamma = 1 } = options;
  const exponent = 1 / within('gamma', gamma, 0.01, 100);
  if (white <= black)
    refuse(
      'white',
      white,
      `more than black, which is ${black}`,
      'To invert, swap outputBlack and outputWhite.',
    );
  const curve = (tone: number): number =>
    Math.round(low + (high - low) * clamp((tone - black) / (white - black), 0, 1) ** exponent);
  return {
    kernel: wgsl.levels,
    reach: 0,
    options: keepingAlpha(options, format),
    numbers: format.float
      ? [black, white, exponent, low, high]
      : Array.from({ length: 256 }, (_, value) => curve(value)),
    keepsZeros: low === 0 && (black === 0 || !format.float),
  };
}

function planInvert({ channels }: Options, target: SurfaceState): Planned {
  return planLevels({ channels, outputBlack: fullValue(target.format), outputWhite: 0 }, target);
}

function planHueSaturation(options: Options, { format, label }: SurfaceState): Planned {
  const { hue = 0, saturation = 0, lightness = 0 } = options;
  if (format.channels < 4)
    refuse(
      `The format of "${label}"`,
      format.name,
      'a surface with red, green and blue',
      '',
      'format-mismatch',
    );
  const numbers = [
    modulo(finite('hue', hue) / 60, 6),
    1 + within('saturation', saturation, -1, 1),
    within('lightness', lightness, -1, 1),
  ].map((it) => exact(format, it));
  return { kernel: wgsl.hueSaturation, reach: 0, options: 0, numbers, keepsZeros: numbers[2] <= 0 };
}

function planNormals(options: Options, target: SurfaceState): Planned {
  const { heights, strength = 16, normalFormat = 'gl' } = options;
  const { format, label, width, height } = target;
  const from = heights === undefined ? target : checkSource(target.recorder, heights, 'heights');
  if (format.channels < 2)
    refuse(
      `The format of "${label}"`,
      format.name,
      'a surface that can hold normals',
      '',
      'format-mismatch',
    );
  if (from.width !== width || from.height !== height)
    throw new PatchError(
      'invalid-argument',
      `heights is ${from.width} × ${from.height}; pass one of the surface's size, ${width} × ${height}.`,
    );
  // The neighbours lie two texels apart.
  const slope =
    (within('strength', strength, -65536, 65536) * wgsl.UPRIGHT) / (2 * fullValue(from.format));
  const up = oneOf('normalFormat', normalFormat, { gl: 1, dx: -1 });
  return {
    kernel: wgsl.normals,
    reach: 1,
    options: wrapping(options),
    numbers: [Number(!from.format.float), -slope, up * slope],
    keepsZeros: false,
    from,
    // A fourth channel of data is no part of a normal.
    channels: format.channels === 4 && !format.hasAlpha ? 'rgb' : undefined,
  };
}

const filter = (plan: (options: Options, target: SurfaceState) => Planned, ...own: string[]) => ({
  plan,
  known: keys('rect', 'mask', 'opacity', 'channels', ...own),
});

const FILTERS = {
  blur: filter((options, target) => planBlur(options, target), 'radius', 'wrap', 'space'),
  sharpen: filter(planSharpen, 'radius', 'amount', 'wrap', 'space'),
  levels: filter(planLevels, 'black', 'white', 'gamma', 'outputBlack', 'outputWhite'),
  invert: filter(planInvert),
  hueSaturation: filter(planHueSaturation, 'hue', 'saturation', 'lightness'),
  normalsFromHeights: filter(planNormals, 'heights', 'strength', 'normalFormat', 'wrap'),
};

/** Checks and records a filter, on a surface that may be written. */
export function filterByName(surface: Editable, name: unknown, options: unknown): void {
  const { plan, known } = oneOf('The filter', name, FILTERS);
  const given = fields('options', options, known);
  applyFilter(surface, given, (target) => plan(given, target));
}

function run(name: keyof typeof FILTERS, target: unknown, options: unknown, surplus: []): void {
  noMoreOptions(name, surplus);
  const [surface, log] = checkPaintable(target);
  const { known } = FILTERS[name];
  const given = fields('options', options, known);
  if (log) log.filter(name, Object.fromEntries([...known].map((key) => [key, given[key]])));
  else filterByName(surface, name, given);
}

/** A Gaussian blur. */
export function blur(surface: Paintable, options?: BlurOptions, ...surplus: []): void {
  run('blur', surface, options, surplus);
}

/** An unsharp mask. */
export function sharpen(surface: Paintable, options?: SharpenOptions, ...surplus: []): void {
  run('sharpen', surface, options, surplus);
}

/** Stretches the tones from `black` to `white` over those from `outputBlack` to `outputWhite`. */
export function levels(surface: Paintable, options?: LevelsOptions, ...surplus: []): void {
  run('levels', surface, options, surplus);
}

export function invert(surface: Paintable, options?: FilterOptions, ...surplus: []): void {
  run('invert', surface, options, surplus);
}

export function hueSaturation(
  surface: Paintable,
  options?: HueSaturationOptions,
  ...surplus: []
): void {
  run('hueSaturation', surface, options, surplus);
}

/** Writes the tangent-space normals of a height map. */
export function normalsFromHeights(
  surface: Paintable,
  options?: NormalsOptions,
  ...surplus: []
): void {
  run('normalsFromHeights', surface, options, surplus);
}
