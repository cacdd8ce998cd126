// What a patch paints with, in the kernels' terms.

import { BLENDS, type BlendMode } from '../common/blends.ts';
import { type FormatInfo, fullValue } from '../common/formats.ts';
import { pair } from '../common/numbers.ts';
import { type Rect, type Size, whole } from '../common/rect.ts';
import {
  ANTIALIAS,
  AS_COVERAGE,
  BRUSH_COLOUR,
  BRUSH_EXTENT,
  BRUSH_FLAGS,
  BRUSH_MASK_AT,
  BRUSH_OPACITY,
  BRUSH_REACH,
  BRUSH_SOURCE_AT,
  BRUSH_TURN,
  BRUSH_WORDS,
  COVERS,
  DATA,
  LINEAR_FILTER,
  LINEAR_LIGHT,
  MAPPED,
  NO_ALPHA,
  NORMALS,
  ONE,
  SHRINKS,
  SOLID,
  SUPERSAMPLE,
} from '../common/wgsl.generated.ts';
import type { Region } from '../memory/handles.ts';
import { itemAt, valueAt } from './columns.ts';
import { type Mapping, mapPatch, writeAffine } from './mapping.ts';
import type { Style } from './style.ts';
import type { Words } from './words.ts';

/** An antialiased patch with a side of fewer surface texels than this is sampled sixteen times a texel. */
const SUPERSAMPLE_SIDE = 12;

/** The flags that say what texels mean. They change a filter's result, but not that of a copy. */
const FILTER_FLAGS = LINEAR_LIGHT | NO_ALPHA | DATA;

/** The fields are those of styles.wgsl. */
export interface Brush {
  readonly colour: readonly number[];
  readonly opacity: number;
  readonly flags: number;
  readonly mapping?: Mapping | undefined;
  readonly turn?: readonly number[] | undefined;
  readonly reach?: readonly number[] | undefined;
}

/** Without a source it is a fill of the brush's colour. */
export interface Paint {
  readonly source: Region | undefined;
  readonly blend: BlendMode;
  readonly threshold: number;
  readonly brush: Brush | undefined;
  /** The mask's texels under the patch, once that is clipped. */
  readonly mask?: Region;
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
  brush: { colour, opacity: 0, flags: 0 },
});

/** Whether a paint is a colour that replaces all below it. */
export const isPlainFill = ({ source, brush }: Paint): boolean => !source && !brush?.flags;

export const ZEROS: Paint = solid([0, 0, 0, 0]);

/** Where the texels of a source are kept. */
export interface SourceParts {
  /** A part of the source, halved so often across and down, by a filter with these `FILTER_FLAGS`. */
  part(cut: Rect, halvings?: readonly [number, number], flags?: number): Region;
}

/** A share from 0 to 1, as the kernels' `Value` for that format. */
export const toValue = (share: number, format: FormatInfo): number =>
  format.float ? share : Math.round(share * ONE);

/** A brush's `turn` for that format. With 14 binary places, products with bytes are exact in 32-bit floats. */
export const toTurn = (matrix: number[], format: FormatInfo): number[] =>
  format.float ? matrix : matrix.map((it) => Math.round(it * 2 ** 14) / 2 ** 14);

/** The matrix that turns and flips a patch's normals with it, by columns. None if they stay as they are. */
function turnOf(style: Style, format: FormatInfo, index: number): number[] | undefined {
  const [flipX, flipY] = [
    Math.sign(valueAt(style.scaleX, index)),
    Math.sign(valueAt(style.scaleY, index)),
  ];
  const rotation = valueAt(style.rotation, index);
  if (!style.greenDown || (flipX > 0 && flipY > 0 && rotation === 0)) return undefined;
  const [cos, sin] = [Math.cos(rotation), style.greenDown * Math.sin(rotation)];
  return toTurn([cos * flipX, sin * flipX, -sin * flipY, cos * flipY], format);
}

/** The flags of a mapped patch, and the reach of its filter. */
function samplingOf(
  { span, outline }: Mapping,
  linearFilter: boolean,
  format: FormatInfo,
): [number, number[]] {
  const each = outline && Math.min(outline.width, outline.height) < SUPERSAMPLE_SIDE;
  // A surface texel's own box where the source shrinks, and one source texel where it grows.
  const widths = span.map((it) => (it < 1 ? 1 : Math.min(it, 2) / (each ? 4 : 1)));
  const filter = linearFilter ? LINEAR_FILTER | (Math.max(...widths) > 1 ? SHRINKS : 0) : 0;
  const reach = widths.map((it) => (format.float ? it * 2 ** 15 : Math.round(it * 2 ** 15)));
  return [MAPPED | filter | (outline ? ANTIALIAS : 0) | (each ? SUPERSAMPLE : 0), reach];
}

