// A document as plain data: what it started from, its layers, and the tiles that have been written since.
// Autosave and sharing both keep this, so a change here is a new version of both their formats.

import type { Blend, Rect } from 'texpatch';
import type { Depth, Rgb } from '../common/colour.ts';
import type { Size } from '../common/geometry.ts';

export const TILE_SIDE = 256;

/** The original texels, to which Revert and Restore return. A file is an image, OpenRaster or PSD. */
export type Origin =
  | { readonly kind: 'file'; readonly data: Blob }
  | (Size & { readonly kind: 'bytes'; readonly data: Blob })
  | (Size & { readonly kind: 'blank'; readonly depth: Depth; readonly colour?: Rgb | undefined });

export interface Model {
  /** A self-contained `.glb`. */
  readonly data: Blob;
  /** The side of the maps that it lacks. Version 1 has none. */
  readonly mapSide?: number | undefined;
  /** In version 1, which painted one colour map: that image's index, or none for the materials without one. */
  readonly image?: number | undefined;
}

/** It has an origin or a model. Version 1 has both for a model, whose own image is the origin. */
export interface Basis {
  readonly name: string;
  readonly origin?: Origin | undefined;
  readonly model?: Model | undefined;
}

export interface LayerProperties {
  readonly name: string;
  readonly visible: boolean;
  readonly opacity: number;
  readonly blend: Blend;
  readonly blends: Readonly<Record<string, Blend>>;
  readonly clipped: boolean;
  readonly maskEnabled: boolean;
  readonly alphaLocked?: boolean;
  readonly passThrough?: boolean;
  readonly colors?: Readonly<Record<string, readonly number[]>>;
}

export interface LayerData {
  /** Those that the basis has are numbered, from the bottom: `MATERIAL.LAYER`. */
  readonly id: string;
  readonly kind: 'paint' | 'fill' | 'group';
  readonly properties: LayerProperties;
  readonly mask?: { readonly id: string; readonly blank: number } | undefined;
  readonly layers?: readonly LayerData[] | undefined;
}

/** Rows from the top, of RGBA or of a mask's one channel: bytes, or little-endian 32-bit floats. */
export interface Tile extends Rect {
  /** `LAYER/MAP`, or a mask's id. Version 1 has none, and means the one map that it painted. */
  readonly surface?: string | undefined;
  readonly data: Blob;
}

export const tileKey = ({ x, y, surface = '' }: Tile): string => `${x},${y},${surface}`;

export interface Snapshot {
  readonly basis: Basis;
  /** For each material, its top level, bottom first. None if they are as in the basis. */
  readonly layers?: readonly (readonly LayerData[])[] | undefined;
  readonly tiles: readonly Tile[];
  /** Whether it holds changes that no exported file has. */
  readonly unexported: boolean;
}

export const untouched = (basis: Basis): Snapshot => ({ basis, tiles: [], unexported: false });

export const isUntouched = ({ layers, tiles }: Snapshot): boolean => !layers && tiles.length === 0;
