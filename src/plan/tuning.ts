import { MIB } from '../common/numbers.ts';

/** A batch with brush options holds this many times less, so that its dispatch is no longer. */
export const BRUSH_COST = 8;

/** Invocations across and down a workgroup, and the rows that each owns. Each product divides a tile. */
export type Shape = readonly [width: number, height: number, rows: number];

/** Where work is split and which path it takes. No value changes a result, so tests shrink them. */
export interface Tuning {
  /** Patches in one batch. It bounds the binning masks. */
  batchPatches: number;
  /** (patch, tile) pairs in one batch. It bounds the list, and the time of one dispatch. */
  batchEntries: number;
  /** Patches of a batch that start in one 256² cell, or strips in one column. It bounds the longest list. */
  depth: number;
  /** A run of alike patches with this many entries gets its own batch, and so its own kernel. */
  runEntries: number;
  /** The most rectangles that a patch is tested against, to keep a batch open past a read. */
  overlapTests: number;
  /** Entries, or work that costs as much, in one command buffer. Some drivers time a whole submit. */
  submitEntries: number;
  /** A batch with more (patch, tile) pairs than this is binned on the GPU. */
  cpuEntries: number;
  /** The copy of touched tiles that blends read. A larger batch takes several rounds. */
  scratchBytes: number;
  /** Texels that pass through one buffer or staging texture. */
  bandBytes: number;
  /** A change to no more 16² blocks than this has its mips rebuilt four levels at a time. */
  chainBlocks: number;
  /** Sources up to this many texels a side share the atlas. */
  atlasSide: number;
  /** Whether a blend may read the copies that undo has just made, instead of making its own. */
  shareUndoCopies: boolean;
  /** Whether plain `over` tests for opaque texels, which need no division. */
  opaquePath: boolean;
  /** The shape of each kernel. That of blend.wgsl with brush options is `brushShape`. */
  replaceShape: Shape;
  applyShape: Shape;
  blendShape: Shape;
  brushShape: Shape;
  saveShape: Shape;
  stripShape: Shape;
}

export const defaultTuning = (): Tuning => ({
  batchPatches: 2 ** 17,
  batchEntries: 2 ** 19,
  depth: 2 ** 12,
  runEntries: 2 ** 12,
  overlapTests: 2 ** 10,
  submitEntries: 2 ** 20,
  cpuEntries: 2 ** 13,
  scratchBytes: 128 * MIB,
  bandBytes: 4 * MIB,
  chainBlocks: 64,
  atlasSide: 1024,
  shareUndoCopies: true,
  opaquePath: true,
  replaceShape: [32, 4, 8],
  applyShape: [32, 4, 4],
  blendShape: [32, 4, 4],
  brushShape: [32, 4, 2],
  saveShape: [32, 4, 4],
  stripShape: [32, 4, 8],
});
