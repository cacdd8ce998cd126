// Fits the options of a random program to the surface that gets them, and says what they cover.

import * as reference from 'texpatch/reference';
import { FORMATS } from '../../src/common/formats.ts';
import { random } from '../support/images.ts';
import { COLOUR_BLENDS } from './commands.ts';

const SELECTING = [undefined, 'replace', 'threshold', 'cutout'];

/**
 * Stand-ins on the float formats, whose tolerance is for values from 0 to 1 and does not cover a division
 * by almost 0. The oracle's cases test these.
 */
const BOUNDED = {
  add: 'screen',
  'color-dodge': 'lighten',
  'color-burn': 'darken',
  'linear-dodge': 'subtract',
  hue: 'color',
  saturation: 'luminosity',
  'normal-map': 'atop',
};

/** Whether a patch computes its texels, and does not only select them. */
export const computes = ({ blend, opacity, tint, filter, antialias, normalFormat, mask }) =>
  !SELECTING.includes(blend) ||
  [opacity, tint, normalFormat, mask].some((it) => it !== undefined) ||
  filter === 'linear' ||
  antialias;

/** The rectangle that a call's clip and the edges of its mask leave to it, if it has either. */
export function reachOf({ clip, mask }) {
  return mask ? reference.save(mask.cpu, clip).rect : clip;
}

/** An opaque image of a source's size, and the options that say where it lands. */
export function silhouette({ width, height }, options = {}) {
  const { x, y, from, scale, rotation, filter, wrap, origin, antialias } = options;
  const image = reference.createImage({ width, height, format: 'r8unorm' });
  image.data.fill(255);
  return [
    image,
    { x, y, from, scale, rotation, filter, wrap, origin, antialias, clip: reachOf(options) },
  ];
}

/** A resampled patch writes the tiles under a box that is a little larger than what it covers. */
export const isResampled = ({ scale, rotation, filter, antialias }) =>
  scale !== undefined || rotation !== undefined || filter === 'linear' || antialias;

/** For each option that `applyMany` takes by patch, a random list. Odd seeds give its other form. */
export function listsFor(count, seed) {
  const next = random(seed);
  const floats = (length, most) => new Float32Array(length).map(() => next() * most);
  const each = (item) => Array.from({ length: count }, item);
  const upTo = (most) => Math.floor(next() * (most + 1));
  const rects = each(() => ({
    x: upTo(18) - 6,
    y: upTo(18) - 6,
    width: upTo(40),
    height: upTo(40),
  }));
  return {
    opacity: floats(count, 1),
    scale: floats(count * (1 + (seed % 2)), 2),
    rotation: floats(count, 7),
    from: seed % 2 ? rects : Int32Array.from(rects.flatMap(Object.values)),
    tint: each(() => [255, 255, 255, 255].map(upTo)),
  };
}

/** Renormalising needs four channels, and on floats it magnifies the error of a short vector without bound. */
export function fitMips({ width, height, format }, mips) {
  if (typeof mips !== 'object') return mips;
  const { channels, float } = FORMATS[format];
  const unfit = mips.filter === 'normal' && (channels < 4 || float);
  return {
    levels: mips.levels && Math.min(mips.levels, 32 - Math.clz32(Math.max(width, height))),
    filter: unfit ? 'alpha' : mips.filter,
  };
}

/** Leaves out what the surface has no channel for. */
function forChannels({ format, alpha }, { blend, channels, normalFormat, as, ...style }) {
  const count = FORMATS[format].channels;
  const letters = channels?.replace(['', /[gba]/g, /[ba]/g][count] ?? '', '');
  const unfit =
    blend === 'erase' ? count < 4 || alpha === 'data' : count < 4 && COLOUR_BLENDS.includes(blend);
  return {
    ...style,
    blend: unfit ? undefined : blend,
    channels: letters || undefined,
    normalFormat: count < 2 ? undefined : normalFormat,
    as: as === 'rgba' ? undefined : as,
  };
}

/** An alpha test of a computed float could go either way, so there alpha is left as it is. */
function forFloats({ blend, tint, filter, antialias, ...style }) {
  const tests = blend === 'threshold' || blend === 'cutout';
  const scaled = (it, i) => (Array.isArray(it) ? it.map(scaled) : tests && i === 3 ? 1 : it / 255);
  return {
    ...style,
    blend: BOUNDED[blend] ?? blend,
    tint: tint?.map(scaled),
    filter: tests ? undefined : filter,
    antialias: tests ? undefined : antialias,
  };
}

/** Options that this image of a surface takes. A wrapped patch stays within the limit on its size. */
export function fitStyle(surface, style) {
  const small = Math.min(surface.width, surface.height) < 24;
  const fitted = forChannels(surface, small ? { ...style, wrap: false } : style);
  return FORMATS[surface.format].float ? forFloats(fitted) : fitted;
}
