// Who else is in a room, and where they point.

import { signal } from '@preact/signals';
import type { Awareness } from 'y-protocols/awareness';
import { z } from 'zod';
import { hint } from '../feedback/notices.ts';
import { type Cursor, MAX_NAME, type Peer } from './peer.ts';

/** A cursor is sent at most this often. */
const CURSOR_MS = 50;

const number = z.number().finite();

/** An editor of version 1 sends an empty state. Anything malformed counts as that. */
const State = z.object({
  name: z
    .string()
    .transform((it) => it.trim().slice(0, MAX_NAME) || 'Guest')
    .catch('Guest'),
  cursor: z
    .object({
      material: number,
      u: number,
      v: number,
      position: z.tuple([number, number, number]).optional(),
    })
    .optional()
    .catch(undefined),
});

export class Presence {
  readonly peers = signal<readonly Peer[]>([]);
  readonly #awareness: Awareness;
  #cursor: Cursor | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `isConnected` tells a peer's leaving from this one's own loss of the relay. */
  constructor(awareness: Awareness, isConnected: () => boolean) {
    this.#awareness = awareness;
    awareness.on('change', () => {
      const others = [...awareness.getStates()].filter(([id]) => id !== awareness.clientID);
      const left = this.peers.peek().filter(({ id }) => !awareness.getStates().has(id));
      if (isConnected())
        for (const { name } of left) hint(`${name} has left`, 'Their paint stays.');
      const peers = others.map(([id, state]) => ({ id, ...State.parse({ ...state }) }));
      // This peer's own cursor changes the awareness too.
      if (JSON.stringify(peers) !== JSON.stringify(this.peers.peek())) this.peers.value = peers;
    });
    addEventListener('pagehide', this.leave);
  }

  setName(name: string): void {
    this.#awareness.setLocalState({ ...this.#awareness.getLocalState(), name });
  }

  setCursor(cursor: Cursor | undefined): void {
    this.#cursor = cursor;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#awareness.setLocalStateField('cursor', this.#cursor);
    }, CURSOR_MS);
  }

  readonly leave = (): void => {
    removeEventListener('pagehide', this.leave);
    clearTimeout(this.#timer);
    this.#awareness.setLocalState(null);
  };
}
