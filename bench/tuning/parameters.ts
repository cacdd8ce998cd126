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
