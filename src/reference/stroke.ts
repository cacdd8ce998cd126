// The twin of stroke.wgsl, and of the modes in src/paint/modes.ts.

import type { ApplyOptions } from '../api/options.ts';
import type { Size } from '../common/rect.ts';
import type {
  MapOptions,
  MeshPoint,
  PaintOptions,
  StrokeOptions,
  StrokePoint,
  Vector,
} from '../paint/options.ts';
import { wrapOffsets } from './apply.ts';
import { type Dab, dabsOf } from './dabs.ts';
import { blurred } from './filters.ts';
import { originals } from './history.ts';
import {
  clip,
  crop,
  fullOf,
  getTexel,
  hasAlpha,
  type Image,
  isFloat,
  modulo,
  setTexel,
  type Texel,
} from './image.ts';
import { listOf } from './mesh-box.ts';
import { clonedOn } from './mesh-clone.ts';
import { footprintsOn, type MeshFootprint, models, texelSize } from './mesh-dabs.ts';
import type { Model } from './mesh-texels.ts';
import { inUnitsOf, masked, mixerOf } from './mixing.ts';
import { fade, lerp, times } from './modes.ts';
import { type Footprint, footprintsOf } from './tips.ts';
import { arithmeticOf } from './values.ts';

type Target = PaintOptions & MapOptions & { readonly surface: Image };

/** How a paint blends, and its texel at each place where it has one. */
type Paint = [mixing: ApplyOptions, texelAt: (x: number, y: number) => Texel | undefined];

const FADE = { blend: 'cutout', threshold: 0 } as const;

/** The texels of an image from an offset away. */
const shifted =
  (image: Image, [dx, dy]: readonly number[], wrap = false): Paint[1] =>
  (x, y) => {
    const [column, row] = [modulo(x + dx, image.width), modulo(y + dy, image.height)];
    return wrap || (column === x + dx && row === y + dy) ? getTexel(image, column, row) : undefined;
  };

function paintOf(
  surface: Image,
  stretch: number[],
  first: Dab,
  options: StrokeOptions,
  onMesh: [Model, MeshFootprint[]] | undefined,
): Paint {
  const { mode = 'paint', blend = 'over', threshold, wrap, size = 32 } = options;
  const start = crop(surface);
  const [float, full] = [isFloat(surface.format), fullOf(surface.format)];
  const grey = (value: number): Texel => [value, value, value, hasAlpha(surface) ? full : value];
  const solid = (mixing: ApplyOptions, tint: ArrayLike<number>): Paint => [
    { ...mixing, tint },
    () => [full, full, full, full],
  ];
  const { height = float ? 1 / 16 : 16 } = options;
  switch (mode) {
    case 'paint':
      return solid({ blend, threshold }, options.color ?? grey(0));
    case 'erase':
      return solid({ blend: 'erase' }, grey(full));
    case 'clone': {
      const from =
        !options.source || options.source === surface
          ? start
          : inUnitsOf(surface.format, options.source as Image);
      if (onMesh && options.offset)
        return [
          { blend, threshold },
          clonedOn(...onMesh, listOf(options.offset as Vector), from, surface.width),
        ];
      const { x = 0, y = 0 } = (options.offset ?? {}) as { x?: number; y?: number };
      return [
        { blend, threshold },
        shifted(from, [Math.round(x * stretch[0]), Math.round(y * stretch[1])], wrap),
      ];
    }
    case 'blur':
    case 'smooth': {
      const radius = Math.min(
        (options.radius ?? Math.min(size / 8, 256)) * Math.min(...stretch),
        256,
      );
      return [FADE, shifted(blurred(start, { radius, wrap, space: options.space }), [0, 0])];
    }
    case 'original':
      return [FADE, shifted(originals.get(surface) as Image, [0, 0])];
    case 'raise':
      return solid({ blend: 'linear-dodge' }, grey(height));
    case 'lower':
      return float
        ? solid({ blend: 'linear-dodge' }, grey(-height))
        : solid({ blend: 'subtract' }, grey(height));
    default: {
      if (options.height !== undefined) return solid(FADE, grey(height));
      const [x, y] = [surface.width, surface.height].map((side, i) => {
        const at = Math.floor([first.x, first.y][i] * stretch[i]);
        return wrap ? modulo(at, side) : Math.min(Math.max(at, 0), side - 1);
      });
      return [FADE, () => getTexel(start, x, y)];
    }
  }
}

/** Fades a texel of bytes to the paint, and rounds by a hash of its place and the dab's. */
function dithered(
  surface: Image,
  [centreX, centreY]: readonly number[],
  x: number,
  y: number,
  paint: Texel,
  weight: number,
): Texel {
  const math = arithmeticOf(surface.format);
  const [d, s] = [getTexel(surface, x, y), paint].map((it) => math.widen(it, false));
  const seed = (((centreX & 0xffff) | (centreY << 16)) << 1) | 1;
  const bits = (Math.imul(x | (y << 16), 0x9e3779b9) + seed) | 0;
  const noise = (Math.imul(bits ^ (bits >>> 16), 0x21f0aaad) >>> 16) % 257;
  const mixed = hasAlpha(surface)
    ? fade(math, d, s, weight)
    : d.map((it, i) => lerp(math, it, s[i], weight));
  return mixed.map((it) => Math.floor((it + noise) / 257));
}

