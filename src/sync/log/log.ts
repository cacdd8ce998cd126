// The entries of a document in the order in which every peer draws them: those of the log's own array, which
// peers append to until the first checkpoint, and then those of the runs.

import type { Item, Transaction, Array as YArray } from 'yjs';
import { PatchError } from '../../common/errors.ts';
import type { Size } from '../../common/rect.ts';
import type { Clocks } from '../checkpoint/store.ts';
import { decodeEntry, encodeEntry } from '../format.ts';
import { type Entry, sourcesOf } from './entry.ts';
import { contentOf, type DocWriter, isBytes, liveItems } from './items.ts';
import type { Runs } from './runs.ts';
import type { SourceStore } from './source-store.ts';

export class Log {
  readonly array: YArray<unknown>;
  /** As of the last `read`, and without those that are skipped. */
  readonly entries: Entry[] = [];
  /** Whether this peer's entries go to a run. */
  usesRuns = false;
  /** The last entry of each peer that the checkpoint holds. A download deletes those only at its end. */
  absorbed: Clocks = {};

  readonly #runs: Runs;
  readonly #store: SourceStore;
  readonly #writer: DocWriter;
  readonly #size: Size;
  readonly #onSkip: (entry: Entry, fault: string, index: number) => void;
  readonly #decoded = new WeakMap<Item, Entry>();
  /** The array's items as last read, each with the number of `entries` before it. */
  readonly #items: [item: Item, entriesBefore: number][] = [];
  /** How many of the array's values, and how many of `entries`, those hold. */
  #valueCount = 0;
  #arrayEntries = 0;
  /** Whether more may have happened to the array than insertions. */
  #readAll = true;

  constructor(
    array: YArray<unknown>,
    { runs, store, writer }: { runs: Runs; store: SourceStore; writer: DocWriter },
    size: Size,
    onSkip: (entry: Entry, fault: string, index: number) => void,
  ) {
    this.array = array;
    this.#runs = runs;
    this.#store = store;
    this.#writer = writer;
    this.#size = size;
    this.#onSkip = onSkip;
  }

  /** Comes after every change to the array. */
  changed({ deleteSet }: Transaction): void {
    if (deleteSet.clients.size > 0) this.reconsider();
  }

  /** Makes the next `read` judge every entry anew. */
  reconsider(): void {
    this.#readAll = true;
  }

  /** Brings `entries` up to date, and returns how many at its start are as they were. Throws for a newer format. */
  read(): number {
    const { entries } = this;
    const [kept, fresh] = this.#readAll ? [0, liveItems(this.array)] : this.#changedEnd();
    const unchanged = this.#items[kept]?.[1] ?? this.#arrayEntries;
    entries.length = unchanged;
    this.#items.length = kept;
    for (const item of fresh) {
      this.#items.push([item, entries.length]);
      this.#admit(item, contentOf(item), this.#items.length - 1);
    }
    [this.#valueCount, this.#arrayEntries] = [this.array.length, entries.length];
    this.#readAll = false;
    this.#runs.entries.forEach(({ item, bytes }, i) => {
      this.#admit(item, bytes, this.#items.length + i);
    });
    return unchanged;
  }

  /** All of the entry's sources are in the document. */
  append(entry: Entry): void {
    const hashes = entry.sources.map(({ hash }) => hash as string);
    const bytes = this.#encode(hashes, entry.ops);
    entry.item = this.usesRuns
      ? this.#runs.appendEntry(bytes)
      : this.#writer.push(this.array, bytes);
    this.#decoded.set(entry.item, entry);
  }

  /** Deletes the entries that a checkpoint holds, and the runs that nothing needs any more. */
  absorb(entries: readonly Entry[]): void {
    this.usesRuns = true;
    const absorbed = new Set(entries.map(({ item }) => item as Item));
    const staying = this.#items.flatMap(([item]) =>
      absorbed.has(item) ? [] : (this.#decoded.get(item) as Entry),
    );
    const inUse = new Set(sourcesOf(staying).map(({ hash }) => hash));
    const spent = this.#runs.spent(absorbed, inUse);
    this.#writer.delete(absorbed);
    this.#writer.delete(spent);
    // An older texpatch reads only this array. An empty entry of this version tells it to stop.
    if (!staying.some(isMarker)) this.#writer.push(this.array, this.#encode([], []));
  }

  #encode(hashes: readonly string[], ops: Entry['ops']): Uint8Array {
    return encodeEntry({ width: this.#size.width, height: this.#size.height, hashes, ops });
  }

  /** Walks back from the array's end until it has met all that was inserted. Gives the items from there on. */
  #changedEnd(): [kept: number, fresh: Item[]] {
    let kept = this.#items.length;
    let item = this.#items.at(-1)?.[0] ?? null;
    // Yjs may have joined an item of other values to its neighbour.
    if (!item || !isBytes(contentOf(item))) return [0, liveItems(this.array)];
    while (item.right) item = item.right;
    const fresh: Item[] = [];
    for (let toFind = this.array.length - this.#valueCount; item && toFind > 0; item = item.left) {
      if (item.deleted) continue;
      if (item === this.#items[kept - 1]?.[0]) kept--;
      else if (isBytes(contentOf(item))) toFind--;
      else return [0, liveItems(this.array)];
      fresh.push(item);
    }
    return [kept, fresh.reverse()];
  }

  #admit(item: Item, bytes: unknown, index: number): void {
    const entry = this.#decoded.get(item) ?? { ...this.#decode(bytes), item };
    this.#decoded.set(item, entry);
    if (item.id.clock <= this.absorbed[item.id.client]) return;
    const fault = entry.fault ?? this.#store.faultAmong(entry.sources);
    if (fault) this.#onSkip(entry, fault, index);
    else if (!isMarker(entry)) this.entries.push(entry);
  }

  #decode(bytes: unknown): Entry {
    try {
      const { version, hashes, ops } = decodeEntry(bytes, this.#size);
      return { sources: hashes.map((hash) => this.#store.ofHash(hash)), ops: [...ops], version };
    } catch (error) {
      if (error instanceof PatchError) throw error;
      return { sources: [], ops: [], fault: (error as Error).message };
    }
  }
}

const isMarker = ({ ops, fault }: Entry): boolean => ops.length === 0 && !fault;
