// A Yjs document on a relay, which holds the texture that peers start from, and their edits.

import { signal } from '@preact/signals';
import { SharedSurface } from 'texpatch/sync';
import { WebsocketProvider } from 'y-websocket';
import { Doc } from 'yjs';
import type { EditTarget } from '../document/edit-target.ts';
import type { Snapshot } from '../document/snapshot.ts';
import type { AnySurface } from '../document/work.ts';
import { report } from '../feedback/faults.ts';
import { type Progress, unlessAborted } from '../feedback/tasks.ts';
import { decodeSnapshot, encodeSnapshot } from './encoding.ts';
import { type Address, relayOf } from './link.ts';

const MAP = 'texpatch/editor';

export class Room {
  readonly address: Address;
  /** While it is false, edits stay here, and they go to the others later. */
  readonly connected = signal(false);
  /** How many others are in the room. */
  readonly peers = signal(0);
  /** What every peer starts from. A room has it once `offer` or `receive` is done. */
  start!: Snapshot;
  readonly #doc = new Doc();
  readonly #provider: WebsocketProvider;

  constructor(address: Address) {
    this.address = { ...address, relay: relayOf(address.relay) };
    this.#provider = new WebsocketProvider(this.address.relay, address.id, this.#doc);
    const { awareness } = this.#provider;
    this.#provider.on('sync', (synced) => {
      this.connected.value = synced;
    });
    awareness.on('change', () => {
      this.peers.value = awareness.getStates().size - 1;
    });
    // Others hear of a peer only once it has set a state.
    awareness.setLocalState({});
    addEventListener('pagehide', this.#clearPresence);
  }

  async offer(snapshot: Snapshot, progress: Progress): Promise<void> {
    await this.#reach(progress.signal);
    this.#doc.getMap(MAP).set('start', await encodeSnapshot(snapshot, progress));
    this.start = snapshot;
  }

  /** Waits for the texture, which a relay that has restarted gets again from any peer. */
  async receive({ signal }: Progress): Promise<void> {
    await this.#reach(signal);
    const map = this.#doc.getMap(MAP);
    while (!map.has('start')) {
      await unlessAborted(new Promise((resolve) => this.#doc.once('update', resolve)), signal);
    }
    this.start = await decodeSnapshot(map.get('start'));
  }

  readonly editTargetFor = (surface: AnySurface): EditTarget => {
    const onError = (error: Error): void => report('A shared edit could not be drawn', error);
    const shared = new SharedSurface(surface, this.#doc, { onError });
    return {
      paintable: shared,
      apply: (source, options) => shared.apply(source, options),
      undoStatus: () => ({ undoCount: shared.undoCount, redoCount: shared.redoCount }),
      commit: () => shared.commit(),
      discard: () => shared.discard(),
      revert: (rect) => shared.revert(rect),
      undo: () => shared.undo(),
      redo: () => shared.redo(),
      settled: () => shared.settled(),
      destroy: () => shared.destroy(),
    };
  };

  leave(): void {
    removeEventListener('pagehide', this.#clearPresence);
    this.#provider.destroy();
    this.#doc.destroy();
  }

  readonly #clearPresence = (): void => this.#provider.awareness.setLocalState(null);

  /** Rejects if the first connection fails. The provider alone would retry a wrong address for ever. */
  #reach(signal: AbortSignal): Promise<unknown> {
    const message = `No relay answers at ${this.address.relay}. Start one with “npm run relay”, or check the address.`;
    const reached = new Promise((resolve, reject) => {
      this.#provider.once('sync', resolve);
      this.#provider.once('connection-close', () => reject(new Error(message)));
    });
    return unlessAborted(reached, signal);
  }
}
