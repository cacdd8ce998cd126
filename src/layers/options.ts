// The public types of texpatch/layers that are plain data.

import type { Colour, MipOptions, Optional } from '../api/options.ts';
import type { Surface } from '../api/patcher.ts';
import type { Blend } from '../common/blends.ts';
import type { Format } from '../common/formats.ts';
import type { PagedSurface } from '../paged/surface.ts';

/** A `PagedSurface` if it is larger than the device's textures. */
export type Output = Surface | (PagedSurface & { readonly texture?: undefined });

export type MapOptions = Optional<{
  width: number;
  height: number;
  format: Format;
  mips: boolean | MipOptions;
  /** A surface to show the layers in, which brings its own size, format and mips. Its texels become the first layer. */
  output: Output;
}>;

export type LayerStackOptions = MapOptions &
  Optional<{
    /** A material's maps, by name. Without it there is one, `color`. */
    maps: Readonly<Record<string, MapOptions>>;
    label: string;
  }>;

export type LayerOptions = Optional<{
  name: string;
  visible: boolean;
  opacity: number;
  blend: Blend;
  /** By map, a blend in place of `blend`. */
  blends: Readonly<Record<string, Blend>>;
  /** Whether it shows only on the nearest layer below that is not clipped. */
  clipped: boolean;
}>;

export type PaintLayerOptions = LayerOptions & Optional<{ alphaLocked: boolean }>;

export type FillLayerOptions = LayerOptions &
  Optional<{
    /** That of the first map. */
    color: Colour;
    /** By map. A map without one is left alone. */
    colors: Readonly<Record<string, Colour>>;
  }>;

export type GroupOptions = LayerOptions &
  Optional<{
    /** Whether its layers blend with what lies below it. */
    passThrough: boolean;
  }>;

export type MaskOptions = Optional<{
  /** The byte that it has wherever it is not painted. 255 by default. */
  value: number;
}>;
