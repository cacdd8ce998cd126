// The y-websocket server, for peers to meet at. It has no authentication, and keeps rooms in memory.
//
//   npm run relay -- [--host 127.0.0.1] [--port 1234]

import type { AddressInfo } from 'node:net';
import { parseArgs } from 'node:util';
import { setupWSConnection } from '@y/websocket-server/utils';
import { WebSocketServer } from 'ws';

/** Room for a late joiner's whole document, which comes as one message. */
const MAX_MESSAGE_BYTES = 2 ** 30;

function fail({ message }: Error): never {
  console.error(`${message}\nUsage: npm run relay -- [--host 127.0.0.1] [--port 1234]`);
  process.exit(1);
}

try {
  const { values } = parseArgs({
    options: {
      host: { type: 'string', default: '127.0.0.1' },
      port: { type: 'string', default: '1234' },
    },
  });
  const server = new WebSocketServer({
    // Node takes an empty host for every interface.
    host: values.host.trim() || '127.0.0.1',
    port: Number(values.port),
    maxPayload: MAX_MESSAGE_BYTES,
  });
  server.on('error', fail);
  server.on('connection', (socket, request) => {
    socket.on('error', ({ message }) => console.warn(`Dropped a peer: ${message}`));
    setupWSConnection(socket, request);
  });
  server.on('listening', () => {
    const { address, family, port } = server.address() as AddressInfo;
    const host = family === 'IPv6' ? `[${address}]` : address;
    console.log(`Relay at ws://${host}:${port} (no authentication)`);
  });
} catch (error) {
  fail(error as Error);
}