/** Builds up the coverage of some dabs, and shows the paint through it. */
function lay(
  surface: Image,
  base: Size,
  dabs: readonly (readonly [Footprint, number])[],
  [mixing, texelAt]: Paint,
  options: StrokeOptions,
): void {
  const { width, height, format } = surface;
  const math = arithmeticOf(format);
  const coverage = new Map<number, number>();
  for (const [{ box, at }, flow] of dabs) {
    for (const dy of options.wrap ? wrapOffsets(box.y, box.height, height) : [0]) {
      for (const dx of options.wrap ? wrapOffsets(box.x, box.width, width) : [0]) {
        const area = clip(surface, { ...box, x: box.x + dx, y: box.y + dy });
        for (let y = area.y; y < area.y + area.height; y++) {
          for (let x = area.x; x < area.x + area.width; x++) {
            const [strength, inside] = at(x - dx, y - dy) ?? [0, 0];
            const covered = coverage.get(y * width + x) ?? 0;
            const gain =
              (Math.max(inside - covered, 0) * times(math, strength, math.fraction(flow))) /
              math.one;
            if (gain > 0)
              coverage.set(y * width + x, covered + (math.one === 1 ? gain : Math.ceil(gain)));
          }
        }
      }
    }
  }

  const { mix } = mixerOf(surface, format, { ...mixing, space: options.space });
  const mask = options.mask as Image | undefined;
  for (const [index, covered] of coverage) {
    const [x, y] = [index % width, Math.floor(index / width)];
    const [maskX, maskY] = [
      ((x + 0.5) * base.width) / width,
      ((y + 0.5) * base.height) / height,
    ].map(Math.floor);
    const opacity = times(math, math.fraction(options.opacity ?? 1), covered);
    const weight = mask ? masked(format, opacity, mask, maskX, maskY) : opacity;
    const paint = texelAt(x, y);
    if (!paint || weight <= 0) continue;
    const below = getTexel(surface, x, y);
    const smudges = options.mode === 'smudge' && !isFloat(format);
    const result = smudges
      ? dithered(surface, dabs[0][0].centre, x, y, paint, weight)
      : mix(paint, below, weight);
    setTexel(surface, x, y, result, options.channels);
  }
}

/** It paints nothing until `end`. `original` needs a `History` of the image. */
export class Stroke {
  readonly #targets: readonly Target[];
  readonly #options: StrokeOptions;
  #runs: (StrokePoint | MeshPoint)[][] = [[]];

  constructor(surfaces: Image | Target | readonly (Image | Target)[], options: StrokeOptions = {}) {
    this.#targets = [surfaces].flat().map((it) => ('surface' in it ? it : { surface: it }));
    this.#options = options;
  }

  to(point: StrokePoint | MeshPoint): void {
    const { x, y, position, normal, pressure } = point as StrokePoint & MeshPoint;
    const place = this.#options.mesh
      ? { position: listOf(position), normal: normal && listOf(normal) }
      : { x, y };
    this.#runs[this.#runs.length - 1].push({ ...place, pressure });
  }

  lift(): void {
    this.#runs.push([]);
  }

  end(): void {
    const [{ surface: base, layout = this.#options.layout }] = this.#targets;
    const modelOf = this.#options.mesh && models.get(this.#options.mesh);
    const dabs = dabsOf(this.#runs, this.#options, modelOf && texelSize(modelOf(layout), base));
    for (const { surface, ...own } of dabs.length > 0 ? this.#targets : []) {
      const options = {
        ...this.#options,
        ...Object.fromEntries(Object.entries(own).filter(([, it]) => it !== undefined)),
      };
      const model = modelOf?.(options.layout);
      const placed = dabs
        .filter(({ size, flow }) => size > 0 && flow > 0)
        .flatMap((dab) =>
          model
            ? footprintsOn(model, surface, dab, options).map((it) => [it, dab.onPath.flow] as const)
            : footprintsOf(surface, base, dab, options).map((it) => [it, dab.flow] as const),
        );
      if (options.mode !== 'smudge') {
        const stretch = model ? [1, 1] : [surface.width / base.width, surface.height / base.height];
        const size = model ? (options.size as number) / texelSize(model, surface) : options.size;
        lay(
          surface,
          base,
          placed,
          paintOf(
            surface,
            stretch,
            dabs[0],
            { ...options, size },
            model && [model, placed.map(([it]) => it as MeshFootprint)],
          ),
          options,
        );
        continue;
      }
      // Each dab of a smudge fades in what lies under the dab before.
      for (const dab of placed.filter(([{ back }]) => back.some(Boolean)))
        lay(
          surface,
          base,
          [dab],
          [FADE, shifted(crop(surface), dab[0].back, options.wrap)],
          options,
        );
    }
    this.cancel();
  }

  cancel(): void {
    this.#runs = [[]];
  }
}
