// A Yjs document that holds what peers start from, and their edits. It lies in this browser and on a relay.

import { batch, signal } from '@preact/signals';
import type { Output } from 'texpatch/layers';
import { RelayLink, SharedSurface } from 'texpatch/sync';
import { SharedStack } from 'texpatch/sync/layers';
import { WebsocketProvider } from 'y-websocket';
import { Doc } from 'yjs';
import type { Sharer } from '../document/build.ts';
import type { Material, StackHistory } from '../document/material.ts';
import type { Snapshot } from '../document/snapshot.ts';
import { report } from '../feedback/faults.ts';
import { notify } from '../feedback/notices.ts';
import { type Progress, unlessAborted } from '../feedback/tasks.ts';
import { RoomDisk } from './disk.ts';
import { MAP, readStart, versionOfStart, writeStart } from './encoding.ts';
import { type Address, databaseOf, relayOf } from './link.ts';
import { Presence } from './presence.ts';

/** A stroke takes far longer to draw than a patch, so a newcomer is left fewer to draw than by default. */
const UNDO_DEPTH = 100;
/** The log of a room of version 1. */
const OLD_LOG = 'texpatch/surface/main';

const TITLES: Readonly<Record<string, string>> = {
  drift: 'This copy differed from the others',
  'late-undo': 'An undo came too late',
};

export class Room implements Sharer {
  readonly address: Address;
  /** While it is false, edits stay here, and they go to the others later. */
  readonly connected = signal(false);
  /** Whether the relay has stored all that the document holds. */
  readonly delivered = signal(false);
  readonly transfer = signal<RelayLink['progress']>(undefined);
  /** How often an editor of version 1 has added to the room since the work was built. */
  readonly oldEdits = signal(0);
  readonly presence: Presence;
  /** What every peer starts from. A room has it once `offer` or `receive` is done. */
  start!: Snapshot;
  readonly #doc = new Doc();
  readonly #disk: RoomDisk;
  readonly #provider: WebsocketProvider;
  readonly #link: RelayLink;

  constructor(address: Address) {
    this.address = { ...address, relay: relayOf(address.relay) };
    this.#disk = new RoomDisk(address, this.#doc);
    const provider = new WebsocketProvider(this.address.relay, address.id, this.#doc, {
      connect: false,
    });
    this.#provider = provider;
    this.#link = new RelayLink(provider);
    this.presence = new Presence(provider.awareness, () => provider.synced);
    provider.on('sync', (synced) => {
      this.connected.value = synced;
    });
    this.#link.watch(() => this.#linkChanged());
    this.#doc.getArray(OLD_LOG).observe((_, { local }) => local || this.oldEdits.value++);
  }

  get drawOldLog(): Sharer['drawOldLog'] {
    return versionOfStart(this.#doc) === 1 ? this.#drawOldLog : undefined;
  }

  async offer(snapshot: Snapshot, progress: Progress): Promise<void> {
    await this.#connect();
    await this.#reach(progress);
    await writeStart(this.#doc, snapshot, progress);
    this.start = snapshot;
  }

  /** Takes the start from this browser if it has the room, or else from the relay. If that lacks it too, it may `wait`. */
  async receive(progress: Progress, wait = true): Promise<void> {
    const map = this.#doc.getMap(MAP);
    await this.#connect();
    if (!map.has('start')) await this.#reach(progress);
    if (!map.has('start') && !wait)
      throw new Error('Neither this browser nor the relay has that room.');
    // Its host may still be sending it.
    while (!map.has('start')) {
      await unlessAborted(
        new Promise((resolve) => this.#doc.once('update', resolve)),
        progress.signal,
      );
    }
    this.start = await readStart(this.#doc);
  }

  historyFor({ stack, shell }: Material, index: number): StackHistory {
    return new SharedStack(stack, this.#doc, {
      name: String(index),
      meshes: shell && [shell.mesh, ...shell.layouts.values()],
      undoDepth: UNDO_DEPTH,
      confirm: this.#link.confirm,
      onError: (error) => report(TITLES[error.code] ?? 'A shared edit could not be drawn', error),
    });
  }

  /** Resolves when this browser has stored all that the document holds. */
  stored(): Promise<void> {
    return this.#disk.stored();
  }

  leave(): void {
    this.presence.leave();
    this.#link.destroy();
    this.#provider.destroy();
    this.#doc.destroy();
  }

  /** After `leave`: frees this browser's copy, unless it has edits that the relay lacks. */
  forget(): void {
    if (this.delivered.peek()) indexedDB.deleteDatabase(databaseOf(this.address));
  }

  /** What this browser has comes first, so that the relay sends only the rest. */
  async #connect(): Promise<void> {
    // If storage cannot be used at all, the first autosave says why.
    await this.#disk.open().catch(() => {});
    this.#provider.connect();
  }

  #linkChanged(): void {
    const { delivered, progress, refusal } = this.#link;
    batch(() => {
      this.delivered.value = delivered;
      this.transfer.value = progress;
    });
    if (refusal && this.start)
      notify({
        tone: 'error',
        title: 'The relay takes no more',
        detail: `${refusal} Your edits stay in this browser.`,
      });
  }

  /** Rejects if the first connection fails. The provider alone would retry a wrong address for ever. */
  async #reach({ signal, onProgress }: Progress): Promise<void> {
    const provider = this.#provider;
    const silent = `No relay answers at ${this.address.relay}. Start one with “npm run relay”, or check the address.`;
    let answered = false;
    const reached = new Promise((resolve, reject) => {
      provider.once('sync', resolve);
      provider.on('status', ({ status }) => {
        answered ||= status === 'connected';
      });
      provider.on('connection-close', () => answered || reject(new Error(silent)));
      provider.on('closed', ({ reason }) => reject(new Error(reason)));
    });
    const stop = this.transfer.subscribe((it) => it && onProgress(it.done / it.total));
    await unlessAborted(reached, signal).finally(stop);
  }

  /** The old log is part of the start now. One entry in today's format tells old editors to update. */
  readonly #drawOldLog = async (map: Output): Promise<void> => {
    this.oldEdits.value = 0;
    const shared = new SharedSurface(map, this.#doc, { undoDepth: Infinity });
    await shared.settled();
    const editor = this.#doc.getMap(MAP);
    if (!editor.has('upgraded')) {
      shared.fill([0, 0, 0, 0], { x: 0, y: 0, width: 0, height: 0 });
      shared.commit();
      editor.set('upgraded', true);
    }
    shared.destroy();
  };
}
