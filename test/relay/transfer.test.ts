import { once } from 'node:events';
import { afterEach, expect, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { HEARTBEAT_MS } from '../../scripts/relay/connection.ts';
import { encodeMessage, HEARTBEAT } from '../../scripts/relay/messages.ts';
import {
  addBytes,
  digestOf,
  KIB,
  linkedPeer,
  MIB,
  openProxy,
  openRelay,
  stockPeer,
  until,
} from './peers.ts';

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** The periodic checks of both ends then run only when the test says. */
const freezeIntervals = () => vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });

async function roomOf(count, itemBytes) {
  const relay = await openRelay({ idleSeconds: 3600 });
  const author = linkedPeer(relay);
  addBytes(author.doc, count, itemBytes);
  await author.link.confirm();
  return { relay, author };
}

function progressOf(link) {
  const seen = [];
  link.watch(() => link.progress && seen.push(link.progress));
  return seen;
}

function expectRising(seen, direction, bytes) {
  const done = seen.map(({ done }) => done);
  expect(new Set(done).size).toBeGreaterThan(8);
  expect(done).toEqual(done.toSorted((a, b) => a - b));
  for (const progress of seen) {
    expect(progress.direction).toBe(direction);
    expect(progress.total / bytes).toBeCloseTo(1, 1);
    expect(progress.done).toBeLessThanOrEqual(progress.total);
  }
}

test('a stock client gets a room and a large edit in pieces, and is synced after the last', async () => {
  const error = vi.spyOn(console, 'error');
  const { relay, author } = await roomOf(40);
  const { doc, provider } = stockPeer(relay);
  const sizes = [];
  provider.ws.on('message', ({ byteLength }) => sizes.push(byteLength));
  const atSync = await new Promise((resolve) =>
    provider.once('sync', () => resolve(digestOf(doc))),
  );
  expect(atSync).toBe(digestOf(author.doc));
  addBytes(author.doc, 40);
  await until(() => doc.getArray('blobs').get(1)?.length === 40);
  expect(digestOf(doc)).toBe(digestOf(author.doc));
  expect(Math.max(...sizes)).toBeLessThan(257 * KIB);
  expect(error).not.toHaveBeenCalled();
});

test('stock clients see each other come and go', async () => {
  const relay = await openRelay();
  const proxy = await openProxy(relay);
  const a = stockPeer(proxy);
  a.provider.awareness.setLocalState({ name: 'a' });
  const states = stockPeer(relay).provider.awareness.getStates();
  await until(() => states.get(a.doc.clientID)?.name === 'a');
  await proxy.close();
  await until(() => !states.has(a.doc.clientID));
});

test('a download that is cut resumes where it was', async () => {
  const { relay, author } = await roomOf(40);
  const proxy = await openProxy(relay);
  proxy.down.stallAfter = 3 * MIB;
  const { doc, provider } = stockPeer(proxy);
  await until(() => doc.getArray('blobs').get(0)?.length >= 28);
  expect(provider.synced).toBe(false);
  proxy.drop();
  proxy.resume();
  await until(() => provider.synced);
  expect(digestOf(doc)).toBe(digestOf(author.doc));
  expect(proxy.down.bytes).toBeLessThan(4.5 * MIB);
});

test('a download has progress', async () => {
  const { relay } = await roomOf(40);
  const { link } = linkedPeer(relay);
  const seen = progressOf(link);
  await link.confirm();
  expectRising(seen, 'in', 4000 * KIB);
  expect(link.progress).toBeUndefined();
});

test.for(['before', 'after'])(
  'an upload made %s connecting has progress, and goes once',
  async (when) => {
    const proxy = await openProxy(await openRelay(), { bytesPerSecond: 10 * MIB });
    const { doc, link } = linkedPeer(proxy);
    if (when === 'after') await link.confirm();
    const seen = progressOf(link);
    addBytes(doc, 30);
    await link.confirm();
    expectRising(seen, 'out', 3000 * KIB);
    expect(link.progress).toBeUndefined();
    expect(proxy.up.bytes + proxy.down.bytes).toBeLessThan(3100 * KIB);
  },
);

test('a link waits for one large item, but not for ever', async () => {
  freezeIntervals();
  const { relay, author } = await roomOf(1, MIB);
  author.leave();
  const proxies = [await openProxy(relay), await openProxy(relay)];
  for (const { down } of proxies) down.stallAfter = 100 * KIB;
  const [stock, linked] = [stockPeer(proxies[0]), linkedPeer(proxies[1])];
  await until(() => stock.provider.wsconnected && linked.link.progress);
  // y-websocket reads the real clock, so its last message is made older instead.
  const wait = (ms) => {
    for (const { provider } of [stock, linked]) provider.wsLastMessageReceived -= ms;
    vi.advanceTimersByTime(3000);
  };
  wait(40_000);
  expect([stock.provider.wsconnected, linked.provider.wsconnected]).toEqual([false, true]);
  wait(200_000);
  expect(linked.provider.wsconnected).toBe(true);
  wait(100_000);
  expect([linked.provider.wsconnected, linked.link.progress]).toEqual([false, undefined]);
});

test('a slow upload is kept alive, and a silent peer is dropped', async () => {
  freezeIntervals();
  const relay = await openRelay();
  const socket = new WebSocket(`${relay.url}/room`, { autoPong: false });
  await once(socket, 'message');
  socket.send(encodeMessage(0, 2, 100), { fin: false });
  for (let beat = 0; beat < 20; beat++) {
    socket.send(Uint8Array.of(0), { fin: false });
    vi.advanceTimersByTime(HEARTBEAT_MS);
    const [message] = await once(socket, 'message');
    expect([...message]).toEqual([...HEARTBEAT]);
  }
  vi.advanceTimersByTime(8 * HEARTBEAT_MS);
  await until(() => socket.readyState === socket.CLOSED);
});

test('pings run all through one long message, so that a slow reader can answer', async () => {
  const { relay } = await roomOf(1, MIB);
  const socket = new WebSocket(`${relay.url}/room`);
  await once(socket, 'message');
  let pings = 0;
  socket.on('ping', () => pings++).send(encodeMessage(0, 0, Uint8Array.of(0)));
  await new Promise((resolve) => socket.on('message', (it) => it.length > MIB && resolve()));
  expect(pings).toBeGreaterThanOrEqual(16);
});
