// Binning on the CPU, for batches too small to repay the four dispatches of bins.wgsl.

import { pair } from '../common/numbers.ts';
import { patches, tiles } from '../common/wgsl.generated.ts';
import type { Batch } from './batch.ts';
import { TILE, TILE_SHIFT } from './tiles.ts';
import { Words } from './words.ts';

const { Patch, Stamp } = patches.structs;
const { Job } = tiles.structs;

export function addJob(
  jobs: Words,
  x: number,
  y: number,
  slot: number,
  first: number,
  end: number,
): void {
  const at = jobs.grow(Job.words);
  jobs.data[at + Job.at.corner] = pair(x, y);
  jobs.data[at + Job.at.slot] = slot;
  jobs.data[at + Job.at.first] = first;
  jobs.data[at + Job.at.end] = end;
}

/** A counting sort of a batch's patches by tile. It keeps its memory from one batch to the next. */
export class Binner {
  /** A job for each touched tile, and the list that the jobs point into. */
  readonly jobs = new Words();
  readonly list = new Words();
  /** (tile, patch) for every entry, in the order of the patches. */
  readonly #entries = new Words();
  /** By tile: first a count, then a cursor into the list. Zeros between batches. */
  #cursors = new Uint32Array(0);

  /** Fills `jobs` and `list`, and returns the number of jobs. */
  bin(batch: Batch): number {
    const columns = Math.ceil(batch.target.width / TILE);
    const touched = this.#count(batch, columns);
    const cursors = this.#cursors;
    const { jobs, list } = this;

    jobs.length = list.length = 0;
    touched.forEach((tile, slot) => {
      const first = list.grow(cursors[tile]);
      const x = (tile % columns) * TILE;
      addJob(jobs, x, Math.floor(tile / columns) * TILE, slot, first, list.length);
      cursors[tile] = first;
    });
    const entries = this.#entries.data;
    for (let i = 0; i < list.length * 2; i += 2) list.data[cursors[entries[i]]++] = entries[i + 1];
    for (const tile of touched) cursors[tile] = 0;
    return touched.length;
  }

  /** Notes every entry and counts them by tile. Returns the tiles that have any. */
  #count(batch: Batch, columns: number): number[] {
    const rows = Math.ceil(batch.target.height / TILE);
    if (this.#cursors.length < columns * rows) this.#cursors = new Uint32Array(columns * rows);
    this.#entries.length = 0;
    this.#entries.grow(batch.entries * 2);
    const [counts, entries] = [this.#cursors, this.#entries.data];
    const [placed, stamps] = [batch.patches.data, batch.stamps.data];
    const touched: number[] = [];

    for (let patch = 0, at = 0, count = batch.count; patch < count; patch++) {
      const corner = placed[patch * Patch.words + Patch.at.corner];
      const stamp = placed[patch * Patch.words + Patch.at.stamp];
      const size = stamps[stamp * Stamp.words + Stamp.at.size];
      const x = (corner << 16) >> 16;
      const y = corner >> 16;
      const lastColumn = Math.min((x + (size & 0xffff) - 1) >> TILE_SHIFT, columns - 1);
      const lastRow = Math.min((y + (size >>> 16) - 1) >> TILE_SHIFT, rows - 1);
      for (let row = Math.max(y >> TILE_SHIFT, 0); row <= lastRow; row++) {
        for (let column = Math.max(x >> TILE_SHIFT, 0); column <= lastColumn; column++) {
          const tile = row * columns + column;
          if (counts[tile]++ === 0) touched.push(tile);
          entries[at++] = tile;
          entries[at++] = patch;
        }
      }
    }
    return touched;
  }
}
