// The arguments of strokes and filters. docs/paint.md describes them at length.

import type { Colour, FillOptions, Mask, Optional } from '../api/options.ts';
import type { Rect } from '../common/rect.ts';

/** A `Source`, a `Surface` or a `PagedSurface`. */
export type PaintImage = Mask;

export type StrokeMode =
  | 'paint'
  | 'erase'
  | 'clone'
  | 'smudge'
  | 'blur'
  | 'original'
  | 'raise'
  | 'lower'
  | 'smooth'
  | 'flatten';

/** What a stroke does to one surface. Each surface of a stroke may have its own. */
export type PaintOptions = Pick<FillOptions, 'threshold' | 'opacity' | 'channels' | 'space'> &
  Optional<{
    /** `paint` by default. */
    mode: StrokeMode;
    /** For `paint`: black by default. */
    color: Colour;
    /** For `paint` and `clone`: `over` by default. */
    blend: FillOptions['blend'];
    /** For `raise` and `lower`, how far. For `flatten`, the level: by default that under the first dab. */
    height: number;
    /** For `clone`: what to copy. By default the surface, as it was at the stroke's start. */
    source: PaintImage;
    /** For `clone`: from a painted texel to the one that it copies. On a mesh, from the first dab to the place that it copies. */
    offset: { readonly x: number; readonly y: number } | Vector;
    /** For `blur` and `smooth`: the Gaussian's sigma. By default an eighth of `size`. */
    radius: number;
  }>;

export type Symmetry = Optional<{
  /** `x` mirrors left and right, `y` top and bottom, and `xy` both. */
  mirror: 'x' | 'y' | 'xy';
  /** How many times the stroke is repeated round the centre. */
  count: number;
  /** The centre. By default that of the surface. */
  x: number;
  y: number;
}>;

/** How far each dab may stray, by chance. */
export type Jitter = Optional<{
  /** In sizes of the dab. */
  position: number;
  /** The share by which each may be less, from 0 to 1. */
  size: number;
  flow: number;
  /** Radians, either way. */
  rotation: number;
}>;

/** Where dabs go along the pointer's path. */
export type PathOptions = Optional<{
  /** The dab's diameter, or the longer side of its image, in texels. 32 by default. */
  size: number;
  /** How much one dab covers, from 0 to 1. */
  flow: number;
  /** The distance between dabs, in sizes. 0.1 by default. */
  spacing: number;
  /** Whether pressure scales the size (by default) and the flow. */
  pressureSize: boolean;
  pressureFlow: boolean;
  /** Radians, clockwise. */
  rotation: number;
  /** Whether the direction of the path adds to `rotation`. */
  followPath: boolean;
  jitter: Jitter;
  /** Equal seeds give equal jitter. */
  seed: number;
  /** With false, straight lines join the points, and there is no lag. */
  curve: boolean;
  /** The brush trails the pointer on a string of so many texels, which smooths a shaky hand. */
  stabilizer: number;
}>;

/** The shape of a dab, and where it may land. */
export type TipOptions = Optional<{
  /** The share of a round tip's radius that is solid. 1 by default. */
  hardness: number;
  /** A source whose alpha, or whose one channel, is the dab. By default the dab is round. */
  tip: PaintImage;
  /** One channel, which multiplies `opacity`. It lies on the first surface, and is stretched over the others. */
  mask: Mask;
  /** Whether the stroke continues across the surface's edges. */
  wrap: boolean;
  symmetry: Symmetry;
}>;

/** For a stroke on a mesh: how one surface lies on it. */
export type MapOptions = Optional<{
  /** From `mesh.layout()`. */
  layout: { readonly first: number; readonly count: number };
  /** How many texels beyond an island continue it. 4 by default. */
  padding: number;
}>;

export type StrokeOptions = PaintOptions &
  PathOptions &
  TipOptions &
  MapOptions &
  Optional<{
    /** A `UvMesh`. The stroke's points are then places on it, and `size` and `stabilizer` are in its units. */
    mesh: { readonly triangleCount: number };
  }>;

/** `[x, y, z]`, or an engine's vector. */
export type Vector =
  ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number };

/** A place on a mesh, such as a ray's hit. It may have other keys too. */
export interface MeshPoint {
  readonly position: Vector;
  /** With it, dabs land only on triangles that face this way. */
  readonly normal?: Vector | undefined;
  readonly pressure?: number | undefined;
}

/** In texels of the first surface, whose centres lie at halves. It may have other keys too. */
export interface StrokePoint {
  readonly x: number;
  readonly y: number;
  /** From 0 to 1, and 1 by default. */
  readonly pressure?: number | undefined;
}

export type FilterOptions = Pick<FillOptions, 'opacity' | 'channels' | 'mask'> &
  Optional<{
    /** The texels to change. Those beside it are still read. */
    rect: Rect;
  }>;

type Wrapping = Optional<{
  /** Whether the surface repeats past its edges. By default its edge texels go on. */
  wrap: boolean;
}>;

export type BlurOptions = FilterOptions &
  Wrapping &
  Pick<FillOptions, 'space'> &
  Optional<{
    /** The Gaussian's sigma, in texels. 1 by default. */
    radius: number;
  }>;

export type SharpenOptions = BlurOptions &
  Optional<{
    /** How much of a texel's difference from its blur is added to it. 1 by default. */
    amount: number;
  }>;

/** Black and white are bytes on an 8-bit surface, and floats on a float surface. */
export type LevelsOptions = FilterOptions &
  Optional<{
    black: number;
    white: number;
    /** Above 1 it lightens the middle tones. */
    gamma: number;
    outputBlack: number;
    outputWhite: number;
  }>;

export type HueSaturationOptions = FilterOptions &
  Optional<{
    /** Degrees, from red towards green. */
    hue: number;
    /** From −1, which is grey, to 1. */
    saturation: number;
    /** From −1, which is black, to 1. */
    lightness: number;
  }>;

export type NormalsOptions = FilterOptions &
  Wrapping &
  Optional<{
    /** Its red is the height. It has the surface's size, and by default is the surface. */
    heights: PaintImage;
    /** How many texels high a full value is. 16 by default. */
    strength: number;
    /** Whether green is up (`gl`, the default) or down (`dx`). */
    normalFormat: 'gl' | 'dx';
  }>;
