// Which source texel a patch shows on each surface texel.

import type { ApplyOptions } from '../api/options.ts';
import type { Format } from '../common/formats.ts';
import type { Rect } from '../common/rect.ts';
import { halvedSize, type Meaning, meanOf, sampleLinear, type Weighted } from './filter.ts';
import { clip, crop, firstTexel, generate, getTexel, type Image, type Texel } from './image.ts';
import { inUnitsOf } from './mixing.ts';
import { arithmeticOf } from './values.ts';

export interface Placement {
  /** Holds every texel that the patch covers, before clipping. */
  readonly box: Rect;
  /** The texel that it shows, and how much of the surface texel it covers, in 65536ths. */
  texelAt(x: number, y: number): Weighted | undefined;
}

/** The least scale that draws anything. */
const MIN_SCALE = 2 ** -14;

export const quantise = (value: number): number => Math.round(value * 2 ** 32) / 2 ** 32;

/** An antialiased patch with a shorter side than this is sampled at each of a texel's sub-texels. */
const SUPERSAMPLE_SIDE = 12;
/** The centres of a texel's sixteen sub-texels, in eighths from its own. */
const SUB_TEXELS = [-3, -1, 1, 3].flatMap((y) => [-3, -1, 1, 3].map((x) => [x, y]));

/** A coordinate in 65536ths, plus a half: at a texel's offset from the anchor, and so many eighths further. */
export type Axis = (dx: number, dy: number, eighths?: number[]) => number;

/** The terms are first rounded to 32 binary places. Summing whole parts and fractions apart keeps it exact. */
export function axis(origin: number, across: number, down: number): Axis {
  const terms = [origin, across, down].map(quantise);
  const wholes = terms.map(Math.floor);
  const fractions = terms.map((term, i) => term - wholes[i]);
  const [, stepX, stepY] = terms.map((term) => Math.floor(term * 65536));
  const sum = ([o, a, d]: number[], dx: number, dy: number): number => o + a * dx + d * dy;
  return (dx, dy, eighths) => {
    const position = (sum(wholes, dx, dy) + (sum(fractions, dx, dy) + 2 ** -17)) * 65536;
    return eighths
      ? Math.floor(position) + Math.floor((stepX * eighths[0] + stepY * eighths[1]) / 8)
      : position;
  };
}

/** Halves both axes together, and then the one that needs more. A texel is the mean of the area that it covers. */
export function halve(image: Image, width: number, height: number, meaning: Meaning): Image {
  if (image.width === width && image.height === height) return image;
  const next = (size: number, least: number): number => (size > least ? Math.ceil(size / 2) : size);
  const size = { width: next(image.width, width), height: next(image.height, height) };
  const widths = [1 / (size.width / image.width), 1 / (size.height / image.height)];
  const through = (from: number, to: number, step: number): Axis =>
    axis(from / 2 + step * (Math.floor(to / 2) + 0.5 - to / 2), step, 0);
  const [u, v] = [
    through(image.width, size.width, widths[0]),
    through(image.height, size.height, widths[1]),
  ];
  const half = generate({ ...image, ...size }, (x, y) =>
    sampleLinear(image, u(x - (size.width >> 1), 0), v(y - (size.height >> 1), 0), {
      widths,
      fine: true,
      ...meaning,
    }),
  );
  return halve(half, width, height, meaning);
}

