// Where a stroke's dabs land on one surface: repeated by symmetry, stretched to its size, and wrapped.

import { checkLimit, fields, integer, keys, oneOf, within } from '../check/values.ts';
import { BLENDS } from '../common/blends.ts';
import type { FormatInfo } from '../common/formats.ts';
import { MAX_DAB_COPIES } from '../common/limits.ts';
import { intersect, isEmpty, type Rect, type Size, whole } from '../common/rect.ts';
import { AS_COVERAGE, CLAMPED, MAPPED } from '../common/wgsl.generated.ts';
import type { SourceTexels } from '../edit/source-texels.ts';
import { type Paint, paintOf, toValue } from '../plan/paint.ts';
import { place } from '../plan/place.ts';
import { copyStyle, type Style } from '../plan/style.ts';

/** No point lies further from the origin. 32-bit floats still tell texels apart there. */
export const MAX_COORDINATE = 2 ** 22;
/** A list of dabs has these numbers for each: x, y, size, flow, rotation, and the x and y of the dab before. */
export const DAB_NUMBERS = 7;

const SYMMETRY_KEYS = keys('mirror', 'count', 'x', 'y');
/** What each copy multiplies x and y by. */
const MIRRORS = {
  none: [[1, 1]],
  x: [
    [1, 1],
    [-1, 1],
  ],
  y: [
    [1, 1],
    [1, -1],
  ],
  xy: [
    [1, 1],
    [-1, 1],
    [1, -1],
    [-1, -1],
  ],
};
/** A round dab is a patch of this source, which is never read. */
const UNIT: Size = { width: 1, height: 1 };

/** One copy of the stroke: mirrored, and then turned about the centre. */
export interface Copy {
  readonly flipX: number;
  readonly flipY: number;
  readonly angle: number;
  readonly x: number;
  readonly y: number;
}

export function checkSymmetry(value: unknown, base: Size): Copy[] {
  const given = fields('symmetry', value, SYMMETRY_KEYS);
  const {
    mirror = 'none',
    count: times = 1,
    x: across = base.width / 2,
    y: down = base.height / 2,
  } = given;
  const count = integer('symmetry.count', times, 1, 64);
  const x = within('symmetry.x', across, -MAX_COORDINATE, MAX_COORDINATE);
  const y = within('symmetry.y', down, -MAX_COORDINATE, MAX_COORDINATE);
  const all = oneOf('symmetry.mirror', mirror, MIRRORS);
  // An even count has the half turn already, which is the same as mirroring both ways.
  const flips = count % 2 === 0 ? all.slice(0, 2) : all;
  return flips.flatMap(([flipX, flipY]) =>
    Array.from({ length: count }, (_, i) => ({
      flipX,
      flipY,
      angle: (2 * Math.PI * i) / count,
      x,
      y,
    })),
  );
}

/** All that says where and how a dab lands. */
export interface Placing {
  readonly target: Size & { readonly format: FormatInfo };
  /** The target's texels to one of the stroke's, across and down. */
  readonly stretch: readonly [number, number];
  readonly copies: readonly Copy[];
  readonly tip: SourceTexels | undefined;
  readonly hardness: number;
  readonly wrap: boolean;
}

/** A dab on the target, in as many parts as wrapping makes of it. Their boxes are clipped. */
export interface PlacedDab {
  readonly parts: readonly { readonly box: Rect; readonly paint: Paint }[];
  /** The texel that holds its centre. */
  readonly centre: readonly [number, number];
  /** From its centre to that of the dab before, in whole texels. */
  readonly back: readonly [number, number];
}

function moved(
  { flipX, flipY, angle, x, y }: Copy,
  { stretch }: Placing,
  pointX: number,
  pointY: number,
): number[] {
  const [dx, dy] = [(pointX - x) * flipX, (pointY - y) * flipY];
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [(x + cos * dx - sin * dy) * stretch[0], (y + sin * dx + cos * dy) * stretch[1]];
}

