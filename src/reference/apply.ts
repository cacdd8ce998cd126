// The twin of apply.wgsl, blend.wgsl and paint_brush.wgsl: patches, one at a time.

import type { ApplyManyOptions, ApplyOptions } from '../api/options.ts';
import type { Format } from '../common/formats.ts';
import { clip, contains, crop, getTexel, type Image, setTexel, type Texel } from './image.ts';
import { masked, mixerOf } from './mixing.ts';
import { place } from './placement.ts';
import { arithmeticOf } from './values.ts';

/** Turns the vector in a normal's red and green by a matrix, which is given by columns. */
export function turnNormal(format: Format, matrix: readonly number[], [r, g, b, a]: Texel): Texel {
  const { full } = arithmeticOf(format);
  const terms = matrix.map((it) => (full === 1 ? it : Math.round(it * 2 ** 14) / 2 ** 14));
  const store = (value: number): number =>
    full === 1 ? (value + 1) / 2 : Math.min(Math.max(Math.round((value + full) / 2), 0), full);
  const [x, y] = [2 * r - full, 2 * g - full];
  return [store(terms[0] * x + terms[2] * y), store(terms[1] * x + terms[3] * y), b, a];
}

/** Gives the function that turns and flips a normal with its patch. */
function normalTurner(
  format: Format,
  { normalFormat, scale = 1, rotation = 0 }: ApplyOptions,
): (s: Texel) => Texel {
  const [flipX, flipY] = (typeof scale === 'number' ? [scale, scale] : scale).map(Math.sign);
  if (!normalFormat || (flipX > 0 && flipY > 0 && rotation === 0)) return (s) => s;
  const [cos, sin] = [Math.cos(rotation), (normalFormat === 'gl' ? -1 : 1) * Math.sin(rotation)];
  return (s) => turnNormal(format, [cos * flipX, sin * flipX, -sin * flipY, cos * flipY], s);
}

/** The multiples of `size` that bring a span onto the surface. */
export function wrapOffsets(start: number, length: number, size: number): number[] {
  const all: number[] = [];
  for (
    let shift = Math.floor(-(start + length) / size) * size;
    start + shift < size;
    shift += size
  ) {
    all.push(shift);
  }
  return all;
}

export function apply(surface: Image, source: Image, options: ApplyOptions = {}): void {
  const { width, height, format } = surface;
  const { x = 0, y = 0, wrap, channels } = options;
  const near = wrap ? { ...options, x: x % width, y: y % height } : options;
  const { opaque, mix } = mixerOf(surface, source.format, options);
  const { box, texelAt } = place(source, near, format, opaque);
  const turn = normalTurner(format, options);
  const opacity = arithmeticOf(format).fraction(options.opacity ?? 1);
  const mask = options.mask === surface ? crop(surface) : (options.mask as Image | undefined);
  const within = clip(surface, options.clip);

  for (const dy of wrap ? wrapOffsets(box.y, box.height, height) : [0]) {
    for (const dx of wrap ? wrapOffsets(box.x, box.width, width) : [0]) {
      const area = clip(surface, { ...box, x: box.x + dx, y: box.y + dy });
      for (let row = area.y; row < area.y + area.height; row++) {
        for (let column = area.x; column < area.x + area.width; column++) {
          const s = contains(within, column, row) && texelAt(column - dx, row - dy);
          const weight = mask ? masked(format, opacity, mask, column, row) : opacity;
          if (!s || (mask && weight <= 0)) continue;
          const result = mix(turn(s[0]), getTexel(surface, column, row), weight, s[1]);
          setTexel(surface, column, row, result, channels);
        }
      }
    }
  }
}

/** One patch's scale, of any form that `applyMany` takes. */
function scaleAt(
  scale: ApplyManyOptions['scale'],
  i: number,
  count: number,
): ApplyOptions['scale'] {
  if (typeof scale !== 'object') return scale;
  if (scale.length === count) return scale[i];
  const first = scale.length === 2 ? 0 : 2 * i;
  return [scale[first] as number, scale[first + 1] as number];
}

/** One patch's `from` or `tint`, if the call has an item or four numbers for each. */
function itemAt<Item>(
  value: unknown,
  i: number,
  count: number,
  unpack: (four: number[]) => Item,
): Item {
  const list = value as ArrayLike<number> | undefined;
  if (typeof list?.[0] === 'object') return list[i] as Item;
  return list?.length === 4 * count
    ? unpack([0, 1, 2, 3].map((it) => list[4 * i + it]))
    : (value as Item);
}

export function applyMany(
  surface: Image,
  source: Image,
  xy: ArrayLike<number>,
  options: ApplyManyOptions = {},
): void {
  const before = source === surface ? crop(source) : source;
  const { opacity, scale, rotation } = options;
  const mask = options.mask === surface ? crop(surface) : options.mask;
  for (let i = 0; i < xy.length / 2; i++) {
    apply(surface, before, {
      ...options,
      mask,
      x: xy[2 * i],
      y: xy[2 * i + 1],
      from: itemAt(options.from, i, xy.length / 2, ([x, y, width, height]) => ({
        x,
        y,
        width,
        height,
      })),
      tint: itemAt(options.tint, i, xy.length / 2, (colour) => colour),
      opacity: typeof opacity === 'object' ? opacity[i] : opacity,
      rotation: typeof rotation === 'object' ? rotation[i] : rotation,
      scale: scaleAt(scale, i, xy.length / 2),
    });
  }
}

/** What the texture shows while a preview lies on the surface, which stays as it is. */
export function preview(surface: Image, source: Image, options?: ApplyOptions): Image {
  const shown = crop(surface);
  apply(shown, source, options);
  return shown;
}
