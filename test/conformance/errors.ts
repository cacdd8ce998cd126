// Measures how far an implementation of the blends lies from the oracle.

import { apply, createImage, crop } from 'texpatch/reference';
import { random } from '../support/images.ts';
import { BASIC_BLENDS } from './commands.ts';
import { blendTexel } from './oracle.ts';

const CLASSES = {
  replace: 'selecting',
  threshold: 'selecting',
  cutout: 'cutout',
  over: 'over',
  erase: 'erase',
  add: 'add',
  'color-dodge': 'dodge and burn',
  'color-burn': 'dodge and burn',
};

const WIDTH = 256;
/** With three colour channels, so many rows hold every pair of bytes. */
const ALL_PAIRS_ROWS = 86;
const SAMPLED_ROWS = 24;

export const FORMATS = ['rgba8unorm', 'r8unorm', 'rgba16float', 'rgba32float', 'r32float'];

/** A value from 0 to 1, more often than not at or near an end, where blends are at their worst. */
function nearEnds(next) {
  const distance = [0, next() ** 4, next() ** 4, next()][Math.floor(next() * 4)];
  return next() < 0.5 ? distance : 1 - distance;
}

/** The options of a row's patch, in the oracle's units. */
const VARIANTS = {
  plain: () => ({}),
  opacity: (next) => ({ opacity: nearEnds(next) }),
  linear: (next) => ({ opacity: nearEnds(next), space: 'linear' }),
  tint: (next, representable) => ({
    opacity: nearEnds(next),
    space: next() < 0.5 ? 'linear' : 'stored',
    tint: [0, 1, 2, 3].map(() => representable(next() < 0.25 ? 1 : next())),
  }),
};

export const VARIANT_NAMES = Object.keys(VARIANTS);

/**
 * A source, a backdrop, and a patch for each of their rows. Dodge and burn divide by a colour's distance
 * from 1 or 0, which magnifies a float's error without bound, so their colours within 1/256 of an end move to it.
 */
function createTrial(format, variant) {
  const next = random(1);
  const allPairs = format === 'rgba8unorm';
  const rows = allPairs ? ALL_PAIRS_ROWS : SAMPLED_ROWS;
  const float = format.endsWith('float');
  const full = float ? 1 : 255;
  const representable = (value) => (float ? Math.fround(value) : Math.round(value * 255) / 255);
  const channels = format.startsWith('rgba') ? 4 : 1;
  const blends = BASIC_BLENDS.filter((blend) => channels === 4 || blend !== 'erase');
  const size = { width: WIDTH, height: blends.length * rows, format };

  const [source, backdrop] = [0, 1].map((side) => {
    const data = new Float64Array(WIDTH * size.height * channels).map((_, i) => {
      const [channel, texel] = [i % channels, Math.floor(i / channels)];
      const [x, y] = [texel % WIDTH, Math.floor(texel / WIDTH)];
      if (allPairs && channel < 3) return side ? (y % rows) + 85 * channel : x;
      const value = nearEnds(next);
      if (!float) return Math.round(value * 255);
      const divides = channel < 3 && CLASSES[blends[Math.floor(y / rows)]] === 'dodge and burn';
      return divides && Math.min(value, 1 - value) < 1 / 256 ? Math.round(value) : value;
    });
    return createImage({ ...size, data });
  });
  const styles = Array.from({ length: size.height }, (_, y) => ({
    blend: blends[Math.floor(y / rows)],
    threshold: Math.floor(next() * 256) / 255,
    ...VARIANTS[variant](next, representable),
  }));
  const patches = styles.map(({ threshold, tint, ...style }, y) => ({
    ...style,
    y,
    from: { x: 0, y, width: WIDTH, height: 1 },
    threshold: Math.round(threshold * 255),
    tint: tint?.map((value) => (float ? value : Math.round(value * 255))),
  }));
  return { source, backdrop, styles, patches, full, channels };
}

/** Whether a source alpha is so near the threshold that rounding it may change the alpha test. */
function isBorderline({ blend, threshold, tint }, alpha, full) {
  const off = 255 * (alpha * (tint?.[3] ?? 1) - threshold);
  const tests = blend === 'threshold' || blend === 'cutout';
  return tests && (full === 1 ? off !== 0 && Math.abs(off) < 1 / 2048 : off < 0 && off > -0.5);
}

/**
 * The largest errors of `paint(backdrop, source, patches)` for each class of blend, in the format's units:
 * [of alpha and of colour times the true alpha, of colour alone where that alpha is 1/510 or more].
 * Above 1, a float's error is relative.
 */
export async function largestErrors(paint, format, variant) {
  const { source, backdrop, styles, patches, full, channels } = createTrial(format, variant);
  const actual = await paint(backdrop, source, patches);
  const texelOf = (data, at) =>
    channels === 4
      ? [data[at] / full, data[at + 1] / full, data[at + 2] / full, data[at + 3] / full]
      : [data[at] / full, 0, 0, 1];
  const errors = {};
  for (const [y, given] of styles.entries()) {
    const name = CLASSES[given.blend] ?? 'other modes';
    const style = channels === 4 ? given : withoutAlpha(given);
    let [weighted, straight] = errors[name] ?? [0, 0];
    for (let at = y * WIDTH * channels; at < (y + 1) * WIDTH * channels; at += channels) {
      const above = texelOf(source.data, at);
      if (isBorderline(style, above[3], full)) continue;
      const truth = blendTexel(above, texelOf(backdrop.data, at), style);
      for (let i = 0; i < channels; i++) {
        const value = full === 1 ? truth[i] : Math.min(truth[i], 1);
        const error = Math.abs(actual[at + i] - value * full) / Math.max(value, 1);
        weighted = Math.max(weighted, i < 3 ? error * truth[3] : error);
        if (i < 3 && truth[3] >= 1 / 510) straight = Math.max(straight, error);
      }
    }
    errors[name] = [weighted, straight];
  }
  return errors;
}

/** A format without alpha is opaque whatever the tint, and has no alpha test. */
const withoutAlpha = ({ blend, tint, ...style }) => ({
  ...style,
  blend: ['threshold', 'cutout'].includes(blend) ? 'replace' : blend,
  tint: tint?.with(3, 1),
});

export function paintWithReference(backdrop, source, patches) {
  const surface = crop(backdrop);
  for (const patch of patches) apply(surface, source, patch);
  return surface.data;
}

/**
 * Each row goes on the GPU as a square of the same texels, and so in one tile instead of four. Software
 * adapters take as long for any patch in a tile, however little of it that covers.
 */
export const paintWithKernels = (patcher) => async (backdrop, source, patches) => {
  const { format } = backdrop;
  const side = Math.sqrt(WIDTH);
  const rowLength = backdrop.data.length / backdrop.height;
  const result = backdrop.data.slice();
  for (let first = 0; first < patches.length; first += WIDTH) {
    const part = patches.slice(first, first + WIDTH);
    const squares = ({ data }) => ({
      format,
      width: side,
      height: side * part.length,
      data: data.subarray(first * rowLength, (first + part.length) * rowLength),
    });
    const [surface, uploaded] = [
      patcher.createSurface(squares(backdrop)),
      patcher.createSource(squares(source)),
    ];
    part.forEach((patch, i) => {
      const from = { x: 0, y: side * i, width: side, height: side };
      surface.apply(uploaded, { ...patch, y: from.y, from });
    });
    result.set(await surface.read(), first * rowLength);
  }
  return result;
};
