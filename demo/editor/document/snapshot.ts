// A texture as plain data: what it started from, and the tiles that have been written since.
// Autosave and sharing both keep this, so a change here is a new version of both their formats.

import type { Rect } from 'texpatch';
import type { Depth, Rgb } from '../common/colour.ts';
import type { Size } from '../common/geometry.ts';

export const TILE_SIDE = 256;

/** The original texels, to which Revert and Restore return. */
export type Origin =
  | { readonly kind: 'file'; readonly data: Blob }
  | (Size & { readonly kind: 'bytes'; readonly data: Blob })
  | (Size & { readonly kind: 'blank'; readonly depth: Depth; readonly colour?: Rgb | undefined });

/** A `.glb` file, and which of its images the texture stands for. */
export interface Model {
  readonly data: Blob;
  /** None if the model has no colour map, and the texture covers all of it. */
  readonly image: number | undefined;
}

export interface Basis {
  readonly name: string;
  readonly origin: Origin;
  readonly model?: Model | undefined;
}

/** RGBA rows from the top: bytes, or little-endian 32-bit floats. */
export interface Tile extends Rect {
  readonly data: Blob;
}

export const tileKey = ({ x, y }: Rect): string => `${x},${y}`;

export interface Snapshot {
  readonly basis: Basis;
  readonly tiles: readonly Tile[];
  /** Whether it holds changes that no exported file has. */
  readonly unexported: boolean;
}

export const untouched = (basis: Basis): Snapshot => ({ basis, tiles: [], unexported: false });
