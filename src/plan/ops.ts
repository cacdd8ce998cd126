// Planned work, as plain data. src/encode turns it into WebGPU calls.

import type { FormatInfo } from '../common/formats.ts';
import type { Rect, Size } from '../common/rect.ts';
import type { Batch } from './batch.ts';
import type { Plane, Region } from './regions.ts';
import type { Words } from './words.ts';

export interface StripsOp {
  readonly kind: 'strips';
  readonly target: Plane;
  readonly strips: Words;
  readonly passes: readonly StripPass[];
}

/** The strips that one dispatch paints, from no more textures than it can bind. */
export interface StripPass {
  readonly sources: readonly Plane[];
  readonly area: Rect;
  /** For each column of the area its newest strip, counted from 1, or 0. */
  readonly newest: Uint32Array<ArrayBuffer>;
}

/** Copies tiles to slots. Jobs may be added until the op is encoded. */
export interface SaveTilesOp {
  readonly kind: 'save-tiles';
  readonly surface: Plane;
  /** By the plane that has the slots. */
  readonly jobs: Map<Plane, Words>;
}

/** Rebuilds blocks of one page of a mip level. The fields are those of mip.wgsl. */
export interface MipOp {
  readonly kind: 'mip';
  readonly level: Plane;
  readonly corner: Rect;
  readonly bounds: Rect;
  readonly blocks: number[];
  readonly parents: readonly (Plane | undefined)[];
  readonly parentCorner: readonly [number, number];
  readonly parentSize: Size;
  readonly pageSize: number;
  readonly linearLight: boolean;
}

/** Rebuilds blocks of several mip levels at once, as mip_chain.wgsl does. */
export interface MipChainOp {
  readonly kind: 'mip-chain';
  readonly parent: Plane;
  readonly levels: readonly Plane[];
  /** In texels of the last level. */
  readonly blocks: Rect;
  readonly linearLight: boolean;
}

/** Copies a region to a texture that kernels cannot write. */
export interface ExportOp {
  readonly kind: 'export';
  readonly from: Region;
  readonly texture: GPUTexture;
  readonly format: FormatInfo;
  /** Where it goes. By default, to its own place and level. */
  readonly to?: { readonly x: number; readonly y: number; readonly level: number };
}

/** Copies a texture of any supported format, from `x, y` of its first level, to a region. */
export interface ImportOp {
  readonly kind: 'import';
  readonly texture: GPUTexture;
  readonly format: FormatInfo;
  readonly x: number;
  readonly y: number;
  readonly to: Region;
}

/** Copies regions to a buffer. */
export interface ReadOp {
  readonly kind: 'read';
  readonly buffer: GPUBuffer;
  readonly bytesPerRow: number;
  readonly pieces: readonly { readonly from: Region; readonly offset: number }[];
  /** Whether the pieces leave gaps, which must read as zeros. */
  readonly clear: boolean;
}

export type Op = Batch | StripsOp | SaveTilesOp | MipOp | MipChainOp | ExportOp | ImportOp | ReadOp;
