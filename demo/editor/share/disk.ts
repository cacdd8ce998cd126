import { IndexeddbPersistence } from 'y-indexeddb';
import type { Doc } from 'yjs';
import { type Address, databaseOf } from './link.ts';

/** Keeps a room's document in this browser, so that it opens, and takes edits, without the relay. */
export class RoomDisk {
  readonly #name: string;
  readonly #doc: Doc;
  /** None once its database has been closed from outside, as when site data is cleared. */
  #persistence: IndexeddbPersistence | undefined;

  constructor(address: Address, doc: Doc) {
    this.#name = databaseOf(address);
    this.#doc = doc;
  }

  /** Resolves when the document has what the browser had, and the browser all that the document had. */
  async open(): Promise<IDBDatabase> {
    const persistence = this.#persistence ?? new IndexeddbPersistence(this.#name, this.#doc);
    const end = (): void => {
      persistence.destroy().catch(() => {});
      if (this.#persistence === persistence) this.#persistence = undefined;
    };
    this.#persistence = persistence;
    try {
      const database = await persistence._db;
      Object.assign(database, { onclose: end, onversionchange: end });
      await persistence.whenSynced;
      return database;
    } catch (error) {
      end();
      throw error;
    }
  }

  /** Resolves when all updates so far are written. A read waits for the writes before it. */
  async stored(): Promise<void> {
    const reading = (await this.open()).transaction('updates');
    await new Promise((resolve, reject) => {
      reading.oncomplete = resolve;
      reading.onabort = () => reject(reading.error);
    });
  }
}
