// Which rooms are in memory: each is loaded for its first peer, and unloaded soon after its last.

import { collectGarbageSoon } from './collect-garbage.ts';
import { type Connection, GOING_AWAY, INTERNAL_ERROR } from './connection.ts';
import { type DataFolder, roomIdOf } from './data-folder.ts';
import { type Limits, tooManyRooms } from './limits.ts';
import { Room } from './room.ts';

interface OpenRoom {
  readonly name: string;
  readonly room: Room;
  /** Resolves when loading is over. If it failed, the peers are closed by then. */
  readonly loaded: Promise<void>;
  readonly peers: Set<Connection>;
  idleTimer?: NodeJS.Timeout;
}

/** A peer's place in a room. Its calls take effect in order, once the room is loaded. */
export interface Membership {
  whenLoaded(action: (room: Room) => void): void;
  leave(): void;
}

export class Rooms {
  readonly #folder: DataFolder;
  readonly #limits: Limits;
  readonly #open = new Map<string, OpenRoom>();
  /** A room's database must close before it can open again. */
  readonly #closing = new Map<string, Promise<void>>();

  constructor(folder: DataFolder, limits: Limits) {
    this.#folder = folder;
    this.#limits = limits;
  }

  /** How many rooms are in memory. */
  get loadedCount(): number {
    return this.#open.size + this.#closing.size;
  }

  /** Throws a `Refusal` if the room would be one too many. */
  join(name: string, peer: Connection): Membership {
    const entry = this.#open.get(name) ?? this.#load(name);
    clearTimeout(entry.idleTimer);
    entry.peers.add(peer);
    const whenLoaded = (action: (room: Room) => void): void => {
      void entry.loaded.then(() => this.#isOpen(entry) && action(entry.room));
    };
    whenLoaded((room) => room.join(peer));
    return {
      whenLoaded,
      leave: () => {
        entry.peers.delete(peer);
        whenLoaded((room) => {
          room.leave(peer);
          if (entry.peers.size > 0) return;
          clearTimeout(entry.idleTimer);
          entry.idleTimer = setTimeout(() => {
            room.store.compact();
            this.#unload(entry, GOING_AWAY, 'The room is idle.');
          }, 1000 * this.#limits.idleSeconds);
        });
      },
    };
  }

  /** Resolves when every update that was received is on disk. */
  async close(): Promise<void> {
    for (const entry of this.#open.values())
      this.#unload(entry, GOING_AWAY, 'The relay is stopping.');
    await Promise.all(this.#closing.values());
  }

  #isOpen(entry: OpenRoom): boolean {
    return this.#open.get(entry.name) === entry;
  }

  #load(name: string): OpenRoom {
    const ids = new Set([...this.#folder.roomIds(), ...[...this.#open.keys()].map(roomIdOf)]);
    if (!ids.has(roomIdOf(name)) && ids.size >= this.#limits.maxRooms) {
      throw tooManyRooms(this.#limits);
    }
    // The room in memory may now hold more than the disk. Its peers reconnect, and send that again.
    const fail = (error: Error): void => {
      if (!this.#isOpen(entry)) return;
      this.#warn(name, error);
      this.#unload(entry, INTERNAL_ERROR, 'The relay could not read or write the room.');
    };
    const room = new Room(this.#folder, name, this.#limits, fail);
    const loaded = Promise.resolve(this.#closing.get(name))
      .then(() => room.load())
      .catch(fail);
    const entry: OpenRoom = { name, room, loaded, peers: new Set() };
    this.#open.set(name, entry);
    return entry;
  }

  #unload({ name, room, loaded, peers, idleTimer }: OpenRoom, code: number, reason: string): void {
    this.#open.delete(name);
    clearTimeout(idleTimer);
    for (const peer of peers) peer.close(code, reason);
    const closed = loaded
      .then(() => room.close())
      .catch((error) => (code === INTERNAL_ERROR ? undefined : this.#warn(name, error)))
      .then(() => {
        if (this.#closing.get(name) === closed) this.#closing.delete(name);
        collectGarbageSoon();
      });
    this.#closing.set(name, closed);
  }

  #warn(name: string, { message, cause }: Error): void {
    const detail = cause instanceof Error ? ` (${cause.message})` : '';
    console.warn(`Closed the room in ${this.#folder.pathOf(name)}: ${message}${detail}`);
  }
}
