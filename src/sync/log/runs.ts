// A run is an array that only one peer appends to: entries, the pieces of the sources that they use, and last a seal.
// Yjs keeps a tombstone for each deleted item of an array, but none for the items of a deleted array. So a long
// session writes runs, and a checkpoint deletes those that are sealed and have no entries left.

import type { Item, Array as YArray } from 'yjs';
import { ByteReader, ByteWriter } from '../bytes.ts';
import { fromHex, HASH_BYTES, toHex } from '../format.ts';
import { contentOf, type DocWriter, isBytes, liveItems } from './items.ts';

/** A source travels in pieces of at most this size, each in an update of its own. */
export const PIECE_BYTES = 2 ** 18;
const RUN_ENTRIES = 256;

/** An item's first byte. */
const Kind = { ENTRY: 0, PIECE: 1, SEAL: 2 } as const;

export interface RunEntry {
  readonly kind: typeof Kind.ENTRY;
  readonly item: Item;
  /** A Lamport timestamp: more than that of any entry which its sender had seen. */
  readonly time: number;
  readonly bytes: Uint8Array;
}

interface Piece {
  readonly kind: typeof Kind.PIECE;
  readonly hash: string;
  /** How many more pieces of the source follow it. */
  readonly toCome: number;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

type Part = RunEntry | Piece | { readonly kind: typeof Kind.SEAL | undefined };

/** The bytes of an encoded source, in one piece or several. */
export type SourceCopy = readonly Uint8Array<ArrayBuffer>[];

interface Run {
  readonly item: Item;
  readonly entries: RunEntry[];
  readonly sources: Map<string, SourceCopy>;
  sealed: boolean;
}

interface OwnRun {
  readonly array: YArray<unknown>;
  readonly hashes: Set<string>;
  entries: number;
}

function decodePart(item: Item): Part {
  const bytes = contentOf(item);
  if (!isBytes(bytes)) return { kind: undefined };
  const from = new ByteReader(bytes);
  try {
    const kind = from.count();
    if (kind === Kind.ENTRY) return { kind, item, time: from.count(), bytes: from.rest() };
    if (kind === Kind.PIECE)
      return { kind, hash: toHex(from.raw(HASH_BYTES)), toCome: from.count(), bytes: from.rest() };
    return { kind: kind === Kind.SEAL ? kind : undefined };
  } catch {
    return { kind: undefined };
  }
}

const inOrder = (a: RunEntry, b: RunEntry): number =>
  a.time - b.time || a.item.id.client - b.item.id.client || a.item.id.clock - b.item.id.clock;

export class Runs {
  readonly array: YArray<unknown>;
  readonly #writer: DocWriter;
  readonly #parts = new WeakMap<Item, Part>();
  /** None after a change, until the array is read again. */
  #runs: Run[] | undefined;
  /** The run that this peer appends to. */
  #own: OwnRun | undefined;
  #time = 0;

  constructor(array: YArray<unknown>, writer: DocWriter) {
    this.array = array;
    this.#writer = writer;
  }

  /** Comes after every change to the array or a run. */
  invalidate(): void {
    this.#runs = undefined;
  }

  /** Those of all runs, in the order in which every peer draws them. */
  get entries(): RunEntry[] {
    return this.#read()
      .flatMap(({ entries }) => entries)
      .sort(inOrder);
  }

  get hashes(): string[] {
    return this.#read().flatMap(({ sources }) => [...sources.keys()]);
  }

  copiesOf(hash: string): SourceCopy[] {
    return this.#read()
      .map(({ sources }) => sources.get(hash))
      .filter((copy) => copy !== undefined);
  }

  /** Whether this peer's open run has a source. Any other copy might be deleted before its next entry arrives. */
  owns(hash: string): boolean {
    return this.#own?.hashes.has(hash) ?? false;
  }

  /** Makes this peer's next entry later than all that there are. */
  advanceTime(): void {
    this.#time = Math.max(this.#time, this.entries.at(-1)?.time ?? 0);
  }

  appendEntry(bytes: Uint8Array): Item {
    const item = this.#append(Kind.ENTRY, (out) => {
      out.count(++this.#time);
      out.raw(bytes);
    });
    if (++this.#open().entries === RUN_ENTRIES) this.seal();
    return item;
  }

  /** Returns the copy as the document holds it. */
  appendSource(hash: string, copy: SourceCopy): SourceCopy {
    this.#open().hashes.add(hash);
    return copy.map((piece, i) => {
      const item = this.#append(Kind.PIECE, (out) => {
        out.raw(fromHex(hash));
        out.count(copy.length - 1 - i);
        out.raw(piece);
      });
      return (this.#partOf(item) as Piece).bytes;
    });
  }

  seal(): void {
    if (this.#own) this.#append(Kind.SEAL, () => {});
    this.#own = undefined;
  }

  /** The sealed runs whose entries are all in `absorbed`, and that hold none of the sources `inUse`. */
  spent(absorbed: ReadonlySet<Item>, inUse: ReadonlySet<unknown>): Item[] {
    return this.#read()
      .filter(({ sealed, entries }) => sealed && entries.every(({ item }) => absorbed.has(item)))
      .filter(({ sources }) => ![...sources.keys()].some((hash) => inUse.has(hash)))
      .map(({ item }) => item);
  }

  #open(): OwnRun {
    if (this.#own) return this.#own;
    // This library takes only types from Yjs, so that it cannot load a second copy of it.
    const array = new (this.array.constructor as typeof YArray)<unknown>();
    this.#writer.push(this.array, array);
    this.#own = { array, entries: 0, hashes: new Set() };
    return this.#own;
  }

  #append(kind: number, write: (out: ByteWriter) => void): Item {
    const out = new ByteWriter();
    out.count(kind);
    write(out);
    return this.#writer.push(this.#open().array, out.finish());
  }

  #partOf(item: Item): Part {
    const part = this.#parts.get(item) ?? decodePart(item);
    this.#parts.set(item, part);
    return part;
  }

  #read(): Run[] {
    this.#runs ??= liveItems(this.array)
      .filter((item) => contentOf(item) instanceof this.array.constructor)
      .map((item) => this.#readRun(item));
    return this.#runs;
  }

  #readRun(item: Item): Run {
    const run: Run = { item, entries: [], sources: new Map(), sealed: false };
    const pieces: Uint8Array<ArrayBuffer>[] = [];
    for (const child of liveItems(contentOf(item) as YArray<unknown>)) {
      const part = this.#partOf(child);
      if (part.kind === Kind.ENTRY) {
        run.entries.push(part);
      } else if (part.kind === Kind.PIECE) {
        pieces.push(part.bytes);
        if (part.toCome === 0) run.sources.set(part.hash, pieces.splice(0));
      } else if (part.kind === Kind.SEAL) {
        run.sealed = true;
      }
    }
    return run;
  }
}
