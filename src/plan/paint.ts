// What a patch paints with, in the kernels' terms.

import { BLENDS, type BlendMode } from '../common/blends.ts';
import { type FormatInfo, fullValue } from '../common/formats.ts';
import { pair } from '../common/numbers.ts';
import { type Rect, type Size, whole } from '../common/rect.ts';
import {
  BrushLayout,
  HALVINGS_SHIFT,
  LINEAR_FILTER,
  LINEAR_LIGHT,
  MAPPED,
  NO_ALPHA,
  ONE,
} from '../common/wgsl.generated.ts';
import type { Region } from '../memory/handles.ts';
import { valueAt } from './columns.ts';
import { halvingsFor, type Mapping, mapPatch, writeMapping } from './mapping.ts';
import { ALL_CHANNELS, copyStyle, type Style } from './style.ts';
import type { Words } from './words.ts';

export interface Brush {
  /** The fill colour or the tint, in the kernels' texel units. */
  readonly colour: readonly number[];
  /** In the kernels' wide units. */
  readonly opacity: number;
  readonly flags: number;
  readonly mapping: Mapping | undefined;
  /** With a mapping: the size, before any halving, of the texels that it shows. */
  readonly extent: Size | undefined;
}

/** Without a source it is a fill of the brush's colour. */
export interface Paint {
  readonly source: Region | undefined;
  readonly blend: BlendMode;
  readonly threshold: number;
  readonly brush: Brush | undefined;
}

/** A paint, and the texels that it covers before clipping. */
export interface Patch {
  readonly box: Rect;
  readonly paint: Paint;
}

export const copyOf = (source: Region): Paint => ({
  source,
  blend: BLENDS.replace,
  threshold: 0,
  brush: undefined,
});

/** The paint of a fill. The colour is in the kernels' texel units. */
export const solid = (colour: readonly number[]): Paint => ({
  source: undefined,
  blend: BLENDS.replace,
  threshold: 0,
  brush: { colour, opacity: 0, flags: 0, mapping: undefined, extent: undefined },
});

export const ZEROS: Paint = solid([0, 0, 0, 0]);

/** Where the texels of a source are kept. */
export interface SourceParts {
  /** A part of the source, halved so often across and down. */
  part(cut: Rect, halvingsX: number, halvingsY: number): Region;
}

/** The paint of the patch of that index in a call. It has a brush only if it needs one. */
export function paintOf(
  source: SourceParts,
  style: Style,
  format: FormatInfo,
  mapping: Mapping | undefined,
  index: number,
): Paint {
  const { cut, blend, threshold, tint, channels, linearLight } = style;
  const opacity = valueAt(style.opacity, index);
  // Of the exact blends only `over` mixes colours, so linear light changes no other.
  const exact = blend.exact && !(linearLight && blend === BLENDS.over);
  if (exact && !mapping && opacity === 1 && !tint && channels === ALL_CHANNELS) {
    return { source: source.part(cut, 0, 0), blend, threshold, brush: undefined };
  }

  const filtered = mapping && style.linearFilter;
  const across = filtered ? halvingsFor(valueAt(style.scaleX, index), cut.width) : 0;
  const down = filtered ? halvingsFor(valueAt(style.scaleY, index), cut.height) : 0;
  const brush = {
    colour: tint ?? new Array(4).fill(fullValue(format)),
    opacity: format.float ? opacity : Math.round(opacity * ONE),
    flags:
      (ALL_CHANNELS ^ channels) |
      (mapping ? MAPPED : 0) |
      (filtered ? LINEAR_FILTER : 0) |
      (linearLight ? LINEAR_LIGHT : 0) |
      (format.channels < 4 ? NO_ALPHA : 0) |
      ((across | (down << 8)) << HALVINGS_SHIFT),
    mapping,
    extent: cut,
  };
  return { source: source.part(cut, across, down), blend, threshold, brush };
}

/** The paint that draws `source` at the origin, halved along one axis or both. */
export function halvingPaint(source: Region, to: Size, format: FormatInfo): Paint {
  const scaleX = to.width < source.width ? 0.5 : 1;
  const scaleY = to.height < source.height ? 0.5 : 1;
  // An odd size is rounded up, and the filter repeats the last texel.
  const extent = whole({ width: to.width / scaleX, height: to.height / scaleY });
  const mapping = mapPatch(0, 0, extent, extent, { scaleX, scaleY, rotation: 0 });
  return paintOf(
    { part: () => source },
    { ...copyStyle(extent), linearFilter: true },
    format,
    mapping,
    0,
  );
}

const floatBits = new Uint32Array(1);
const floatValue = new Float32Array(floatBits.buffer);
function bitsOf(value: number): number {
  floatValue[0] = value;
  return floatBits[0];
}

/** Appends a brush as styles.wgsl reads it, and returns its index. `Batch.add` explains `skipX, skipY`. */
export function appendBrush(
  brushes: Words,
  brush: Brush,
  source: Region | undefined,
  skipX: number,
  skipY: number,
): number {
  const { at: field, words: stride } = BrushLayout;
  const { colour, opacity, flags, mapping, extent } = brush;
  const at = brushes.grow(stride);
  const words = brushes.data;
  for (let i = 0; i < 4; i++) words[at + field.colour + i] = bitsOf(colour[i]);
  words[at + field.opacity] = bitsOf(opacity);
  words[at + field.flags] = flags;
  if (source && mapping && extent) {
    writeMapping(mapping, skipX, skipY, words, field, at);
    words[at + field.source_at] = pair(source.x, source.y);
    words[at + field.extent] = pair(extent.width, extent.height);
    words[at + field.last] = pair(source.width - 1, source.height - 1);
  } else if (source) {
    words[at + field.source_at] = pair(source.x + skipX, source.y + skipY);
  }
  return at / stride;
}
