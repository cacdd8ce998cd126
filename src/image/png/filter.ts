// A row is stored as its difference from a prediction, which compresses far better than the row.

import { damaged } from '../file.ts';

/** A filter predicts a byte from those to its left, above it, and above the left one. */
const [NONE, SUB, UP, AVERAGE, PAETH] = [0, 1, 2, 3, 4];

/** Filters are tried on every so many bytes. It is prime, so that each channel has its turn. */
const TRIAL_STEP = 23;

/** Selects by sign masks, because in a photograph branches here are mispredicted half the time. */
function paeth(left: number, up: number, corner: number): number {
  const toLeft = Math.abs(up - corner);
  const toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  const other = up ^ ((up ^ corner) & ((toCorner - toUp) >> 31));
  return left ^ ((left ^ other) & (((toUp - toLeft) | (toCorner - toLeft)) >> 31));
}

/** The size of a difference that has wrapped round in a byte. */
const size = (difference: number): number => Math.abs((difference << 24) >> 24);

/** The filter that leaves the smallest differences, as the PNG specification suggests. */
function chooseFilter(row: Uint8Array, above: Uint8Array, texelBytes: number): number {
  let [none, sub, up, byPaeth] = [0, 0, 0, 0];
  for (let i = texelBytes; i < row.length; i += TRIAL_STEP) {
    const left = row[i - texelBytes];
    none += size(row[i]);
    sub += size(row[i] - left);
    up += size(row[i] - above[i]);
    byPaeth += size(row[i] - paeth(left, above[i], above[i - texelBytes]));
  }
  const costs = [up, sub, none, byPaeth];
  return [UP, SUB, NONE, PAETH][costs.indexOf(Math.min(...costs))];
}

/** Writes a filter's number to `line`, and then the row as that filter leaves it. */
export function filterRow(
  row: Uint8Array,
  above: Uint8Array,
  texelBytes: number,
  line: Uint8Array,
): void {
  const filter = chooseFilter(row, above, texelBytes);
  const { length } = row;
  line[0] = filter;
  line.set(row, 1);
  if (filter === SUB) {
    for (let i = texelBytes; i < length; i++) line[i + 1] = row[i] - row[i - texelBytes];
  } else if (filter === UP) {
    for (let i = 0; i < length; i++) line[i + 1] = row[i] - above[i];
  } else if (filter === PAETH) {
    for (let i = 0; i < texelBytes; i++) line[i + 1] = row[i] - above[i];
    for (let i = texelBytes; i < length; i++) {
      line[i + 1] = row[i] - paeth(row[i - texelBytes], above[i], above[i - texelBytes]);
    }
  }
}

/** Undoes a filter in place. `above` is unfiltered already, and zeros at the top of a pass. */
export function unfilterRow(
  filter: number,
  row: Uint8Array,
  above: Uint8Array,
  texelBytes: number,
): void {
  const { length } = row;
  if (filter === SUB) {
    for (let i = texelBytes; i < length; i++) row[i] += row[i - texelBytes];
  } else if (filter === UP) {
    for (let i = 0; i < length; i++) row[i] += above[i];
  } else if (filter === AVERAGE) {
    for (let i = 0; i < texelBytes; i++) row[i] += above[i] >> 1;
    for (let i = texelBytes; i < length; i++) row[i] += (row[i - texelBytes] + above[i]) >> 1;
  } else if (filter === PAETH) {
    for (let i = 0; i < texelBytes; i++) row[i] += above[i];
    for (let i = texelBytes; i < length; i++) {
      row[i] += paeth(row[i - texelBytes], above[i], above[i - texelBytes]);
    }
  } else if (filter !== NONE) {
    throw damaged('PNG', `a row has the unknown filter ${filter}`);
  }
}
