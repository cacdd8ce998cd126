// What the tuning sweep tries. To add a parameter, add a row.

import type { Tuning } from '../../src/plan/tuning.ts';

const MIB = 2 ** 20;

export interface Candidates<Value> {
  /** The library's default is tried too, whether or not it is listed. */
  readonly values: readonly Value[];
  /** Loads of the benchmark or of loads/thresholds.ts, the most telling first. */
  readonly loads: readonly string[];
}

export const PARAMETERS: { readonly [Name in keyof Tuning]?: Candidates<Tuning[Name]> } = {
  blendShape: {
    values: [
      [16, 8, 4],
      [32, 4, 2],
      [32, 4, 8],
      [64, 2, 4],
    ],
    loads: ['storm/over', 'scatter/over', 'stroke/over'],
  },
  replaceShape: {
    values: [
      [32, 4, 4],
      [16, 8, 4],
      [16, 8, 8],
    ],
    loads: ['storm/replace', 'scatter/replace'],
  },
  applyShape: {
    values: [
      [16, 8, 4],
      [32, 4, 2],
      [32, 4, 8],
    ],
    loads: ['storm/cutout', 'scatter/cutout'],
  },
  brushShape: {
    values: [
      [16, 8, 2],
      [32, 4, 1],
      [32, 4, 4],
    ],
    loads: ['filtered'],
  },
  saveShape: {
    values: [
      [16, 8, 4],
      [32, 4, 8],
    ],
    loads: ['large/threshold', 'scatter/over'],
  },
  stripShape: {
    values: [
      [32, 4, 4],
      [32, 4, 16],
      [64, 2, 8],
    ],
    loads: ['strips'],
  },
  opaquePath: { values: [true, false], loads: ['storm/over', 'stroke/over'] },
  shareUndoCopies: { values: [true, false], loads: ['storm/history'] },
  cpuEntries: {
    values: [2 ** 9, 2 ** 11, 2 ** 13, 2 ** 15],
    loads: ['batch/1200', 'batch/5000', 'batch/300'],
  },
  chainBlocks: {
    values: [0, 64, 256, 4096],
    loads: ['mips/medium', 'mips/small', 'mips/large'],
  },
  scratchBytes: {
    values: [2 * MIB, 32 * MIB, 128 * MIB, 256 * MIB],
    loads: ['scatter/over', 'storm/over', 'large/threshold'],
  },
};
