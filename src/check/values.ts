// The checks that all arguments are built from. Each returns the value, typed, or throws.

import { PatchError, type PatchErrorCode } from '../common/errors.ts';

/** An object's class as the platform names it, which holds across realms where `instanceof` does not. */
export const kindOf = (value: unknown): string =>
  Object.prototype.toString.call(value).slice(8, -1);

export function describe(value: unknown): string {
  if (typeof value === 'string') return `the string ${JSON.stringify(value.slice(0, 60))}`;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (value === undefined) return 'missing';
  if (typeof value !== 'object' || value === null) return String(value);
  const kind = kindOf(value);
  const length = 'length' in value ? ` of length ${value.length}` : '';
  return `${/^[AEIO]/.test(kind) ? 'an' : 'a'} ${kind}${length}`;
}

export function refuse(
  name: string,
  value: unknown,
  expected: string,
  remedy = '',
  code: PatchErrorCode = 'invalid-argument',
): never {
  const numeric = typeof value === 'string' && /number|integer/.test(expected);
  const advice = remedy || (numeric ? 'Convert text with Number().' : '');
  const message = `${name} is ${describe(value)}; pass ${expected}. ${advice}`;
  throw new PatchError(code, message.trimEnd());
}

export function checkLimit(name: string, value: number, most: number, remedy: string): void {
  if (value > most) refuse(name, value, `at most ${most}`, remedy, 'limit');
}

export function finite(name: string, value: unknown): number {
  return Number.isFinite(value) ? (value as number) : refuse(name, value, 'a finite number');
}

export function within(name: string, value: unknown, low: number, high: number): number {
  if (typeof value === 'number' && value >= low && value <= high) return value;
  return refuse(name, value, `a number ${range(low, high)}`);
}

export function integer(name: string, value: unknown, low = -Infinity, high = Infinity): number {
  const number = value as number;
  if (Number.isInteger(value) && number >= low && number <= high) return number;
  return refuse(name, value, low === -Infinity ? 'an integer' : `an integer ${range(low, high)}`);
}

const range = (low: number, high: number): string =>
  high === Infinity ? `of ${low} or more` : `from ${low} to ${high}`;

export function flag(name: string, value: unknown = false): boolean {
  return typeof value === 'boolean' ? value : refuse(name, value, 'true or false');
}

export function text(name: string, value: unknown): string {
  return typeof value === 'string' ? value : refuse(name, value, 'a string');
}

export function callback<Callback>(name: string, value: Callback): Callback {
  return value === undefined || typeof value === 'function'
    ? value
    : refuse(name, value, 'a function');
}

/** The table's entry for a name. */
export function oneOf<Entry>(
  name: string,
  value: unknown,
  table: Readonly<Record<string, Entry>>,
): Entry {
  if (typeof value === 'string' && Object.hasOwn(table, value)) return table[value];
  return refuse(name, value, `one of '${Object.keys(table).join("', '")}'`);
}

export type Fields<Key extends string> = { readonly [key in Key]?: unknown };

export const keys = <const Key extends string>(...names: Key[]): ReadonlySet<Key> => new Set(names);

/** An object with no keys of its own but the known ones. A missing one is empty. */
export function fields<Key extends string>(
  name: string,
  value: unknown = {},
  known: ReadonlySet<Key>,
): Fields<Key> {
  // A promise here is a forgotten await, and would pass for an empty object.
  if (typeof value !== 'object' || value === null || 'length' in value || 'then' in value) {
    return refuse(name, value, `an object with ${[...known].join(', ')}`);
  }
  for (const key in value) {
    if (known.has(key as Key) || !Object.hasOwn(value, key)) continue;
    const message = `${name} has the unknown key "${key}"; pass only ${[...known].join(', ')}.`;
    throw new PatchError('invalid-argument', message);
  }
  return value;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

/** A number for all the items of a call, or a list with one for each. `check` passes or refuses one. */
export function column(
  name: string,
  value: unknown,
  count: number,
  check: (name: string, value: unknown) => number,
): number | ArrayLike<number> {
  if (!isList(value)) return check(name, value);
  if (value.length !== count) refuse(name, value, `one number, or a list of ${count}`);
  let index = 0;
  try {
    for (; index < count; index++) check(name, value[index]);
  } catch {
    // Only now is the item's name worth building.
    check(`${name}[${index}]`, value[index]);
  }
  return value as ArrayLike<number>;
}
