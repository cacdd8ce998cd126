// The work that contenders are given.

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

/** A strip for every column, none shorter than the surface. */
export interface StripJob extends Size {
  readonly source: Image;
  readonly heights: Int32Array;
  readonly u: Float32Array;
}
