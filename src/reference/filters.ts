// The twins of the filters in wgsl/paint.

import type {
  BlurOptions,
  FilterOptions,
  HueSaturationOptions,
  LevelsOptions,
  NormalsOptions,
  SharpenOptions,
} from '../paint/options.ts';
import { apply } from './apply.ts';
import {
  channelsOf,
  fullOf,
  generate,
  getTexel,
  hasAlpha,
  type Image,
  isFloat,
  modulo,
  type Texel,
} from './image.ts';
import { renormalise, times } from './modes.ts';
import { arithmeticOf } from './values.ts';

const clamp = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);

/** Past an edge, the edge goes on or the image repeats. */
const inside = (at: number, size: number, wrap = false): number =>
  wrap ? modulo(at, size) : clamp(at, 0, size - 1);

const nearest = ({ format }: Image, value: number): number =>
  isFloat(format) ? value : clamp(Math.round(value), 0, 255);

/** On 8 bits a factor is a multiple of 1/256. */
const factorOn = ({ format }: Image, factor: number): number =>
  isFloat(format) ? factor : Math.round(factor * 256) / 256;

const keepsAlpha = (surface: Image, { channels }: FilterOptions): boolean =>
  hasAlpha(surface) && !channels?.includes('a');

/** Lays a filtered copy on its surface. `cutout` fades in premultiplied colour. */
function lay(
  surface: Image,
  result: Image,
  { rect, mask, opacity = 1, channels, space }: BlurOptions,
): void {
  const blend = mask || opacity !== 1 ? 'cutout' : 'replace';
  apply(surface, result, { blend, threshold: 0, clip: rect, mask, opacity, channels, space });
}

/** The blur of each texel, before it is rounded to a half float. */
function blurrer(
  image: Image,
  { radius = 1, wrap, space }: BlurOptions,
): (x: number, y: number) => Texel {
  const { width, height } = image;
  const math = arithmeticOf(image.format);
  const [alpha, linearLight] = [hasAlpha(image), space === 'linear'];
  const bell = Array.from({ length: Math.ceil(3 * radius) }, (_, i) =>
    Math.exp(-0.5 * ((i + 1) / radius) ** 2),
  );
  const total = 1 + 2 * bell.reduce((sum, it) => sum + it, 0);
  const share = (sum: number): number =>
    math.one === 1 ? sum / total : Math.round((sum / total) * math.one);
  let running = 0;
  const weights = bell.map((it) => {
    const before = share(running);
    running += it;
    return share(running) - before;
  });

  const premultiplied = Array.from({ length: width * height }, (_, i) => {
    const values = math.widen(getTexel(image, i % width, Math.floor(i / width)), linearLight);
    return alpha
      ? values.map((it, channel) => (channel < 3 ? times(math, it, values[3]) : it))
      : values;
  });
  /** Infinities and NaNs add nothing. */
  const mean = (tap: (distance: number) => Texel): Texel => {
    const centre = tap(0);
    const sums = centre.map((it) => it * math.one);
    for (const [i, weight] of weights.entries()) {
      for (const values of [tap(-i - 1), tap(i + 1)].filter((it) => it.every(Number.isFinite)))
        for (let channel = 0; channel < 4; channel++)
          sums[channel] += (values[channel] - centre[channel]) * weight;
    }
    return sums.map((it) => math.quotient(it, math.one));
  };
  const rows = premultiplied.map((_, i) =>
    mean((by) => premultiplied[i - (i % width) + inside((i % width) + by, width, wrap)]),
  );

  return (x, y) => {
    const own = getTexel(image, x, y);
    const values = mean((by) => rows[inside(y + by, height, wrap) * width + x]);
    if (
      !own.every(Number.isFinite) ||
      values.every((it, i) => it === premultiplied[y * width + x][i])
    )
      return own;
    if (!alpha) return math.narrow(values, linearLight);
    if (values[3] <= 0) return [...own.slice(0, 3), math.narrow(values, false)[3]];
    const straight = values.map((it, i) =>
      i < 3 ? math.limit(math.quotient(it * math.one, values[3])) : it,
    );
    return math.narrow(straight, linearLight);
  };
}

export const blurred = (image: Image, options: BlurOptions): Image =>
  generate(image, blurrer(image, options));

export function blur(surface: Image, options: BlurOptions = {}): void {
  lay(surface, blurred(surface, options), options);
}

