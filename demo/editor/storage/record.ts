// Each document has a record of its own. The tab that has it open holds a lock on it, so no two tabs ever write to one.

import { isBlob, mapLeaves } from '../common/leaves.ts';
import { type Basis, type Snapshot, type Tile, tileKey } from '../document/snapshot.ts';
import { copyToMemory } from '../files/kinds.ts';
import type { Address } from '../share/link.ts';
import { database, type Head, type TileKey } from './database.ts';

const STORES = ['heads', 'bases', 'tiles'] as const;
/** In the tab's session storage, which a reload keeps. */
const OWN_RECORD = 'texpatch-slot';
/** How long the page before a reload may take to let go of its lock. */
const HANDOVER_MS = 1500;

export interface Save {
  readonly record: SaveRecord;
  readonly snapshot: Snapshot;
  readonly room?: Address | undefined;
}

export class SaveRecord {
  readonly id: string;
  /** Releases the lock, so that another tab can claim the record. */
  readonly release: () => void;
  /** What the database holds. */
  #basis: Basis | undefined;
  #tiles = new Map<string, Tile>();

  private constructor(id: string, release: () => void) {
    this.id = id;
    this.release = release;
  }

  /** Gives nothing if another tab has it. */
  static async claim(id: string): Promise<SaveRecord | undefined> {
    // A free lock is taken with no deadline, which on a busy machine could pass before the answer.
    const record = await SaveRecord.#lock(id, { ifAvailable: true });
    if (record || id !== sessionStorage.getItem(OWN_RECORD)) return record;
    return SaveRecord.#lock(id, { signal: AbortSignal.timeout(HANDOVER_MS) });
  }

  static #lock(id: string, options: LockOptions): Promise<SaveRecord | undefined> {
    return new Promise((resolve) => {
      const hold = (lock: Lock | null): unknown =>
        lock ? new Promise<void>((free) => resolve(new SaveRecord(id, free))) : resolve(undefined);
      navigator.locks.request(`texpatch-slot ${id}`, options, hold).catch(() => resolve(undefined));
    });
  }

  static async fresh(): Promise<SaveRecord> {
    return (await SaveRecord.claim(crypto.randomUUID())) as SaveRecord;
  }

  /** The saves in the order in which to offer them: this tab's own, and then the newest. */
  static async list(): Promise<Head[]> {
    const own = sessionStorage.getItem(OWN_RECORD);
    const heads = await (await database()).getAll('heads');
    return heads.sort(
      (a, b) => Number(b.id === own) - Number(a.id === own) || b.savedAt - a.savedAt,
    );
  }

  /** Makes it the one that a reload of this tab returns to. */
  own(): void {
    sessionStorage.setItem(OWN_RECORD, this.id);
  }

  /** Its blobs are copies, which outlast the database. */
  async read(): Promise<Save | undefined> {
    const reading = (await database()).transaction(STORES);
    const [head, basis, tiles] = await Promise.all([
      reading.objectStore('heads').get(this.id),
      reading.objectStore('bases').get(this.id),
      reading.objectStore('tiles').getAll(this.#allTiles),
    ]);
    if (!head || !basis) return undefined;
    const { layers, unexported, room } = head;
    const copied = (await mapLeaves({ basis, tiles }, isBlob, copyToMemory)) as Snapshot;
    return { record: this, snapshot: this.#holds({ ...copied, layers, unexported }), room };
  }

  /** Writes what differs from the last write, in one transaction: all of it lands, or none. */
  async write(snapshot: Snapshot, room: Address | undefined): Promise<void> {
    const { id } = this;
    const { basis, layers, tiles, unexported } = snapshot;
    const writing = (await database()).transaction(STORES, 'readwrite');
    const [heads, store] = [writing.objectStore('heads'), writing.objectStore('tiles')];
    // Without its head, the save was deleted behind this tab's back, and all of it is written again.
    if (!(await heads.getKey(id))) this.#forget();
    const kept = new Set(tiles.map(tileKey));
    const gone = [...this.#tiles.values()].filter((tile) => !kept.has(tileKey(tile)));
    const changed = tiles.filter((tile) => this.#tiles.get(tileKey(tile)) !== tile);
    const keyOf = ({ x, y, surface }: Tile): TileKey =>
      surface ? [id, x, y, surface] : [id, x, y];

    await committed(writing, [
      heads.put({ id, name: basis.name, savedAt: Date.now(), unexported, layers, room }),
      basis !== this.#basis && writing.objectStore('bases').put(basis, id),
      ...gone.map((tile) => store.delete(keyOf(tile))),
      ...changed.map((tile) => store.put(tile, keyOf(tile))),
    ]);
    this.#holds(snapshot);
  }

  async clear(): Promise<void> {
    const writing = (await database()).transaction(STORES, 'readwrite');
    await committed(writing, [
      writing.objectStore('heads').delete(this.id),
      writing.objectStore('bases').delete(this.id),
      writing.objectStore('tiles').delete(this.#allTiles),
    ]);
    this.#forget();
  }

  #forget(): void {
    this.#basis = undefined;
    this.#tiles.clear();
  }

  get #allTiles(): IDBKeyRange {
    return IDBKeyRange.bound([this.id], [this.id, Infinity]);
  }

  #holds(snapshot: Snapshot): Snapshot {
    this.#basis = snapshot.basis;
    this.#tiles = new Map(snapshot.tiles.map((tile) => [tileKey(tile), tile]));
    return snapshot;
  }
}

/** Rejects with the transaction's error, which names the cause. Its requests report only an abort. */
async function committed(
  transaction: { readonly done: Promise<void>; readonly error: DOMException | null },
  requests: readonly unknown[],
): Promise<void> {
  await Promise.all([transaction.done, ...requests]).catch((error) => {
    throw transaction.error ?? error;
  });
}
