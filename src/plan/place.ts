// From a call's checked options to patches: an ink, and the box that it covers before clipping.

import { BLENDS } from '../common/blends.ts';
import { type FormatInfo, fullValue } from '../common/formats.ts';
import { modulo } from '../common/numbers.ts';
import { firstTexel, type Rect, type Size, translate, whole } from '../common/rect.ts';
import { paintBrush, valueFixed } from '../common/wgsl.generated.ts';
import type { Brush, Ink } from './batch.ts';
import { type Column, valueAt } from './columns.ts';
import { halvingsFor, type Mapping, mapPatch } from './mapping.ts';
import type { Region } from './regions.ts';

const { MAPPED, LINEAR_FILTER, LINEAR_LIGHT, NO_ALPHA, HALVINGS_SHIFT } = paintBrush.constants;
export const ALL_CHANNELS = 0b1111;

/** The checked options of `apply`, `applyMany` or `preview`. */
export interface Style {
  readonly from: Rect;
  /** The part of `from` that lies on the source. */
  readonly cut: Rect;
  readonly blend: number;
  /** 0 unless the blend has one. */
  readonly threshold: number;
  readonly opacity: Column;
  readonly scaleX: Column;
  readonly scaleY: Column;
  readonly rotation: Column;
  readonly tint: readonly number[] | undefined;
  /** A bit for each channel to write, red first. */
  readonly channels: number;
  readonly linearFilter: boolean;
  readonly linearLight: boolean;
  readonly wrap: boolean;
}

/** Where the texels of a source are kept. */
export interface Texture {
  /** A part of the source, halved so often across and down. */
  part(cut: Rect, halvingsX: number, halvingsY: number): Region;
}

export interface Target extends Size {
  readonly format: FormatInfo;
}

export type Visit = (box: Rect, ink: Ink) => void;
/** Visits patches in order. It may be run more than once. */
export type Patches = (visit: Visit) => void;

const white = (format: FormatInfo): number[] => new Array(4).fill(fullValue(format));
const opaque = (format: FormatInfo): number => (format.float ? 1 : valueFixed.constants.ONE);
const alphaFlag = (format: FormatInfo): number => (format.channels < 4 ? NO_ALPHA : 0);

function brushOf(
  style: Style,
  opacity: number,
  format: FormatInfo,
  flags = 0,
  mapped?: Brush['mapped'],
): Brush {
  return {
    colour: style.tint ?? white(format),
    opacity: format.float ? opacity : Math.round(opacity * opaque(format)),
    flags:
      flags |
      (ALL_CHANNELS ^ style.channels) |
      alphaFlag(format) |
      (mapped ? MAPPED : 0) |
      (style.linearLight ? LINEAR_LIGHT : 0),
    mapped,
  };
}

/** The ink of a patch that is copied texel for texel. It has a brush only if it needs one. */
export function unmappedInk(
  texture: Texture,
  style: Style,
  opacity: number,
  format: FormatInfo,
): Ink & { source: Region } {
  const { blend, threshold } = style;
  const plain =
    opacity === 1 &&
    !style.tint &&
    style.channels === ALL_CHANNELS &&
    (blend < BLENDS.over || (blend === BLENDS.over && !style.linearLight));
  const brush = plain ? undefined : brushOf(style, opacity, format);
  return { source: texture.part(style.cut, 0, 0), blend, threshold, brush };
}

/** The ink that draws `source` at the corner of a plane, halved along one axis or both. */
export function halvingInk(source: Region, to: Size, format: FormatInfo): Ink {
  const scaleX = to.width < source.width ? 0.5 : 1;
  const scaleY = to.height < source.height ? 0.5 : 1;
  // An odd size is rounded up, and the filter repeats the last texel.
  const extent = whole({ width: to.width / scaleX, height: to.height / scaleY });
  const mapping = mapPatch(0, 0, extent, extent, { scaleX, scaleY, rotation: 0 }) as Mapping;
  const flags = MAPPED | LINEAR_FILTER | alphaFlag(format);
  const brush = {
    colour: white(format),
    opacity: opaque(format),
    flags,
    mapped: { mapping, extent },
  };
  return { source, blend: BLENDS.replace, threshold: 0, brush };
}

/** Visits the patch of that index in a call, at `x, y`: once, or once for each wrapped copy. */
export function place(
  texture: Texture,
  style: Style,
  index: number,
  x: number,
  y: number,
  target: Target,
  visit: Visit,
): void {
  const { from, cut, blend, threshold, linearFilter } = style;
  const left = style.wrap ? reduce(x, target.width) : x;
  const top = style.wrap ? reduce(y, target.height) : y;
  const emit = style.wrap ? wrapping(target, visit) : visit;
  const opacity = valueAt(style.opacity, index);
  const scaleX = valueAt(style.scaleX, index);
  const scaleY = valueAt(style.scaleY, index);
  const rotation = valueAt(style.rotation, index);

  const betweenTexels = linearFilter && !(Number.isInteger(left) && Number.isInteger(top));
  if (scaleX === 1 && scaleY === 1 && rotation === 0 && !betweenTexels) {
    const box = translate(cut, firstTexel(left) - from.x, firstTexel(top) - from.y);
    emit(box, unmappedInk(texture, style, opacity, target.format));
    return;
  }

  const mapping = mapPatch(left, top, from, cut, { scaleX, scaleY, rotation });
  if (!mapping) return;
  const across = linearFilter ? halvingsFor(scaleX, cut.width) : 0;
  const down = linearFilter ? halvingsFor(scaleY, cut.height) : 0;
  const flags = linearFilter ? LINEAR_FILTER | ((across | (down << 8)) << HALVINGS_SHIFT) : 0;
  const brush = brushOf(style, opacity, target.format, flags, { mapping, extent: cut });
  emit(mapping.box, { source: texture.part(cut, across, down), blend, threshold, brush });
}

/** Brings a coordinate near the surface. `%` is exact, where adding `size` to a fraction is not. */
const reduce = (coordinate: number, size: number): number => coordinate % size;

/** Repeats each patch at every multiple of the surface's size at which it shows, in reading order. */
function wrapping({ width, height }: Size, visit: Visit): Visit {
  const first = (start: number, length: number, size: number): number =>
    modulo(start + length - 1, size) - (start + length - 1);
  return (box, ink) => {
    for (let dy = first(box.y, box.height, height); box.y + dy < height; dy += height) {
      for (let dx = first(box.x, box.width, width); box.x + dx < width; dx += width) {
        visit(translate(box, dx, dy), moved(ink, dx, dy));
      }
    }
  };
}

function moved(ink: Ink, dx: number, dy: number): Ink {
  const { brush } = ink;
  if (!brush?.mapped || (dx === 0 && dy === 0)) return ink;
  const { mapping, extent } = brush.mapped;
  const anchored = { ...mapping, anchorX: mapping.anchorX + dx, anchorY: mapping.anchorY + dy };
  return { ...ink, brush: { ...brush, mapped: { mapping: anchored, extent } } };
}