/** The source is copied here, so that it may be the surface itself. */
export function place(
  source: Image,
  options: ApplyOptions,
  format: Format,
  opaque: boolean,
): Placement {
  const { scale = 1, rotation = 0, antialias = false } = options;
  const from = options.from ?? clip(source);
  const [scaleX, scaleY] = typeof scale === 'number' ? [scale, scale] : scale;
  const [sizeX, sizeY] = [Math.abs(scaleX), Math.abs(scaleY)];
  const [halfWidth, halfHeight] = [(from.width * sizeX) / 2, (from.height * sizeY) / 2];
  const x = (options.x ?? 0) - (options.origin === 'center' ? halfWidth : 0);
  const y = (options.y ?? 0) - (options.origin === 'center' ? halfHeight : 0);
  const linear = options.filter ? options.filter === 'linear' : antialias;
  const meaning = { linearLight: options.space === 'linear', opaque };
  const clipped = clip(source, from);

  const onTexels = !(linear || antialias) || (Number.isInteger(x) && Number.isInteger(y));
  if (scaleX === 1 && scaleY === 1 && rotation === 0 && onTexels) {
    const texels = inUnitsOf(format, crop(source, clipped), options.as);
    const box = {
      ...clipped,
      x: firstTexel(x) + clipped.x - from.x,
      y: firstTexel(y) + clipped.y - from.y,
    };
    return {
      box,
      texelAt: (column, row) => [getTexel(texels, column - box.x, row - box.y), 65536],
    };
  }
  if (Math.min(sizeX, sizeY) < MIN_SCALE || clipped.width === 0) {
    return { box: { x: 0, y: 0, width: 0, height: 0 }, texelAt: () => undefined };
  }

  const [centreX, centreY] = [x + halfWidth, y + halfHeight];
  const [anchorX, anchorY] = [Math.floor(centreX), Math.floor(centreY)];
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  const axisThrough = (
    zoom: number,
    middle: number,
    skipped: number,
    across: number,
    down: number,
  ): Axis => {
    const atAnchor = middle + across * (anchorX + 0.5 - centreX) + down * (anchorY + 0.5 - centreY);
    return axis(quantise(zoom * atAnchor) - quantise(zoom * skipped), zoom * across, zoom * down);
  };
  /** The axes of the clipped source, were it so many times as large. */
  const axesAt = (zoomX: number, zoomY: number): Axis[] => [
    axisThrough(zoomX, from.width / 2, clipped.x - from.x, cos / scaleX, sin / scaleX),
    axisThrough(zoomY, from.height / 2, clipped.y - from.y, -sin / scaleY, cos / scaleY),
  ];

  const width = linear ? halvedSize(scaleX, clipped.width) : clipped.width;
  const height = linear ? halvedSize(scaleY, clipped.height) : clipped.height;
  // Coverage is no colour, so it is halved as it is stored.
  const halving = options.as === 'coverage' ? { ...meaning, linearLight: false } : meaning;
  const texels = inUnitsOf(
    format,
    halve(crop(source, clipped), width, height, halving),
    options.as,
  );
  const axes = axesAt(width / clipped.width, height / clipped.height);
  // Coverage is measured in units of a surface texel's width along the patch's axes.
  const slant = Math.abs(cos) + Math.abs(sin);
  const outline = axesAt(sizeX / slant, sizeY / slant);
  const sides = [clipped.width * (sizeX / slant), clipped.height * (sizeY / slant)];
  const each = antialias && Math.min(...sides) < SUPERSAMPLE_SIDE;
  const spans = [width / clipped.width / sizeX, height / clipped.height / sizeY];
  const widths = spans.map((span) => (span < 1 ? 1 : Math.min(span, 2) / (each ? 4 : 1)));
  const filter = { widths, fine: antialias || Math.max(...widths) > 1, ...meaning };

  const sample = ([u, v]: number[]): Texel => {
    if (linear) return sampleLinear(texels, u, v, filter);
    const under = (position: number, size: number): number =>
      Math.min(Math.max(Math.floor(position / 65536), 0), size - 1);
    return getTexel(texels, under(u, width), under(v, height));
  };
  /** The part of a sub-texel that lies within the patch, in 65536ths of a texel. */
  const coverage = (dx: number, dy: number, eighths: number[]): number => {
    const [across, down] = outline.map((along, i) => {
      const centre = Math.floor(along(dx, dy, eighths) / 64);
      return Math.max(
        Math.min(centre + 128, Math.round(sides[i] * 1024)) - Math.max(centre - 128, 0),
        0,
      );
    });
    return Math.floor((across * down) / 16);
  };

  const reach = (a: number, b: number): number =>
    Math.ceil(Math.abs(cos) * a + Math.abs(sin) * b) + 3;
  const [reachX, reachY] = [reach(halfWidth, halfHeight), reach(halfHeight, halfWidth)];
  return {
    box: { x: anchorX - reachX, y: anchorY - reachY, width: 2 * reachX, height: 2 * reachY },
    texelAt(column, row) {
      const [dx, dy] = [column - anchorX, row - anchorY];
      const at = (eighths?: number[]): number[] => axes.map((along) => along(dx, dy, eighths));
      if (!antialias) {
        const [u, v] = at();
        return u < 0 || v < 0 || u >= width * 65536 || v >= height * 65536
          ? undefined
          : [sample([u, v]), 65536];
      }
      // No sub-texel reaches a whole unit from its texel's centre.
      const centre = outline.map((along) => along(dx, dy) / 65536);
      if (centre.some((it, i) => it < -1 || it > sides[i] + 1)) return undefined;
      const shares = SUB_TEXELS.map((eighths) => coverage(dx, dy, eighths));
      const share = shares.reduce((sum, it) => sum + it);
      if (share === 0) return undefined;
      const taps = each
        ? SUB_TEXELS.map((it, i): Weighted => [sample(at(it)), shares[i]])
        : [[sample(at([0, 0])), share] as const];
      return [meanOf(arithmeticOf(format), taps, meaning), share];
    },
  };
}
