import { createHash, randomBytes } from 'node:crypto';
import { RelayLink } from 'texpatch/sync';
import { onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { WebsocketProvider } from 'y-websocket';
import * as Y from 'yjs';
import { listen } from '../../scripts/relay/server.ts';
import { startProxy } from '../support/proxy.ts';
import { temporaryFolder } from '../support/relay.ts';

export const KIB = 1024;
export const MIB = 1024 * KIB;

export const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 5 });

/** A relay in the test's own process, where its timers and its storage can be reached. */
export async function openRelay(options = {}) {
  const relay = await listen({
    host: '127.0.0.1',
    port: 0,
    data: temporaryFolder(),
    maxRooms: 100,
    maxRoomBytes: 64 * MIB,
    idleSeconds: 0,
    ...options,
  });
  onTestFinished(() => relay.close());
  return { ...relay, port: Number(new URL(relay.url).port) };
}

export async function openProxy({ port }, options) {
  const proxy = await startProxy(port, options);
  onTestFinished(() => proxy.close());
  return proxy;
}

/** A y-websocket client as it comes. */
export function stockPeer({ url }, { room = 'room', doc = new Y.Doc(), ...options } = {}) {
  const provider = new WebsocketProvider(url, room, doc, {
    WebSocketPolyfill: WebSocket,
    disableBc: true,
    maxBackoffTime: 100,
    ...options,
  });
  const leave = () => {
    provider.destroy();
    provider.awareness.destroy();
  };
  onTestFinished(leave);
  return { doc, provider, list: doc.getArray('list'), leave };
}

export function linkedPeer(relay, options) {
  const peer = stockPeer(relay, options);
  return { ...peer, link: new RelayLink(peer.provider) };
}

/** Adds random items to a nested array, in one transaction. */
export function addBytes(doc, count, itemBytes = 100 * KIB) {
  const items = Array.from({ length: count }, () => new Uint8Array(randomBytes(itemBytes)));
  doc.getArray('blobs').push([Y.Array.from(items)]);
}

export function digestOf(doc) {
  const hash = createHash('sha256');
  for (const item of doc.getArray('blobs').toJSON().flat()) hash.update(item);
  return hash.digest('hex');
}

/** What a new peer finds in a room. */
export async function visit(relay, options) {
  const peer = stockPeer(relay, options);
  await until(() => peer.provider.synced);
  peer.leave();
  return peer;
}

/** The updates of two edits, of which the second cannot be applied without the first. */
export function twoUpdates() {
  const [doc, updates] = [new Y.Doc(), []];
  doc.on('update', (update) => updates.push(update));
  for (const word of ['first', 'second']) doc.getArray('list').push([word]);
  return updates;
}
