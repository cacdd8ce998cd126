import { IndexeddbPersistence } from 'y-indexeddb';
import type { Doc } from 'yjs';
import { type Address, databaseOf } from './link.ts';

/** Keeps a room's document in this browser, so that it opens, and takes edits, without the relay. */
export class RoomDisk {
  readonly #name: string;
  readonly #doc: Doc;
  #persistence: IndexeddbPersistence;

  constructor(address: Address, doc: Doc) {
    this.#name = databaseOf(address);
    this.#doc = doc;
    this.#persistence = this.#open();
  }

  /** Resolves when the document has what the browser had. Where storage cannot be used, that is nothing. */
  async loaded(): Promise<void> {
    const { _db: opening, whenSynced } = this.#persistence;
    await opening.then(
      () => whenSynced,
      () => {},
    );
  }

  /** Resolves when all updates so far are written. A read waits for the writes before it. */
  async stored(): Promise<void> {
    await this.loaded();
    const reading = (await this.#persistence._db).transaction('updates');
    await new Promise((resolve, reject) => {
      reading.oncomplete = resolve;
      reading.onabort = () => reject(reading.error);
    });
  }

  /** If site data is cleared, a new database gets the whole document. */
  #open(): IndexeddbPersistence {
    const persistence = new IndexeddbPersistence(this.#name, this.#doc);
    const reopen = (): void => {
      persistence.destroy();
      this.#persistence = this.#open();
    };
    persistence._db.then(
      (database) => database.addEventListener('close', reopen),
      () => {},
    );
    return persistence;
  }
}
