// A server for y-websocket peers to meet at. It stores rooms on disk, and has no authentication.

import { parseArgs } from 'node:util';
import { MIB } from './relay/limits.ts';
import { listen } from './relay/server.ts';

const USAGE = `Usage: npm run relay -- [--host 127.0.0.1] [--port 1234] [--data .relay/PORT]
                        [--max-rooms 1000] [--max-room-mib 1024] [--idle-seconds 5]`;

try {
  const { values } = parseArgs({
    options: {
      host: { type: 'string', default: '127.0.0.1' },
      port: { type: 'string', default: '1234' },
      data: { type: 'string' },
      'max-rooms': { type: 'string', default: '1000' },
      'max-room-mib': { type: 'string', default: '1024' },
      'idle-seconds': { type: 'string', default: '5' },
    },
  });
  const integer = (flag: keyof typeof values, min: number, max: number): number => {
    const text = values[flag] ?? '';
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new RangeError(`--${flag} must be a whole number from ${min} to ${max}, not "${text}".`);
  };
  const relay = await listen({
    // Node takes an empty host for every interface.
    host: values.host.trim() || '127.0.0.1',
    port: Number(values.port),
    data: values.data || undefined,
    maxRooms: integer('max-rooms', 1, 1_000_000),
    // ws keeps the size of the largest message in a signed 32-bit integer.
    maxRoomBytes: integer('max-room-mib', 1, 2047) * MIB,
    idleSeconds: integer('idle-seconds', 0, 86_400),
  });
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => relay.close().then(() => process.exit(0)));
  }
  console.log(`Relay at ${relay.url} (no authentication)\nRooms are stored in ${relay.data}`);
} catch (error) {
  console.error(`${(error as Error).message}\n${USAGE}`);
  process.exit(1);
}
