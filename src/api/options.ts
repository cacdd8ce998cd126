// The arguments of the public calls. docs/api.md describes them at length.

import type { Blend } from '../common/blends.ts';
import type { Format } from '../common/formats.ts';
import type { Rect } from '../common/rect.ts';
import type { TexelData } from '../common/texels.ts';

/** Every field may be left out or be `undefined`. */
export type Optional<Fields> = { readonly [Key in keyof Fields]?: Fields[Key] | undefined };

/** Red, green, blue and alpha: bytes on an 8-bit surface, floats on a float surface. */
export type Colour = ArrayLike<number>;

export type NamingOptions = Optional<{
  /** How many channels mean something, 1 to 4. By default all that the format has. */
  components: number;
  /** For error messages and GPU debuggers. */
  label: string;
}>;

/** Texels on the host, in tightly packed rows from the top. */
export interface TexelImage extends NamingOptions {
  readonly width: number;
  readonly height: number;
  readonly data: TexelData;
  /** `rgba8unorm` by default. */
  readonly format?: Format | undefined;
}

export interface SurfaceOptions extends Omit<TexelImage, 'data'> {
  /** Zeros by default. */
  readonly data?: TexelData | undefined;
  /** Whether to keep a full mip chain, current after every submit. */
  readonly mips?: boolean | undefined;
}

export type SourceImage = TexelImage | GPUCopyExternalImageSource | GPUTexture;

type StyleOptions = Optional<{
  /** The rectangle of the source to apply. It may overhang the source. */
  from: Rect;
  /** `replace` by default. */
  blend: Blend;
  /** The alpha, 0 to 255, that `threshold` (default 255) and `cutout` (default 128) test for. */
  threshold: number;
  /** Multiplies the source's channels. */
  tint: Colour;
  /** The channels to write, such as `'rg'`. */
  channels: string;
  filter: 'nearest' | 'linear';
  /** Whether the patch continues across the surface's edges. */
  wrap: boolean;
  /** `linear` decodes sRGB before blending, and encodes the result. */
  space: 'stored' | 'linear';
}>;

export type ApplyOptions = StyleOptions &
  Optional<{
    /** Where the top left corner of `from` goes, before rotation. 0 by default. */
    x: number;
    y: number;
    /** From 0 to 1. */
    opacity: number;
    /** A negative scale flips the patch in place. */
    scale: number | readonly [number, number];
    /** Radians, clockwise about the patch's centre. */
    rotation: number;
  }>;

/** Work that `patcher.prepare` is to compile for: a surface's format, with the options of a patch. */
export type Use = ApplyOptions &
  Optional<{
    /** `rgba8unorm` by default. */
    format: Format;
    /** Whether `paintStrips` will be called too. */
    strips: boolean;
  }>;

/** A list gives each patch its own value. */
export type ApplyManyOptions = StyleOptions &
  Optional<{
    opacity: number | ArrayLike<number>;
    scale: number | ArrayLike<number> | readonly (readonly [number, number])[];
    rotation: number | ArrayLike<number>;
  }>;

type StripBlend = Optional<{
  /** `cutout` leaves out the texels whose alpha is below `threshold`, 128 by default. */
  blend: 'replace' | 'cutout';
  threshold: number;
}>;

/** One texel column of a source, stretched to `height` rows and centred in column `x`. */
export interface StripOf<Source> extends StripBlend {
  readonly x: number;
  readonly height: number;
  readonly source: Source;
  /** The source column, as a fraction of its width. It repeats. */
  readonly u: number;
  /** Multiplies the colour, from 0 to 1. */
  readonly shade?: number | undefined;
  /** Moves the strip down by so many rows. */
  readonly offset?: number | undefined;
}

/** Many strips: each field is a list with a value per strip, or one number for all. */
export interface StripFrameOf<Source> extends StripBlend {
  readonly sources: readonly Source[];
  readonly height: ArrayLike<number>;
  readonly u: number | ArrayLike<number>;
  /** By default strip i is in column i. */
  readonly x?: number | ArrayLike<number> | undefined;
  /** An index into `sources`, 0 by default. */
  readonly source?: number | ArrayLike<number> | undefined;
  readonly shade?: number | ArrayLike<number> | undefined;
  readonly offset?: number | ArrayLike<number> | undefined;
}

export type ReadOptions = Optional<{
  /** In the level's own texels, and within it. */
  rect: Rect;
  level: number;
  signal: AbortSignal;
  /** Called with the fraction that is done, last with 1. */
  onProgress: (done: number) => void;
}>;

export type SubmitOptions = Optional<{
  /** The beginning is written before the first of the work, and the end after the last. */
  timestampWrites: GPUComputePassTimestampWrites;
}>;
