import type { Array as YArray } from 'yjs';
import { PatchError } from '../common/errors.ts';
import type { Size } from '../common/rect.ts';
import { decodeEntry, encodeEntry } from './format.ts';
import type { Entry } from './replay.ts';
import type { SourceStore } from './source-store.ts';

/** The document's array of encoded entries, as entries. Each is decoded once. */
export class Log {
  readonly array: YArray<unknown>;
  readonly #store: SourceStore;
  readonly #size: Size;
  /** Yjs gives the same object for an item every time. */
  #entries = new Map<unknown, Entry>();

  constructor(array: YArray<unknown>, store: SourceStore, size: Size) {
    this.array = array;
    this.#store = store;
    this.#size = size;
  }

  /** Throws if an entry is of a newer format. */
  read(): Entry[] {
    const items = this.array.toArray();
    const known = this.#entries;
    this.#entries = new Map(items.map((item) => [item, known.get(item) ?? this.#decode(item)]));
    return items.map((item) => this.#entries.get(item) as Entry);
  }

  /** All of the entry's sources are in the document. */
  append(entry: Entry, origin: unknown): void {
    const { width, height } = this.#size;
    const hashes = entry.sources.map(({ hash }) => hash as string);
    const item = encodeEntry({ width, height, hashes, ops: entry.ops });
    const { array } = this;
    array.doc?.transact(() => {
      array.push([item]);
      // Yjs keeps a copy of the bytes.
      this.#entries.set(array.get(array.length - 1), entry);
    }, origin);
  }

  remove(entry: Entry, origin: unknown): void {
    const index = this.array.toArray().findLastIndex((item) => this.#entries.get(item) === entry);
    if (index >= 0) this.array.doc?.transact(() => this.array.delete(index), origin);
  }

  #decode(item: unknown): Entry {
    try {
      const { version, width, height, hashes, ops } = decodeEntry(item);
      if (width !== this.#size.width || height !== this.#size.height) {
        throw new RangeError(`it is for a surface of ${width} × ${height}`);
      }
      return { sources: hashes.map((hash) => this.#store.ofHash(hash)), ops: [...ops], version };
    } catch (error) {
      if (error instanceof PatchError) throw error;
      return { sources: [], ops: [], fault: (error as Error).message };
    }
  }
}
