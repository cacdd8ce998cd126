// Binning on the CPU, for batches too small to repay the four dispatches of bins.wgsl.

import { highHalf, lowHalf, pair } from '../common/numbers.ts';
import {
  ENTRY_CORNER,
  ENTRY_MODE,
  ENTRY_SIZE,
  ENTRY_SOURCE,
  ENTRY_WORDS,
  JOB_CORNER,
  JOB_END,
  JOB_FIRST,
  JOB_SLOT,
  JOB_WORDS,
  STAMP_MODE,
  STAMP_SIZE,
  STAMP_SOURCE,
} from '../common/wgsl.generated.ts';
import type { Batch } from './batch.ts';
import { TILE, TILE_SHIFT } from './tiles.ts';
import { Words } from './words.ts';

export function addJob(
  jobs: Words,
  x: number,
  y: number,
  slot: number,
  first: number,
  end: number,
): void {
  const at = jobs.grow(JOB_WORDS);
  jobs.data[at + JOB_CORNER] = pair(x, y);
  jobs.data[at + JOB_SLOT] = slot;
  jobs.data[at + JOB_FIRST] = first;
  jobs.data[at + JOB_END] = end;
}

/** Writes a patch of a batch as the entry of that index in a list. */
export function writeEntry(list: Uint32Array, index: number, batch: Batch, patch: number): void {
  const [stamps, stamp] = [batch.stamps.data, batch.stampAt(patch)];
  const corner = batch.corners.data[patch];
  const size = stamps[stamp + STAMP_SIZE];
  const at = index * ENTRY_WORDS;
  list[at + ENTRY_CORNER] = corner;
  list[at + ENTRY_SIZE] = pair(
    Math.min(lowHalf(size), batch.target.width - lowHalf(corner)),
    Math.min(highHalf(size), batch.target.height - highHalf(corner)),
  );
  list[at + ENTRY_SOURCE] = stamps[stamp + STAMP_SOURCE];
  list[at + ENTRY_MODE] = stamps[stamp + STAMP_MODE];
}

/** A counting sort of a batch's patches by tile. It keeps its memory from one batch to the next. */
export class Binner {
  /** A job for each touched tile, and the list that the jobs point into. */
  readonly jobs = new Words();
  readonly list = new Words();
  /** (tile, patch) for every entry, in the order of the patches. */
  readonly #entries = new Words();
  /** By tile, its entries. Zeros between batches. */
  #counts = new Uint32Array(0);
  /** By tile, where its next entry goes in the list. */
  #cursors = new Uint32Array(0);

  /** Fills `jobs` and `list`, and returns the number of jobs. Those of the `saved` tiles come first. */
  bin(batch: Batch, saved: readonly number[]): number {
    const columns = Math.ceil(batch.target.width / TILE);
    const touched = this.#count(batch, columns);
    const [counts, cursors] = [this.#counts, this.#cursors];
    const { jobs, list } = this;
    let total = 0;
    const allocate = (tile: number, slot: number): void => {
      const x = (tile % columns) * TILE;
      addJob(jobs, x, Math.floor(tile / columns) * TILE, slot, total, total + counts[tile]);
      cursors[tile] = total;
      total += counts[tile];
      counts[tile] = 0;
    };

    jobs.length = list.length = 0;
    for (let i = 0; i < saved.length; i += 3)
      allocate(saved[i + 1] * columns + saved[i], saved[i + 2]);
    for (const tile of touched) if (counts[tile] > 0) allocate(tile, jobs.length / JOB_WORDS);
    list.grow(total * ENTRY_WORDS);
    const entries = this.#entries.data;
    for (let i = 0; i < total * 2; i += 2) {
      writeEntry(list.data, cursors[entries[i]]++, batch, entries[i + 1]);
    }
    return jobs.length / JOB_WORDS;
  }

  /** Notes every entry and counts them by tile. Returns the tiles that have any, in reading order, which suits caches. */
  #count(batch: Batch, columns: number): Uint32Array {
    const rows = Math.ceil(batch.target.height / TILE);
    if (this.#counts.length < columns * rows) {
      this.#counts = new Uint32Array(columns * rows);
      this.#cursors = new Uint32Array(columns * rows);
    }
    this.#entries.length = 0;
    this.#entries.grow(batch.entries * 2);
    const [counts, entries] = [this.#counts, this.#entries.data];
    const touched: number[] = [];

    for (let patch = 0, at = 0, count = batch.count; patch < count; patch++) {
      const { x, y, width, height } = batch.boxOf(patch);
      const lastColumn = Math.min((x + width - 1) >> TILE_SHIFT, columns - 1);
      const lastRow = Math.min((y + height - 1) >> TILE_SHIFT, rows - 1);
      for (let row = Math.max(y >> TILE_SHIFT, 0); row <= lastRow; row++) {
        for (let column = Math.max(x >> TILE_SHIFT, 0); column <= lastColumn; column++) {
          const tile = row * columns + column;
          if (counts[tile]++ === 0) touched.push(tile);
          entries[at++] = tile;
          entries[at++] = patch;
        }
      }
    }
    return Uint32Array.from(touched).sort();
  }
}
