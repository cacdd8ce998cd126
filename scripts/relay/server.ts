// Accepts sockets, and hands each one's messages to its room.

import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { WebSocket, WebSocketServer } from 'ws';
import { Connection, INTERNAL_ERROR } from './connection.ts';
import { DataFolder } from './data-folder.ts';
import { type Limits, malformedMessage, Refusal, roomTooLarge } from './limits.ts';
import { Rooms } from './rooms.ts';

export interface RelayOptions extends Limits {
  readonly host: string;
  readonly port: number;
  /** By default `.relay/PORT`, so that two relays can run from one folder. */
  readonly data: string | undefined;
}

export interface Relay {
  readonly url: string;
  readonly data: string;
  readonly rooms: Rooms;
  /** Resolves when every update that was received is on disk. */
  close(): Promise<void>;
}

const MESSAGE_TOO_BIG = 1009;
/** A sync message's two types and its length. */
const MAX_HEADER_BYTES = 8;
/** Under the 536 bytes of the smallest TCP segment that every link must carry. */
const MIN_PART_BYTES = 512;

function accept(socket: WebSocket, request: IncomingMessage, rooms: Rooms, limits: Limits): void {
  socket.on('error', ({ message }) => console.warn(`Dropped a peer: ${message}`));
  const peer = new Connection(socket, request.socket, limits.maxRoomBytes);
  const [name] = (request.url ?? '/').slice(1).split('?');
  const { whenLoaded, leave } = rooms.join(name, peer);
  let dropped = false;
  socket.on('close', leave);
  socket.on('message', (message: Buffer) =>
    whenLoaded((room) => {
      if (dropped) return;
      try {
        room.receive(peer, message);
      } catch (error) {
        dropped = true;
        console.warn(`Dropped a peer: ${(error as Error).message}`);
        const refusal = error instanceof Refusal ? error : malformedMessage();
        peer.close(refusal.code, refusal.message);
      }
    }),
  );
}

export async function listen(options: RelayOptions): Promise<Relay> {
  /** ws answers a message over `maxPayload` with a code after which a client sends it again. */
  class RefusingSocket extends WebSocket {
    override close(code?: number, reason?: string | Buffer): void {
      const refusal = code === MESSAGE_TOO_BIG ? roomTooLarge(options) : undefined;
      super.close(refusal?.code ?? code, refusal?.message ?? reason);
    }
  }
  // By default, ws refuses a long message that a slow link delivers in many small parts.
  const maxParts = Math.ceil(options.maxRoomBytes / MIN_PART_BYTES);
  const partLimits = { maxFragments: maxParts, maxBufferedChunks: maxParts };
  const server = new WebSocketServer({
    ...partLimits,
    host: options.host,
    port: options.port,
    // A client may upload a whole room as one message.
    maxPayload: options.maxRoomBytes + MAX_HEADER_BYTES,
    WebSocket: RefusingSocket,
  });
  await once(server, 'listening');
  const { address, family, port } = server.address() as AddressInfo;
  const data = resolve(options.data ?? join('.relay', String(port)));
  let rooms: Rooms;
  try {
    rooms = new Rooms(new DataFolder(data), options);
  } catch (error) {
    server.close();
    throw error;
  }
  server.on('error', ({ message }) => console.warn(`Could not accept a peer: ${message}`));
  server.on('connection', (socket, request) => {
    try {
      accept(socket, request, rooms, options);
    } catch (error) {
      console.warn(`Refused a peer: ${(error as Error).message}`);
      if (error instanceof Refusal) socket.close(error.code, error.message);
      else socket.close(INTERNAL_ERROR, 'The relay could not read its folder.');
    }
  });
  return {
    url: `ws://${family === 'IPv6' ? `[${address}]` : address}:${port}`,
    data,
    rooms,
    async close() {
      server.close();
      await rooms.close();
      for (const socket of server.clients) socket.terminate();
    },
  };
}
