// The messages that the relay sends. docs/relay.md gives those of our own.

import * as encoding from 'lib0/encoding';
import { type Awareness, encodeAwarenessUpdate } from 'y-protocols/awareness';

/** y-websocket's message types. */
export const MESSAGE = { sync: 0, awareness: 1, queryAwareness: 3 } as const;

/** Numbers are written as unsigned LEB128, and bytes after their length. */
export function encodeMessage(...fields: (number | Uint8Array)[]): Uint8Array {
  return encoding.encode((encoder) => {
    for (const field of fields) {
      if (typeof field === 'number') encoding.writeVarUint(encoder, field);
      else encoding.writeVarUint8Array(encoder, field);
    }
  });
}

export const awarenessMessage = (
  awareness: Awareness,
  clients = [...awareness.getStates().keys()],
): Uint8Array => encodeMessage(MESSAGE.awareness, encodeAwarenessUpdate(awareness, clients));

/** An awareness update about nobody. Every client takes it as a sign of life, and does nothing. */
export const HEARTBEAT = encodeMessage(MESSAGE.awareness, Uint8Array.of(0));
