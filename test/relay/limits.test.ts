import { once } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { encodeMessage } from '../../scripts/relay/messages.ts';
import { startRelay } from '../support/relay.ts';
import { addBytes, linkedPeer, MIB, openRelay, twoUpdates, until, visit } from './peers.ts';

beforeEach(() => void vi.spyOn(console, 'warn').mockImplementation(() => {}));
afterEach(() => vi.restoreAllMocks());

test('a room too many is refused, even after a restart, and the stored ones still open', async () => {
  const flags = ['--max-rooms', '2'];
  const before = await startRelay(0, { flags });
  for (const room of ['a', 'b']) {
    const { list, link, leave } = linkedPeer(before, { room });
    list.push([room]);
    await link.confirm();
    leave();
  }
  await before.stop();
  const relay = await startRelay(before.port, { flags });
  const { link, provider } = linkedPeer(relay, { room: 'c' });
  await until(() => link.refusal);
  expect(link.refusal).toBe('The relay is at its limit of 2 rooms (--max-rooms).');
  expect([link.delivered, provider.shouldConnect]).toEqual([false, false]);
  expect((await visit(relay, { room: 'a' })).list.toArray()).toEqual(['a']);
});

test.for([
  ['in sum', 4],
  ['in one message', 20],
])('an edit that makes a room too large %s is refused', async ([, count]) => {
  const relay = await openRelay({ maxRoomBytes: MIB });
  const { doc, link, provider } = linkedPeer(relay);
  addBytes(doc, 8);
  await link.confirm();
  addBytes(doc, count);
  await until(() => link.refusal);
  expect(link.refusal).toBe("The room would exceed the relay's limit of 1 MiB (--max-room-mib).");
  expect((await visit(relay)).doc.getArray('blobs').length).toBe(1);

  doc.getArray('blobs').delete(1);
  provider.connect();
  await link.confirm();
  expect([link.refusal, link.delivered]).toEqual([undefined, true]);
});

test('deleted content does not count towards the size of a room', async () => {
  const { doc, link } = linkedPeer(await openRelay({ maxRoomBytes: MIB }));
  for (let i = 0; i < 5; i++) {
    addBytes(doc, 8);
    await link.confirm();
    doc.getArray('blobs').delete(0);
  }
});

const [update] = twoUpdates();

test.for([
  ['no bytes', new Uint8Array()],
  ['text', 'hello'],
  ['an unknown type', encodeMessage(77)],
  ['an unknown sync step', encodeMessage(0, 9, update)],
  ['a length past its end', Uint8Array.of(0, 2, 100, 1)],
  ['half a state vector', encodeMessage(0, 0, Uint8Array.of(5, 1))],
  ['an update without its delete set', encodeMessage(0, 2, update.subarray(0, -1))],
  ['an item that follows itself', encodeMessage(0, 2, Uint8Array.of(1, 1, 7, 0, 129, 7, 0, 1, 0))],
  ['awareness that is not JSON', encodeMessage(1, Uint8Array.of(1, 7, 1, 1, 123))],
  ['half a request', encodeMessage(100)],
])('a message with %s drops only its sender', async ([, message]) => {
  const relay = await openRelay();
  const { link, list, provider } = linkedPeer(relay);
  await link.confirm();
  const connection = provider.ws;
  const socket = new WebSocket(`${relay.url}/room`);
  await once(socket, 'open');
  socket.send(message);
  expect((await once(socket, 'close'))[0]).toBe(4400);
  list.push(['after']);
  await link.confirm();
  expect(provider.ws).toBe(connection);
  expect((await visit(relay)).list.toArray()).toEqual(['after']);
});
