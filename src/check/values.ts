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
  const name = value.constructor?.name ?? 'Object';
  // A shorter name is a minifier's, and would tell the reader nothing.
  const kind =
    kindOf(value) === 'Object' ? (name.length > 3 ? name : 'class instance') : kindOf(value);
  const length = isList(value) ? ` of length ${value.length}` : '';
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

/** An image or a rectangle, which may have keys of the caller's own. */
export function openFields<Key extends string>(
  name: string,
  value: unknown,
  known: ReadonlySet<Key>,
): Fields<Key> {
  const usable = typeof value === 'object' && value !== null && !isList(value);
  return usable && kindOf(value) !== 'Promise' ? value : refuseObject(name, value, known);
}

const refuseObject = (name: string, value: unknown, known: ReadonlySet<string>): never =>
  refuse(name, value, `a plain object with ${[...known].join(', ')}`);

/** An event, of the DOM or of an engine. A method that serves as a listener gets one. */
const isEvent = (value: object): boolean => 'type' in value;

/** A signal, an encoder or a Map has no keys of its own, and would pass for empty options. */
const isMisplaced = (value: object, known: ReadonlySet<string>): boolean =>
  kindOf(value) !== 'Object' && !isEvent(value) && ![...known].some((key) => key in value);

/** Options: an object with no keys of its own but the known ones. A missing one is empty. */
export function fields<Key extends string>(
  name: string,
  value: unknown = {},
  known: ReadonlySet<Key>,
): Fields<Key> {
  // A promise here is a forgotten await.
  if (
    typeof value !== 'object' ||
    value === null ||
    'length' in value ||
    'then' in value ||
    (value.constructor !== Object && isMisplaced(value, known))
  ) {
    return refuseObject(name, value, known);
  }
  for (const key in value) {
    if (known.has(key as Key) || !Object.hasOwn(value, key)) continue;
    const message = `${name} has the unknown key "${key}"; pass only ${[...known].join(', ')}.`;
    throw new PatchError('invalid-argument', message);
  }
  return value;
}

/**
 * Refuses options that come after a call's last parameter. What a callback gets passes: an event, or the
 * arguments of `forEach` and `map`, which end with the collection.
 */
export function noMoreOptions(call: string, surplus: readonly unknown[]): void {
  if (surplus.length === 0) return;
  const last = surplus.findLast((it) => it !== undefined) as object | undefined;
  const [key] = last?.constructor === Object && !isEvent(last) ? Object.keys(last) : [];
  if (key === undefined) return;
  const message = `${call}() takes no options there, and would ignore "${key}". Leave the object out.`;
  throw new PatchError('invalid-argument', message);
}

/** A call's second argument, unless it is the index or key that `forEach` and `map` pass. */
export const unlessIndex = (options: unknown, [collection]: readonly unknown[]): unknown =>
  Number.isInteger(options) || Symbol.iterator in Object(collection) ? undefined : options;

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
