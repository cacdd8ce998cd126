// Planned work, as plain data. src/encode turns it into WebGPU calls.

import type { Rect } from '../common/rect.ts';
import type {
  BufferHandle,
  Handle,
  Region,
  Subresource,
  TextureHandle,
} from '../memory/handles.ts';
import type { Batch } from './batch.ts';
import type { Words } from './words.ts';

export interface StripsOp extends Access {
  readonly kind: 'strips';
  readonly writes: readonly [Subresource];
  readonly strips: Words;
  readonly passes: readonly StripPass[];
}

/** The strips that one dispatch paints, from no more textures than it can bind. */
export interface StripPass {
  readonly sources: readonly Subresource[];
  readonly area: Rect;
  /** For each column of the area its newest strip, counted from 1, or 0. */
  readonly newest: Uint32Array<ArrayBuffer>;
}

/** Copies tiles to slots. Jobs may be added until the op is encoded. */
export interface SaveTilesOp {
  readonly kind: 'save-tiles';
  readonly surface: Subresource;
  /** By the subresource that has the slots. */
  readonly jobs: Map<Subresource, Words>;
}

/** Rebuilds blocks of one page of a mip level. The fields are those of mip.wgsl. */
export interface MipOp extends Access {
  readonly kind: 'mip';
  readonly writes: readonly [Subresource];
  /** Where that page starts in its level. */
  readonly corner: readonly [number, number];
  readonly bounds: Rect;
  readonly blocks: Rect[];
  /** The parent's pages, by texture unit. */
  readonly reads: readonly Subresource[];
  readonly parent: Record<number, number | readonly number[]>;
  readonly mode: number;
}

/** Rebuilds blocks of several mip levels at once, as mip_chain.wgsl does. */
export interface MipChainOp extends Access {
  readonly kind: 'mip-chain';
  readonly reads: readonly [parent: Subresource];
  readonly writes: readonly Subresource[];
  /** In texels of the last level. */
  readonly blocks: Rect;
  readonly mode: number;
}

/** Copies a region to a texture that kernels cannot write. */
export interface ExportOp {
  readonly kind: 'export';
  readonly from: Region;
  readonly texture: TextureHandle;
  /** Where it goes. By default, to its own place and level. */
  readonly to?: { readonly x: number; readonly y: number; readonly level: number };
}

/** Copies a texture of any supported format, from `x, y` of its first level, to a region. */
export interface ImportOp {
  readonly kind: 'import';
  readonly texture: TextureHandle;
  readonly x: number;
  readonly y: number;
  readonly to: Region;
}

/** Copies regions to a buffer. */
export interface ReadOp {
  readonly kind: 'read';
  readonly buffer: BufferHandle;
  readonly bytesPerRow: number;
  readonly pieces: readonly { readonly from: Region; readonly offset: number }[];
  /** Whether the pieces leave gaps, which must read as zeros. */
  readonly clear: boolean;
  /** Whether it is part of the caller's frame, and so gets no submit of its own. */
  readonly joined?: boolean;
}

/** Work that brings its own encoding: a kernel of another entry, or the caller's. */
export interface KernelOp extends Access {
  readonly kind: 'kernel';
  /** It gets the `Commands` of src/encode. */
  encode(commands: never): void;
}

export type Op =
  Batch | KernelOp | StripsOp | SaveTilesOp | MipOp | MipChainOp | ExportOp | ImportOp | ReadOp;

/** The memory that an op names. Its order among patches depends on `reads` and `writes` alone. */
export interface Access {
  readonly reads?: readonly Subresource[];
  readonly writes?: readonly Subresource[];
  readonly others?: readonly Handle[];
}

export function accessOf(op: Op): Access {
  switch (op.kind) {
    case 'patches':
      return { reads: op.sources, writes: [op.target] };
    // A slot is only ever read by a write to the same surface, whose batch this op ends.
    case 'save-tiles':
      return { reads: [op.surface], others: [...op.jobs.keys()].map(({ texture }) => texture) };
    case 'export':
      return { reads: [op.from.subresource], others: [op.texture] };
    case 'import':
      return { writes: [op.to.subresource], others: [op.texture] };
    case 'read':
      return { reads: op.pieces.map(({ from }) => from.subresource), others: [op.buffer] };
    default:
      return op;
  }
}

export function handlesOf(op: Op): Handle[] {
  const { reads = [], writes = [], others = [] } = accessOf(op);
  return [...[...reads, ...writes].map(({ texture }) => texture), ...others];
}
