// An entry of the log as bytes, which docs/sync.md specifies. The tables here are part of the format:
// their order is fixed, and adding to one takes a new version.

import { kindOf } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import { MAX_ENTRY_BYTES } from '../common/limits.ts';
import type { Rect, Size } from '../common/rect.ts';
import { ByteReader, ByteWriter } from './bytes.ts';

export const VERSION = 2;
export const HASH_BYTES = 16;
const MAGIC = 'TPL';
const MAX_DEPTH = 3;

const CALLS = [
  ...(['apply', 'applyMany', 'fill', 'paintStrips', 'revert', 'message'] as const),
  ...(['stroke', 'dabs', 'filter', 'project', 'pad'] as const),
  ...(['add', 'set', 'move', 'remove', 'duplicate', 'merge', 'mask', 'clear'] as const),
];

/** The commonest seven come first, so that a plain patch's mask is one byte. */
const FIELDS = [
  ...['source', 'x', 'y', 'blend', 'threshold', 'opacity', 'from', 'width', 'height', 'scale'],
  ...['rotation', 'tint', 'channels', 'filter', 'wrap', 'space', 'xy', 'colour', 'rect', 'strips'],
  ...['sources', 'u', 'shade', 'offset', 'name', 'components', 'clean', 'effect'],
  ...['origin', 'antialias', 'normalFormat', 'mask', 'clip', 'as'],
  ...[
    'stroke',
    'dabs',
    'base',
    'mode',
    'color',
    'size',
    'hardness',
    'tip',
    'symmetry',
    'mirror',
    'count',
  ],
  ...[
    'radius',
    'amount',
    'black',
    'white',
    'gamma',
    'outputBlack',
    'outputWhite',
    'hue',
    'saturation',
  ],
  ...['lightness', 'heights', 'strength'],
  ...['mesh', 'position', 'normal', 'up', 'depth', 'transform', 'occlude', 'fade', 'padding'],
  ...['texel', 'triangles', 'positions', 'normals'],
  ...['layer', 'map', 'layers', 'id', 'kind', 'parent', 'index', 'properties', 'value'],
];

const WORDS: readonly unknown[] = [
  ...[false, true, 'replace', 'threshold', 'cutout', 'over', 'erase', 'add', 'multiply', 'screen'],
  ...['overlay', 'darken', 'lighten', 'color-dodge', 'color-burn', 'hard-light', 'soft-light'],
  ...[
    'difference',
    'exclusion',
    'nearest',
    'linear',
    'stored',
    'apply',
    'restore',
    'restore-whole',
  ],
  ...['corner', 'center', 'gl', 'dx', 'gray', 'coverage', 'subtract', 'linear-dodge'],
  ...['hue', 'saturation', 'color', 'luminosity', 'normal-map', 'atop'],
];

/** By version, how many of the calls, the fields and the words it has. */
const TABLES = {
  1: { calls: 6, fields: 28, words: 25 },
  2: { calls: CALLS.length as number, fields: FIELDS.length, words: WORDS.length },
};
type Tables = (typeof TABLES)[1];

/** A value starts with a count. An even one holds an integer; an odd one, one of these or a word. */
const Tag = {
  F32: 0,
  F64: 1,
  TEXT: 2,
  LIST: 3,
  RECORD: 4,
  I32S: 5,
  F32S: 6,
  F64S: 7,
  WORD: 8,
} as const;

export type Values = Readonly<Record<string, unknown>>;

/** One call. Its sources are numbers: 0 for the surface itself, and from 1 the entry's hashes. */
export interface LoggedCall {
  readonly call: (typeof CALLS)[number];
  readonly values: Values;
}

export interface Contents extends Size {
  readonly version?: number;
  readonly hashes: readonly string[];
  readonly ops: readonly LoggedCall[];
}

/** A rectangle without the caller's own keys, which must not reach the log. */
export const bare = (rect: Rect | undefined): Rect | undefined =>
  rect && { x: rect.x, y: rect.y, width: rect.width, height: rect.height };

export const toHex = (bytes: ArrayBuffer): string =>
  Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, '0')).join('');

export const fromHex = (hex: string): Uint8Array =>
  Uint8Array.from(hex.match(/../g) ?? [], (digits) => Number.parseInt(digits, 16));

function writeRecord(out: ByteWriter, record: Values): void {
  const values = FIELDS.map((field) => record[field]);
  out.bits(values.flatMap((it, bit) => (it === undefined ? [] : bit)));
  for (const value of values) if (value !== undefined) writeValue(out, value);
}

