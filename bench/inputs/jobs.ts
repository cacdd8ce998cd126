// The work that contenders are given.

import type { StrokePoint } from 'texpatch/paint';
import type { Image } from 'texpatch/reference';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** What a surface maintains besides its texels: mips and undo. */
export interface SurfaceFeatures {
  readonly mips?: boolean;
  /** The budget, in bytes, of an undo history. */
  readonly history?: number;
}

export interface PatchJob extends Size, SurfaceFeatures {
  readonly source: Image;
  readonly blend: 'replace' | 'threshold' | 'cutout' | 'over';
  /** How many patches a batch has. */
  readonly count: number;
  /** The x, y pairs of each batch, to be taken in turn. */
  readonly batches: readonly Int32Array<ArrayBuffer>[];
  /** Whether each patch comes in a call of its own. */
  readonly separate?: boolean;
}

/** What a pen does between two submits. */
export interface PenFrame {
  readonly points: readonly StrokePoint[];
  /** For a contender that has no path of its own: the x, y, size and flow of each dab. */
  readonly dabs: Float32Array<ArrayBuffer>;
  /** Whether the stroke ends with this frame. */
  readonly lifts: boolean;
}

export interface BrushJob extends Size, SurfaceFeatures {
  /** Options of `Stroke`, for a round tip. */
  readonly brush: Readonly<
    Record<'size' | 'hardness' | 'flow' | 'opacity' | 'spacing', number> & {
      color: readonly [number, number, number, number];
      pressureFlow: boolean;
    }
  >;
  /** To be taken in turn, from the first in every round. */
  readonly frames: readonly PenFrame[];
}

/** One mesh with one texture. */
export interface Model {
  readonly name: string;
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  readonly uvs: Float32Array;
  readonly indices: Uint32Array;
}

/** A decal's box, which is a cube. */
export interface Shot {
  readonly position: readonly [number, number, number];
  readonly normal: readonly [number, number, number];
  readonly size: number;
}

export interface DecalJob extends Size, SurfaceFeatures {
  readonly model: Model;
  readonly source: Image;
  /** Every batch has them all. */
  readonly shots: readonly Shot[];
}

/** A strip for every column, none shorter than the surface. */
export interface StripJob extends Size {
  readonly source: Image;
  readonly heights: Int32Array;
  readonly u: Float32Array;
}
