// What each mode of a stroke lays down: a colour or texels, and how they blend.

import { checkSource } from '../api/editable.ts';
import { checkPairing } from '../check/mixing.ts';
import { checkColour, checkStyle } from '../check/style.ts';
import {
  checkLimit,
  type Fields,
  fields,
  integer,
  keys,
  oneOf,
  refuse,
  within,
} from '../check/values.ts';
import { BLENDS } from '../common/blends.ts';
import { PatchError } from '../common/errors.ts';
import { fullValue } from '../common/formats.ts';
import { MAX_BLUR_RADIUS } from '../common/limits.ts';
import { SOLID } from '../common/wgsl.generated.ts';
import type { Read } from '../edit/edit.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { toValue } from '../plan/paint.ts';
import { withAlphaLock } from './alpha-lock.ts';
import type { StrokeMode } from './options.ts';
import { MAX_COORDINATE } from './placing.ts';
import type { StrokePaint } from './stroke-op.ts';

/** The options that only some modes take. */
const MODE_KEYS = ['color', 'blend', 'threshold', 'height', 'source', 'offset', 'radius'] as const;
export const PAINT_KEYS = keys('mode', 'opacity', 'channels', 'space', ...MODE_KEYS);
const OFFSET_KEYS = keys('x', 'y');

const TAKES: Readonly<Record<StrokeMode, readonly string[]>> = {
  paint: ['color', 'blend', 'threshold'],
  erase: [],
  clone: ['blend', 'threshold', 'source', 'offset'],
  smudge: [],
  blur: ['radius'],
  original: [],
  raise: ['height'],
  lower: ['height'],
  smooth: ['radius'],
  flatten: ['height'],
};

/** Of a stroke's options, those that a surface with this mode makes use of. */
export const keysOfMode = (mode: unknown = 'paint'): readonly string[] => [
  ...['mode', 'opacity', 'channels', ...(mode === 'smudge' ? [] : ['space'])],
  ...oneOf('mode', mode, TAKES),
];

/** Where a paint's texels come from, unless it is one colour. */
export type Texels =
  | {
      readonly kind: 'clone';
      readonly from: Read['from'];
      readonly offset: readonly [number, number];
    }
  | { readonly kind: 'blur'; readonly sigma: number }
  | { readonly kind: 'smudge' | 'original' | 'first texel' };

/** It fades to the paint in premultiplied colour, so that clear paint clears. */
const FADE = { blend: 'cutout', threshold: 0 };

export function checkRadius(value: unknown): number {
  checkLimit(
    'radius',
    within('radius', value, 0, Infinity),
    MAX_BLUR_RADIUS,
    'Blur more than once.',
  );
  return value as number;
}

/** `size` is the dab's, and `stretch` the target's texels to one of the stroke's. */
export function checkMode(
  options: Fields<string>,
  target: SurfaceState,
  size: number,
  stretch: readonly [number, number],
): [StrokePaint, Texels | undefined] {
  const { format } = target;
  const { mode = 'paint', blend = 'over', threshold, opacity, channels, space, mask } = options;
  const full = fullValue(format);
  const paint = (
    mixing: Fields<'blend' | 'threshold'>,
    colour?: readonly number[],
  ): StrokePaint => {
    // Only a blend that the caller names may be one that the caller defined.
    const blends = mixing.blend === options.blend ? target.blends : BLENDS;
    const surface = { width: target.width, height: target.height, format, blends };
    const style = checkStyle(
      withAlphaLock(target, { opacity, channels, space, mask, ...mixing }),
      surface,
      surface,
    );
    const brush = {
      colour: colour ?? [full, full, full, full],
      opacity: toValue(style.opacity as number, format),
      flags: style.flags | (colour ? SOLID : 0),
    };
    return { source: undefined, blend: style.blend, threshold: style.threshold, brush };
  };
  const level = (value: unknown): number =>
    format.float ? within('height', value, -3e38, 3e38) : integer('height', value, 0, 255);
  const grey = (value: number): number[] => [value, value, value, format.hasAlpha ? full : value];
  const { height = format.float ? 1 / 16 : 16 } = options;

  switch (mode as StrokeMode) {
    case 'paint': {
      const { color = grey(0) } = options;
      return [paint({ blend, threshold }, checkColour('color', color, format)), undefined];
    }
    case 'erase':
      if (!format.hasAlpha)
        refuse('mode', mode, `another, since "${target.label}" has no alpha to erase`);
      return [paint({ blend: 'erase' }, grey(full)), undefined];
    case 'clone':
      return [paint({ blend, threshold }), checkClone(options, target, stretch)];
    case 'smudge':
      return [paint(FADE), { kind: 'smudge' }];
    case 'blur':
    case 'smooth': {
      const { radius = Math.min(size / 8, MAX_BLUR_RADIUS) } = options;
      const sigma = Math.min(checkRadius(radius) * Math.min(...stretch), MAX_BLUR_RADIUS);
      return [paint(FADE), { kind: 'blur', sigma }];
    }
    case 'original':
      if (target.journal) return [paint(FADE), { kind: 'original' }];
      throw new PatchError(
        'wrong-state',
        `The surface "${target.label}" has no original. Make a History of it before its first edit.`,
      );
    case 'raise':
      return [paint({ blend: 'linear-dodge' }, grey(level(height))), undefined];
    case 'lower':
      // `subtract` stops at 0, which floats need not.
      return format.float
        ? [paint({ blend: 'linear-dodge' }, grey(-level(height))), undefined]
        : [paint({ blend: 'subtract' }, grey(level(height))), undefined];
    case 'flatten':
      if (options.height === undefined) return [paint(FADE), { kind: 'first texel' }];
      return [paint(FADE, grey(level(height))), undefined];
  }
}

function checkClone(
  { source, offset }: Fields<string>,
  target: SurfaceState,
  stretch: readonly number[],
): Texels {
  const from = source === undefined ? target : checkSource(target.recorder, source);
  if (from === target && offset === undefined)
    refuse('offset', offset, '{ x, y }, or a source to clone from');
  checkPairing(from.format, target.format);
  const { x = 0, y = 0 } = fields('offset', offset, OFFSET_KEYS);
  const along = (name: string, value: unknown, axis: number): number =>
    Math.round(within(name, value, -MAX_COORDINATE, MAX_COORDINATE) * stretch[axis]) || 0;
  return { kind: 'clone', from, offset: [along('offset.x', x, 0), along('offset.y', y, 1)] };
}