export function placeDabs(placing: Placing, dabs: Float32Array | Float64Array): PlacedDab[] {
  const placed: PlacedDab[] = [];
  let count = 0;
  for (let at = 0; at < dabs.length; at += DAB_NUMBERS) {
    const [x, y, size, flow, rotation, lastX, lastY] = dabs.subarray(at, at + DAB_NUMBERS);
    for (const copy of size > 0 && flow > 0 ? placing.copies : []) {
      const [centre, last] = [moved(copy, placing, x, y), moved(copy, placing, lastX, lastY)];
      const parts = placing.tip
        ? imageDab(placing, placing.tip, centre, size, flow, rotation, copy)
        : roundDab(placing, centre, size, flow);
      const back = (axis: number): number => Math.floor(last[axis]) - Math.floor(centre[axis]);
      if (parts.length > 0)
        placed.push({
          parts,
          centre: [Math.floor(centre[0]), Math.floor(centre[1])],
          back: [back(0), back(1)],
        });
      count += parts.length;
      checkLimit(
        'The number of dabs, with their copies,',
        count,
        MAX_DAB_COPIES,
        'Pass points in between.',
      );
    }
  }
  return placed;
}

/** Collects the parts of a patch that show on the target. */
function partsOf(
  { target }: Placing,
  style: Parameters<typeof place>[0],
  centre: number[],
  paint: (mapping: Parameters<typeof paintOf>[3]) => Paint,
): PlacedDab['parts'] {
  const parts: { box: Rect; paint: Paint }[] = [];
  place(style, centre, target, (unclipped, mapping) => {
    const box = intersect(unclipped, whole(target));
    if (!isEmpty(box)) parts.push({ box, paint: paint(mapping) });
  });
  return parts;
}

/** Its brush is as `round_dab` of stroke.wgsl reads it. The antialiased rim adds a texel to its size. */
function roundDab(
  placing: Placing,
  centre: number[],
  size: number,
  flow: number,
): PlacedDab['parts'] {
  const { target, stretch, hardness, wrap } = placing;
  const value = (share: number): number => toValue(share, target.format);
  const [scaleX, scaleY] = stretch.map((it) => Math.max(size * it, 1) + 1);
  const colour = [value(Math.min(size * Math.min(...stretch), 1))];
  const reach = [value(2 / Math.min(scaleX, scaleY)), value(1 - hardness)];
  const style = { ...copyStyle(UNIT), scaleX, scaleY, centred: true, wrap };
  return partsOf(placing, style, centre, (mapping) => ({
    source: undefined,
    blend: BLENDS.over,
    threshold: 0,
    brush: { colour, opacity: value(flow), flags: MAPPED, mapping, reach },
  }));
}

/** The style of an image tip on a surface of that format, but for where it lands. */
export const tipStyle = (tip: SourceTexels, { float }: FormatInfo, flow: number): Style => ({
  ...copyStyle(tip),
  blend: BLENDS.over,
  opacity: flow,
  flags: (tip.format.channels === 1 ? AS_COVERAGE : 0) | (tip.format.float && !float ? CLAMPED : 0),
  linearFilter: true,
});

function imageDab(
  placing: Placing,
  tip: SourceTexels,
  centre: number[],
  size: number,
  flow: number,
  rotation: number,
  { flipX, flipY, angle }: Copy,
): PlacedDab['parts'] {
  const { target, stretch, wrap } = placing;
  const turned = rotation * flipX * flipY + angle;
  // The tip's x axis on the target. An uneven stretch would shear it too, which is left out.
  const [across, down] = [Math.cos(turned) * stretch[0], Math.sin(turned) * stretch[1]];
  const [scale, length] = [size / Math.max(tip.width, tip.height), Math.hypot(across, down)];
  const style = {
    ...tipStyle(tip, target.format, flow),
    scaleX: scale * length * flipX,
    scaleY: ((scale * stretch[0] * stretch[1]) / length) * flipY,
    // A whole turn more changes nothing, and makes sure that the patch has a mapping.
    rotation: Math.atan2(down, across) || 2 * Math.PI,
    antialias: true,
    centred: true,
    wrap,
  };
  return partsOf(placing, style, centre, (mapping) =>
    paintOf(tip, style, target.format, mapping, 0),
  );
}
