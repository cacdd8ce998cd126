/** One value for all the items of a call, or one for each. */
export type Column = number | ArrayLike<number>;

export const valueAt = (column: Column, index: number): number =>
  typeof column === 'number' ? column : column[index];

export const itemAt = <Item>(items: readonly Item[], index: number): Item =>
  items[items.length > 1 ? index : 0];

/** The greatest magnitude in a column. */
export function largest(column: Column): number {
  if (typeof column === 'number') return Math.abs(column);
  let most = 0;
  for (let i = 0; i < column.length; i++) most = Math.max(most, Math.abs(column[i]));
  return most;
}
