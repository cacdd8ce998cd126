// A row is stored as its difference from a prediction, which compresses far better than the row.

/** A filter predicts a byte from those to its left, above it, and above the left one. */
const [NONE, SUB, UP, PAETH] = [0, 1, 2, 4];

export const isFilter = (number: number): boolean => number <= PAETH;

/** Filters are tried on every so many bytes. It is prime, so that each channel has its turn. */
const TRIAL_STEP = 23;

function paeth(left: number, up: number, corner: number): number {
  const toLeft = Math.abs(up - corner);
  const toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  if (toLeft <= toUp && toLeft <= toCorner) return left;
  return toUp <= toCorner ? up : corner;
}

/** The size of a difference that has wrapped round in a byte. */
const size = (difference: number): number => Math.abs((difference << 24) >> 24);

/** The filter that leaves the smallest differences, as the PNG specification suggests. */
function chooseFilter(row: Uint8Array, above: Uint8Array, texelBytes: number): number {
  let [none, sub, up, mixed] = [0, 0, 0, 0];
  for (let i = texelBytes; i < row.length; i += TRIAL_STEP) {
    const left = row[i - texelBytes];
    none += size(row[i]);
    sub += size(row[i] - left);
    up += size(row[i] - above[i]);
    mixed += size(row[i] - paeth(left, above[i], above[i - texelBytes]));
  }
  const costs = [up, sub, none, mixed];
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
