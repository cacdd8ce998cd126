// The arguments of the public calls. docs/api.md describes them at length.

import type { Blend } from '../common/blends.ts';
import type { Format } from '../common/formats.ts';
import type { Rect, Size } from '../common/rect.ts';
import type { TexelData, Texels } from '../common/texels.ts';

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

export type MipOptions = Optional<{
  /** How many levels to keep, the first included. By default all, down to one texel. */
  levels: number;
  /** `box` averages each channel, `alpha` weights colour by alpha, and `normal` renormalises. */
  filter: 'box' | 'alpha' | 'normal';
}>;

/** The second argument of `createSurface`. It wins over the first. */
export type SurfaceSettings = NamingOptions &
  Optional<{
    /** By default the image's, or else `rgba8unorm`. */
    format: Format;
    /** Whether to keep mips, current after every submit. `true` is a full chain with the box filter. */
    mips: boolean | MipOptions;
    /** With `data`, the fourth channel is a value like the others, as in splat weights and packed maps. */
    alpha: 'straight' | 'data';
  }>;

export type WrapOptions = Pick<SurfaceSettings, 'alpha' | keyof NamingOptions> &
  Optional<{
    /** The layer of an array texture, or the face of a cube, to edit. */
    layer: number;
  }>;

export interface SurfaceOptions extends SurfaceSettings {
  readonly width: number;
  readonly height: number;
  /** Zeros by default. */
  readonly data?: TexelData | undefined;
}

/** Accepts any object, and lets the compiler infer the format that it names. */
export type WithFormat<Name> = { readonly format: Name } | object;

type TexelsOf<Name> = Name extends `${string}float`
  ? Float32Array<ArrayBuffer>
  : Uint8Array<ArrayBuffer>;

/** What a new surface reads back as, from the formats that its image and its options name. */
export type TexelsFor<Own, Asked> = Asked extends string ? TexelsOf<Asked> : TexelsOf<Own>;

export type SourceImage = TexelImage | GPUCopyExternalImageSource | GPUTexture;

/** A `Source`, a `Surface` or a `PagedSurface`. */
export interface Mask extends Size {
  readonly format: Format;
}

type BlendOptions = Optional<{
  /** `replace` by default. It may be a name from `defineBlend`. */
  blend: Blend | (string & {});
  /** The alpha, 0 to 255, that `threshold` (default 255) and `cutout` (default 128) test for. */
  threshold: number;
  /** The channels to write, such as `'rg'`. */
  channels: string;
  /** `linear` decodes sRGB before filtering and blending, and encodes the result. */
  space: 'stored' | 'linear';
  /** A source or a surface of one channel, at the surface's origin. It multiplies `opacity`, and is 0 beyond its edges. */
  mask: Mask;
  /** No texel outside it changes. */
  clip: Rect;
}>;

export type FillOptions = BlendOptions & Optional<{ opacity: number }>;

type StyleOptions = BlendOptions &
  Optional<{
    /** `nearest` by default, or `linear` with `antialias`. */
    filter: 'nearest' | 'linear';
    /** Whether edge texels are weighted by the share of them that the patch covers. */
    antialias: boolean;
    /** The point of the patch that its position places: its top left `corner` by default. */
    origin: 'corner' | 'center';
    /** Says that the source holds normals, with green up (`gl`) or down (`dx`). They turn with the patch. */
    normalFormat: 'gl' | 'dx';
    /** What a source of one channel holds: a `gray`, or the `coverage` of the tint. */
    as: 'gray' | 'coverage';
    /** Whether the patch continues across the surface's edges. */
    wrap: boolean;
  }>;

export type ApplyOptions = StyleOptions &
  Optional<{
    /** Where the top left corner of `from` goes, before rotation. 0 by default. */
    x: number;
    y: number;
    /** The rectangle of the source to apply. It may overhang the source. */
    from: Rect;
    /** Multiplies the source's channels. */
    tint: Colour;
    /** From 0 to 1. */
    opacity: number;
    /** A negative scale flips the patch in place. */
    scale: number | readonly [number, number];
    /** Radians, clockwise about the patch's centre. */
    rotation: number;
  }>;

/** Stands for kernels of another entry. Only `prepare` calls it. */
export type Kernels = (use: never, tuning: never) => unknown[];

/** Work that `patcher.prepare` is to compile for: a surface's format, with the options of a patch. */
export type Use = ApplyOptions &
  Optional<{
    /** `rgba8unorm` by default. */
    format: Format;
    /** Whether `paintStrips` will be called too. */
    strips: boolean;
    alpha: 'straight' | 'data';
    /** What another entry exports for its kernels, such as `strokeKernels` of texpatch/paint. */
    kernels: Kernels;
  }>;

/** A list gives each patch its own value. */
export type ApplyManyOptions = StyleOptions &
  Optional<{
    /** For each patch: a rectangle, or four numbers of a flat list, as x, y, width and height. */
    from: Rect | readonly Rect[] | ArrayLike<number>;
    /** For each patch: a colour, or four numbers of a flat list. */
    tint: Colour | readonly Colour[];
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

/** `Into` is the type of the array that is filled. */
export type SurfaceReadOptions<Into = Texels> = ReadOptions &
  Optional<{
    /** An array of just the right length, to fill and return in place of a new one. */
    into: Into;
    /** With false the read is only recorded, and resolves after the caller's next submit. */
    submit: boolean;
  }>;

/** The arrays that a surface can be read into, if it reads back as `Data`. */
export type ReadTarget<Data> = Data extends Float32Array
  ? Float32Array
  : Uint8Array | Uint8ClampedArray;

export type ReadResult<Data, Into> = [Into] extends [never] ? Data : Into;

export type SubmitOptions = Optional<{
  /** The beginning is written before the first of the work, and the end after the last. */
  timestampWrites: GPUComputePassTimestampWrites;
}>;