export function sharpen(surface: Image, options: SharpenOptions = {}): void {
  const [soft, amount] = [blurrer(surface, options), factorOn(surface, options.amount ?? 1)];
  const count = keepsAlpha(surface, options) ? 3 : 4;
  const result = generate(surface, (x, y) => {
    const [own, around] = [getTexel(surface, x, y), soft(x, y)];
    return own.map((it, i) =>
      i < count && own.every(Number.isFinite)
        ? nearest(surface, it + (it - around[i]) * amount)
        : it,
    );
  });
  lay(surface, result, options);
}

export function levels(surface: Image, options: LevelsOptions = {}): void {
  const full = fullOf(surface.format);
  const { black = 0, white = full, gamma = 1, outputBlack = 0, outputWhite = full } = options;
  const curve = (value: number): number => {
    const share = (value - black) / (white - black);
    // Floats are not clamped: the curve goes on past white, and is mirrored below black.
    const bent =
      full === 1
        ? Math.sign(share) * Math.abs(share) ** (1 / gamma)
        : clamp(share, 0, 1) ** (1 / gamma);
    return nearest(surface, outputBlack + (outputWhite - outputBlack) * bent);
  };
  const count = keepsAlpha(surface, options) ? 3 : 4;
  lay(
    surface,
    generate(surface, (x, y) =>
      getTexel(surface, x, y).map((it, i) => (i < count ? curve(it) : it)),
    ),
    options,
  );
}

export function invert(surface: Image, options: FilterOptions = {}): void {
  levels(surface, { ...options, outputBlack: fullOf(surface.format), outputWhite: 0 });
}

export function hueSaturation(surface: Image, options: HueSaturationOptions = {}): void {
  const { hue = 0, saturation = 0, lightness = 0 } = options;
  const [turn, gain, lift] = [modulo(hue / 60, 6), 1 + saturation, lightness].map((it) =>
    factorOn(surface, it),
  );
  const full = fullOf(surface.format);
  const result = generate(surface, (x, y) => {
    const [r, g, b, a] = getTexel(surface, x, y);
    const [low, high] = [Math.min(r, g, b), Math.max(r, g, b)];
    const [chroma, grey] = [high - low, (low + high) / 2];
    // In units of the chroma, six to the circle.
    const angle = high === r ? g - b : high === g ? 2 * chroma + b - r : 4 * chroma + r - g;
    const channel = (sixths: number): number => {
      const turned = chroma && modulo(angle + (turn + sixths) * chroma, 6 * chroma);
      const pure = nearest(surface, low + clamp(Math.abs(turned - 3 * chroma) - chroma, 0, chroma));
      const value = nearest(surface, Math.max(grey + (pure - grey) * gain, Math.min(low, 0)));
      return nearest(surface, value + (lift > 0 ? Math.max(full - value, 0) : value) * lift);
    };
    return [channel(0), channel(4), channel(2), a];
  });
  lay(surface, result, options);
}

export function normalsFromHeights(surface: Image, options: NormalsOptions = {}): void {
  const { strength = 16, normalFormat = 'gl', wrap } = options;
  const heights = (options.heights ?? surface) as Image;
  const math = arithmeticOf(surface.format);
  const { one, quotient } = math;
  // The normal's z is 1024, and the neighbours lie two texels apart.
  const slope = Math.fround((strength * 1024) / (2 * fullOf(heights.format)));
  const heightAt = (x: number, y: number): number =>
    getTexel(heights, inside(x, heights.width, wrap), inside(y, heights.height, wrap))[0];
  const result = generate(surface, (x, y) => {
    const across = Math.fround(heightAt(x + 1, y) - heightAt(x - 1, y)) * -slope;
    const down =
      Math.fround(heightAt(x, y + 1) - heightAt(x, y - 1)) *
      (normalFormat === 'gl' ? slope : -slope);
    const vector = [across, down, 1024, 0].map(Math.fround);
    const sizes = vector.map((it) =>
      one === 1 ? Math.abs(it) : math.limit(Math.floor(Math.abs(it))),
    );
    const stored = sizes.map((it, i) =>
      quotient(one + Math.sign(vector[i]) * quotient(it * one, Math.max(...sizes)), 2),
    );
    return [...math.narrow(renormalise(math, stored), false).slice(0, 3), math.full];
  });
  const data = channelsOf(surface.format).length === 4 && !hasAlpha(surface);
  lay(surface, result, { ...options, channels: options.channels ?? (data ? 'rgb' : undefined) });
}
