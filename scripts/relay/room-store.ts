// One room on disk: a LevelDB of Yjs updates, in y-leveldb's layout.

import { existsSync } from 'node:fs';
import { getCurrentUpdateClock, getLevelUpdates, LeveldbPersistence } from 'y-leveldb';
import * as Y from 'yjs';
import type { DataFolder } from './data-folder.ts';
import { MIB } from './limits.ts';
import { splitUpdate } from './updates.ts';

/** The document's name inside its database, which holds no other. */
const DOC = 'room';
const updateKey = (clock: number): Key => ['v1', DOC, 'update', clock];

/** LevelDB copies a value whole several times, so a compacted room is written in values of this size. */
const VALUE_BYTES = 4 * MIB;
/** Small updates that wait for the disk share one write, up to this many. */
const MAX_BATCH = 64;
/** What an update counts for, beside its bytes, so that many small ones also lead to a compaction. */
const UPDATE_COST_BYTES = 1024;

type Key = (string | number)[];

/** The part of y-leveldb's `Level` that is used directly. */
interface Level {
  open(): Promise<void>;
  close(): Promise<void>;
  put(key: Key, value: Uint8Array, options?: { sync: boolean }): Promise<void>;
  clear(range: { gte: Key; lt: Key }): Promise<void>;
  compactRange(start: Key, end: Key): Promise<void>;
}

interface Database {
  readonly persistence: InstanceType<typeof LeveldbPersistence>;
  readonly level: Level;
}

async function openDatabase(path: string): Promise<Database> {
  // Texels arrive compressed already.
  const persistence = new LeveldbPersistence(path, { levelOptions: { compression: false } });
  const level: Level = await persistence._transact(async (level) => level);
  await level.open();
  // y-leveldb has no option to wait for the disk, and an ack promises just that.
  const put = level.put.bind(level);
  level.put = (key, value) => put(key, value, { sync: true });
  return { persistence, level };
}

/** y-leveldb logs an error and resolves to null. */
async function orThrow(write: Promise<unknown>): Promise<void> {
  if ((await write) === null) throw new Error('LevelDB could not write.');
}

export class RoomStore {
  readonly #folder: DataFolder;
  readonly #name: string;
  readonly #doc: Y.Doc;
  #database: Database | undefined;
  /** The last disk operation. Once one has failed, so do all that follow. */
  #tail: Promise<void> = Promise.resolve();
  /** The last write of an update. An ack need not wait for a compaction that follows it. */
  #stored = this.#tail;
  /** Updates whose write is queued and has not begun. */
  #batch: Uint8Array[] | undefined;
  /** The room's size at the last compaction that was queued, and what was appended since. */
  #compactedBytes = 0;
  #appendedBytes = 0;

  constructor(folder: DataFolder, name: string, doc: Y.Doc) {
    this.#folder = folder;
    this.#name = name;
    this.#doc = doc;
  }

  /** Applies what is stored to the document, and gives its size in bytes. */
  async load(): Promise<number> {
    const path = this.#folder.pathOf(this.#name);
    if (!existsSync(path)) return 0;
    this.#database = await openDatabase(path);
    // `getYDoc` would swallow an error, and write a long history back as one huge value.
    const updates = await getLevelUpdates(this.#database.level, DOC);
    this.#doc.transact(() => {
      for (const update of updates) Y.applyUpdate(this.#doc, update);
    });
    const bytes = updates.reduce((sum, { length }) => sum + length, 0);
    this.#compactedBytes = (await this.#database.persistence.getMeta(DOC, 'compactedBytes')) ?? 0;
    this.#appendedBytes = Math.max(bytes - this.#compactedBytes, 0);
    return bytes;
  }

  /** Queues the last update that was applied to the document. It is written whole or not at all. */
  append(update: Uint8Array): void {
    const small = update.length < VALUE_BYTES / MAX_BATCH;
    if (small && this.#batch && this.#batch.length < MAX_BATCH) {
      this.#batch.push(update);
    } else {
      const batch = [update];
      this.#batch = small ? batch : undefined;
      this.#enqueue(async ({ persistence }) => {
        if (this.#batch === batch) this.#batch = undefined;
        await orThrow(persistence.storeUpdate(DOC, Y.mergeUpdates(batch)));
      });
      this.#stored = this.#tail;
    }
    this.#appendedBytes += update.length + UPDATE_COST_BYTES;
    // Waiting until the room has doubled keeps the work of compacting linear.
    if (this.#appendedBytes > Math.max(this.#compactedBytes, VALUE_BYTES)) this.compact();
  }

  /** Resolves when all that was appended so far is on disk, and rejects if it never will be. */
  stored(): Promise<void> {
    return this.#stored;
  }

  /** Queues the replacement of the history by the document as it is, without its deleted content. */
  compact(): void {
    if (this.#appendedBytes === 0) return;
    // Taken now, the snapshot holds just what is written before it. If it held more, a kill
    // between its pieces would leave half a transaction on disk.
    const snapshot = Y.encodeStateAsUpdate(this.#doc);
    this.#compactedBytes = snapshot.length;
    this.#appendedBytes = 0;
    this.#batch = undefined;
    this.#enqueue(async ({ persistence, level }) => {
      const end = updateKey((await getCurrentUpdateClock(level, DOC)) + 1);
      let bytes = 0;
      for (const { piece } of splitUpdate(snapshot, VALUE_BYTES)) {
        await orThrow(persistence.storeUpdate(DOC, piece));
        bytes += piece.length;
      }
      await orThrow(persistence.setMeta(DOC, 'compactedBytes', bytes));
      // LevelDB frees a value only by merging it with a deletion from another table. Compacting an
      // empty range writes what it has in memory to a table.
      await level.compactRange(end, end);
      // The old updates go only once the new ones are whole, so a kill in between loses nothing.
      await level.clear({ gte: updateKey(0), lt: end });
      await level.compactRange(updateKey(0), end);
    });
  }

  /** Finishes what is queued, and closes the database even if that fails. */
  async close(): Promise<void> {
    try {
      await this.#tail;
    } finally {
      await this.#database?.level.close();
    }
  }

  #enqueue(operation: (database: Database) => Promise<void>): void {
    this.#tail = this.#tail.then(async () => operation(this.#database ?? (await this.#create())));
    // Callers hear of a failure from `stored` and `close`.
    this.#tail.catch(() => {});
  }

  async #create(): Promise<Database> {
    this.#folder.createRoom(this.#name);
    this.#database = await openDatabase(this.#folder.pathOf(this.#name));
    await orThrow(this.#database.persistence.setMeta(DOC, 'name', this.#name));
    return this.#database;
  }
}
