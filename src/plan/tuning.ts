import { MIB } from '../common/numbers.ts';

/** A batch with brush options holds this many times less, so that its dispatch is no longer. */
export const BRUSH_COST = 8;

/** Where work is split and which path it takes. No value changes a result, so tests shrink them. */
export interface Tuning {
  /** Patches in one batch. It bounds the binning masks, and the longest list of one tile. */
  batchPatches: number;
  /** (patch, tile) pairs in one batch. It bounds the list, and the time of one dispatch. */
  batchEntries: number;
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
}

export const defaultTuning = (): Tuning => ({
  batchPatches: 2 ** 17,
  batchEntries: 2 ** 19,
  cpuEntries: 2 ** 13,
  scratchBytes: 128 * MIB,
  bandBytes: 4 * MIB,
  chainBlocks: 64,
  atlasSide: 1024,
});
