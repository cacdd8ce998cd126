// A room in memory: its document, who is there, and the answer to each message.

import * as decoding from 'lib0/decoding';
import { Awareness, applyAwarenessUpdate, removeAwarenessStates } from 'y-protocols/awareness';
import { messageYjsSyncStep1, messageYjsSyncStep2, messageYjsUpdate } from 'y-protocols/sync';
import * as Y from 'yjs';
import { RELAY_MESSAGE } from '../../src/sync/relay-link.ts';
import type { Connection } from './connection.ts';
import type { DataFolder } from './data-folder.ts';
import { type Limits, roomTooLarge } from './limits.ts';
import { awarenessMessage, encodeMessage, MESSAGE } from './messages.ts';
import { RoomStore } from './room-store.ts';
import { checkUpdate } from './updates.ts';

type AwarenessChange = Record<'added' | 'updated' | 'removed', number[]>;

/** No update leaves a room before it is on disk, so what a peer got from the relay is stored. */
export class Room {
  readonly store: RoomStore;
  readonly #doc = new Y.Doc();
  readonly #awareness = new Awareness(this.#doc);
  readonly #limits: Limits;
  readonly #onStoreError: (error: Error) => void;
  readonly #peers = new Set<Connection>();
  /** Peers whose sync step 2 is queued. The others will get every update so far in theirs. */
  readonly #subscribers = new Set<Connection>();
  /** The peer that last spoke for each client of the awareness. */
  readonly #owners = new Map<number, unknown>();
  /** The size when last measured, plus the updates since. It counts what they deleted too. */
  #estimatedBytes = 0;

  constructor(
    folder: DataFolder,
    name: string,
    limits: Limits,
    onStoreError: (error: Error) => void,
  ) {
    this.store = new RoomStore(folder, name, this.#doc);
    this.#limits = limits;
    this.#onStoreError = onStoreError;
    this.#awareness.setLocalState(null);
    this.#awareness.on('update', this.#onAwareness);
  }

  async load(): Promise<void> {
    this.#estimatedBytes = await this.store.load();
  }

  async close(): Promise<void> {
    this.#awareness.destroy();
    await this.store.close();
  }

  join(peer: Connection): void {
    this.#peers.add(peer);
    this.#sendStep1(peer);
    if (this.#awareness.getStates().size > 0) peer.send(awarenessMessage(this.#awareness));
  }

  leave(peer: Connection): void {
    this.#peers.delete(peer);
    this.#subscribers.delete(peer);
    const clients = [...this.#owners].filter(([, owner]) => owner === peer).map(([id]) => id);
    removeAwarenessStates(this.#awareness, clients, null);
  }

  /** Throws a `Refusal` at a limit, and any other error for a malformed message. */
  receive(peer: Connection, message: Uint8Array): void {
    const decoder = decoding.createDecoder(message);
    const type = decoding.readVarUint(decoder);
    if (type === MESSAGE.sync) {
      this.#sync(peer, decoding.readVarUint(decoder), readBytes(decoder));
    } else if (type === MESSAGE.awareness) {
      applyAwarenessUpdate(this.#awareness, readBytes(decoder), peer);
    } else if (type === MESSAGE.queryAwareness) {
      peer.send(awarenessMessage(this.#awareness));
    } else if (type === RELAY_MESSAGE.request) {
      const [id, wantsStep1] = [decoding.readVarUint(decoder), decoding.readVarUint(decoder)];
      peer.hasLink = true;
      if (wantsStep1) this.#sendStep1(peer);
      peer.acknowledge(id, this.store.stored());
    } else {
      throw new RangeError(`no message has type ${type}`);
    }
  }

  #sendStep1(peer: Connection): void {
    peer.send(encodeMessage(MESSAGE.sync, messageYjsSyncStep1, Y.encodeStateVector(this.#doc)));
  }

  /** `readSyncMessage` of y-protocols would answer in one message, and swallow a bad update. */
  #sync(peer: Connection, step: number, payload: Uint8Array): void {
    if (step === messageYjsSyncStep1) {
      peer.sendUpdate(Y.encodeStateAsUpdate(this.#doc, payload), this.store.stored(), true);
      this.#subscribers.add(peer);
    } else if (step === messageYjsSyncStep2 || step === messageYjsUpdate) {
      checkUpdate(payload);
      this.#checkSize(payload);
      this.#apply(peer, payload);
    } else {
      throw new RangeError(`no sync message has type ${step}`);
    }
  }

  #checkSize(update: Uint8Array): void {
    const fits = (more: Uint8Array): boolean =>
      this.#estimatedBytes + more.length <= this.#limits.maxRoomBytes;
    if (fits(update)) return;
    const news = Y.diffUpdate(update, Y.encodeStateVector(this.#doc));
    // An update starts with its count of clients. With none it only deletes, which a full room allows.
    if (news[0] === 0 || fits(news)) return;
    this.#estimatedBytes = Y.encodeStateAsUpdate(this.#doc).length;
    if (!fits(news)) throw roomTooLarge(this.#limits);
  }

  #apply(sender: Connection, update: Uint8Array): void {
    const doc = this.#doc;
    // Yjs holds back what depends on a missing update, and emits it once that arrives.
    const holdsBack = (): boolean => Boolean(doc.store.pendingStructs ?? doc.store.pendingDs);
    const heldBack = holdsBack();
    let change: Uint8Array | undefined;
    let toStore: Uint8Array | undefined;
    const onUpdate = (emitted: Uint8Array): void => {
      change = toStore = emitted;
    };
    doc.on('update', onUpdate);
    try {
      Y.applyUpdate(doc, update);
      // The next ack covers the part that was held back too.
      if (holdsBack()) toStore = update;
    } finally {
      // Even if Yjs threw halfway, the disk and the other peers must have what the document has.
      doc.off('update', onUpdate);
      if (toStore) this.#append(toStore);
      // The sender has the change, unless its update released someone else's.
      if (change) this.#forward(change, heldBack ? undefined : sender);
    }
  }

  #append(update: Uint8Array): void {
    this.#estimatedBytes += update.length;
    this.store.append(update);
    this.store.stored().catch(this.#onStoreError);
  }

  #forward(update: Uint8Array, except: Connection | undefined): void {
    for (const peer of this.#subscribers) {
      if (peer !== except) peer.sendUpdate(update, this.store.stored());
    }
  }

  readonly #onAwareness = ({ added, updated, removed }: AwarenessChange, origin: unknown): void => {
    for (const client of [...added, ...updated]) this.#owners.set(client, origin);
    for (const client of removed) this.#owners.delete(client);
    const message = awarenessMessage(this.#awareness, [...added, ...updated, ...removed]);
    for (const peer of this.#peers) peer.send(message);
  };
}

/** lib0's own reader would run past the message, into whatever shares its buffer. */
function readBytes(decoder: decoding.Decoder): Uint8Array {
  const length = decoding.readVarUint(decoder);
  const bytes = decoder.arr.subarray(decoder.pos, decoder.pos + length);
  if (bytes.length !== length) throw new RangeError('it is cut short');
  const fillsBuffer = bytes.byteOffset + length === bytes.buffer.byteLength;
  return fillsBuffer ? bytes : new Uint8Array(bytes);
}