/** The paint of the patch of that index in a call, or of a fill with its tint. It has a brush only if it needs one. */
export function paintOf(
  texels: SourceParts | undefined,
  style: Style,
  format: FormatInfo,
  mapping: Mapping | undefined,
  index: number,
): Paint {
  const { blend, threshold, tints, flags } = style;
  // Coverage is no colour, so it is halved as it is stored.
  const filterFlags =
    flags & AS_COVERAGE ? 0 : flags & (flags & COVERS ? LINEAR_LIGHT : FILTER_FLAGS);
  const source = texels?.part(itemAt(style.crops, index).cut, mapping?.halvings, filterFlags);
  const opacity = valueAt(style.opacity, index);
  // Of the exact blends only `over` mixes colours, so linear light changes no other.
  const exact = blend.exact && !(flags & LINEAR_LIGHT && blend === BLENDS.over);
  if (exact && !mapping && opacity === 1 && !(flags & ~FILTER_FLAGS)) {
    if (!tints) return { source, blend, threshold, brush: undefined };
    if (!source && blend === BLENDS.replace) return solid(tints[0]);
  }

  const [sampling, reach] = mapping ? samplingOf(mapping, style.linearFilter, format) : [0];
  const turn = turnOf(style, format, index);
  const brush = {
    colour: tints ? itemAt(tints, index) : new Array(4).fill(fullValue(format)),
    opacity: toValue(opacity, format),
    flags: flags | sampling | (turn ? NORMALS : 0) | (source ? 0 : SOLID),
    mapping,
    turn,
    reach,
  };
  return { source, blend, threshold, brush };
}

/** The paint that draws `source` at the origin, halved along one axis or both. */
export function halvingPaint(source: Region, to: Size, format: FormatInfo, flags: number): Paint {
  const all = whole(source);
  const mapping = mapPatch(0, 0, all, all, {
    scaleX: to.width / source.width,
    scaleY: to.height / source.height,
    rotation: 0,
    halvings: [0, 0],
    antialias: false,
  });
  const [sampling, reach] = samplingOf(mapping as Mapping, true, format);
  const brush = {
    colour: new Array(4).fill(fullValue(format)),
    opacity: format.float ? 1 : ONE,
    flags: flags | sampling | (format.channels < 4 ? NO_ALPHA : 0),
    mapping,
    turn: undefined,
    reach,
  };
  return { ...copyOf(source), brush };
}

const floatBits = new Uint32Array(1);
const floatValue = new Float32Array(floatBits.buffer);

function writeFloats(words: Uint32Array, at: number, values: readonly number[] = []): void {
  for (let i = 0; i < values.length; i++) {
    floatValue[0] = values[i];
    words[at + i] = floatBits[0];
  }
}

/** Appends a brush as styles.wgsl reads it, and returns its index. `Batch.add` explains `skipX, skipY`. */
export function appendBrush(
  brushes: Words,
  brush: Brush,
  { source, mask }: Paint,
  skipX: number,
  skipY: number,
): number {
  const { mapping } = brush;
  const at = brushes.grow(mapping?.outline ? 2 * BRUSH_WORDS : BRUSH_WORDS);
  const words = brushes.data;
  writeFloats(words, at + BRUSH_COLOUR, brush.colour);
  writeFloats(words, at + BRUSH_TURN, brush.turn);
  writeFloats(words, at + BRUSH_REACH, brush.reach);
  writeFloats(words, at + BRUSH_OPACITY, [brush.opacity]);
  words[at + BRUSH_FLAGS] = brush.flags;
  if (mask) words[at + BRUSH_MASK_AT] = pair(mask.x, mask.y);
  if (source && mapping) {
    const { anchorX, anchorY, outline } = mapping;
    writeAffine(mapping, skipX - anchorX, skipY - anchorY, words, at);
    words[at + BRUSH_SOURCE_AT] = pair(source.x, source.y);
    words[at + BRUSH_EXTENT] = pair(source.width, source.height);
    if (outline) {
      writeAffine(outline, skipX - anchorX, skipY - anchorY, words, at + BRUSH_WORDS);
      words[at + BRUSH_WORDS + BRUSH_SOURCE_AT] = Math.round(outline.width * 1024);
      words[at + BRUSH_WORDS + BRUSH_EXTENT] = Math.round(outline.height * 1024);
    }
  } else if (source) {
    words[at + BRUSH_SOURCE_AT] = pair(source.x + skipX, source.y + skipY);
  }
  return at / BRUSH_WORDS;
}