function writeValue(out: ByteWriter, value: unknown): void {
  const tagged = (tag: number, data?: ArrayBufferView, length?: number): void => {
    out.count(2 * tag + 1);
    if (length !== undefined) out.count(length);
    if (data) out.raw(data);
  };
  if (typeof value === 'number') {
    if (Number.isInteger(value) && Math.abs(value) < 2 ** 30)
      out.count(4 * Math.abs(value) + (value < 0 ? 2 : 0));
    else if (Math.fround(value) === value) tagged(Tag.F32, Float32Array.of(value));
    else tagged(Tag.F64, Float64Array.of(value));
  } else if (WORDS.includes(value)) {
    tagged(Tag.WORD + WORDS.indexOf(value));
  } else if (typeof value === 'string') {
    const utf8 = new TextEncoder().encode(value);
    tagged(Tag.TEXT, utf8, utf8.length);
  } else if (Array.isArray(value)) {
    tagged(Tag.LIST, undefined, value.length);
    for (const item of value) writeValue(out, item);
  } else if (ArrayBuffer.isView(value)) {
    const list = value as Int32Array;
    const tag = { Int32Array: Tag.I32S, Float32Array: Tag.F32S }[kindOf(list)];
    tagged(tag ?? Tag.F64S, tag ? list : Float64Array.from(list), list.length);
  } else {
    tagged(Tag.RECORD);
    writeRecord(out, value as Values);
  }
}

function readRecord(from: ByteReader, tables: Tables, depth: number): Values {
  const bits = from.bits();
  if (bits.some((bit) => bit >= tables.fields)) throw new RangeError('it has an unknown field');
  return Object.fromEntries(bits.map((bit) => [FIELDS[bit], readValue(from, tables, depth + 1)]));
}

function readValue(from: ByteReader, tables: Tables, depth: number): unknown {
  if (depth > MAX_DEPTH) throw new RangeError('its values nest too deeply');
  const head = from.count();
  if (head % 2 === 0) return head % 4 === 0 ? head / 4 : (2 - head) / 4;
  const tag = (head - 1) / 2;
  switch (tag) {
    case Tag.F32:
      return new Float32Array(from.raw(4))[0];
    case Tag.F64:
      return new Float64Array(from.raw(8))[0];
    case Tag.TEXT:
      return new TextDecoder().decode(from.raw(from.count()));
    case Tag.LIST:
      return from.list(() => readValue(from, tables, depth + 1));
    case Tag.RECORD:
      return readRecord(from, tables, depth);
    case Tag.I32S:
      return new Int32Array(from.raw(from.count() * 4));
    case Tag.F32S:
      return new Float32Array(from.raw(from.count() * 4));
    case Tag.F64S:
      return new Float64Array(from.raw(from.count() * 8));
    default:
      if (tag - Tag.WORD >= tables.words) throw new RangeError('it has an unknown word');
      return WORDS[tag - Tag.WORD];
  }
}

function writeOp(out: ByteWriter, { call, values }: LoggedCall): void {
  out.count(CALLS.indexOf(call));
  writeRecord(out, values);
}

function readOp(from: ByteReader, tables: Tables = TABLES[VERSION]): LoggedCall {
  const index = from.count();
  if (index >= tables.calls) throw new RangeError('it has an unknown call');
  return { call: CALLS[index], values: readRecord(from, tables, 0) };
}

/** An op as peers will read it, which shares nothing with the caller's arguments, and its size. */
export function copyOp(op: LoggedCall): [copy: LoggedCall, bytes: number] {
  const out = new ByteWriter();
  writeOp(out, op);
  const bytes = out.finish();
  return [readOp(new ByteReader(bytes)), bytes.length];
}

export function encodeEntry({ width, height, hashes, ops }: Contents): Uint8Array<ArrayBuffer> {
  const out = new ByteWriter();
  out.raw(new TextEncoder().encode(MAGIC));
  for (const count of [VERSION, width, height, hashes.length]) out.count(count);
  for (const hash of hashes) out.raw(fromHex(hash));
  out.count(ops.length);
  for (const op of ops) writeOp(out, op);
  return out.finish();
}

export function newerFormat(version: number): PatchError {
  const message = `The log is of format version ${version}, and this texpatch reads up to ${VERSION}. Sharing has stopped; update texpatch.`;
  return new PatchError('newer-format', message);
}

/**
 * Throws a `PatchError` for a newer version, and a `RangeError` with the fault for anything else. Every version
 * starts with the surface's size, so other bytes that begin with `TPL` do not pass for a newer entry.
 */
export function decodeEntry(item: unknown, size?: Size): Contents {
  if (kindOf(item) !== 'Uint8Array') throw new RangeError('it is not binary');
  const from = new ByteReader(item as Uint8Array);
  if (new TextDecoder().decode(from.raw(MAGIC.length)) !== MAGIC) {
    throw new RangeError('it is not a texpatch entry');
  }
  const [version, width, height] = [from.count(), from.count(), from.count()];
  if (size && (width !== size.width || height !== size.height))
    throw new RangeError(`it is for a surface of ${width} × ${height}`);
  if (version > VERSION) throw newerFormat(version);
  if (version === 0) throw new RangeError('it has no version');
  const { length } = item as Uint8Array;
  if (length > MAX_ENTRY_BYTES)
    throw new RangeError(`it has ${length} bytes, past the limit of ${MAX_ENTRY_BYTES}`);

  const hashes = from.list(() => toHex(from.raw(HASH_BYTES)));
  const ops = from.list(() => readOp(from, TABLES[version as 1 | 2]));
  if (from.left > 0) throw new RangeError('bytes follow its end');
  return { version, width, height, hashes, ops };
}
