// The recipe of docs/relay.md, with real processes. It needs redis-server: `npm run test:cluster`.

import { setTimeout as sleep } from 'node:timers/promises';
import { HocuspocusProvider, HocuspocusProviderWebsocket } from '@hocuspocus/provider';
import * as reference from 'texpatch/reference';
import { expect, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import * as Y from 'yjs';
import { useDawn } from '../support/dawn.ts';
import { assertTexels, noise } from '../support/images.ts';
import { peerOf } from '../sync/peers.ts';
import { createCluster } from './processes.ts';

const test = await useDawn();
const ROOM = 'wall';
const [PEERS, ROUNDS] = [4, 450];
const START = noise(64, 48);
/** Each commit fills a texel of its own in these rows, which shows that it was not lost. */
const OWN_TEXELS = { x: 0, y: 0, width: 64, height: 32 };
/** It also blends into a texel of this row, where the order of the commits shows. */
const CONTESTED_ROW = 40;

const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 50 });

/** A peer that loses its server goes to the next, as a load balancer would send it. */
function connect(document, token, servers, options = {}) {
  let attempt = 0;
  const socket = new HocuspocusProviderWebsocket({
    url: servers[0].url,
    WebSocketPolyfill: WebSocket,
    onDisconnect: () => socket.setConfiguration({ url: servers[++attempt % servers.length].url }),
  });
  const provider = new HocuspocusProvider({
    websocketProvider: socket,
    name: ROOM,
    document,
    token,
    ...options,
  });
  provider.attach();
  const leave = () => {
    provider.destroy();
    socket.destroy();
  };
  onTestFinished(leave);
  return { provider, socket, leave };
}

/** Drawing a log can add to the document, so the peers are compared once they have settled. */
const agree = (peers) =>
  until(async () => {
    await Promise.all(peers.map(({ shared }) => shared.settled()));
    const [first, ...others] = peers.map(({ doc }) => Y.snapshot(doc));
    return others.every((other) => Y.equalSnapshots(first, other));
  });

test('peers agree after a server is killed, and a late one after all restart', async ({
  patcher,
}) => {
  const cluster = await createCluster();
  onTestFinished(() => cluster.close());
  const redis = await cluster.startRedis();
  const [a, b] = await Promise.all(['a', 'b'].map(cluster.startServer));
  const join = async (id, servers) => {
    const peer = peerOf(patcher, START, id);
    const connection = connect(peer.doc, cluster.tokenFor(ROOM), servers);
    await until(() => connection.provider.isSynced);
    return { ...peer, ...connection };
  };
  const peers = await Promise.all(
    Array.from({ length: PEERS }, (_, i) => join(i + 1, i % 2 ? [b, a] : [a, b])),
  );

  const expected = reference.crop(START, OWN_TEXELS);
  async function paint(from, to) {
    for (let round = from; round < to; round++) {
      peers.forEach(({ shared }, i) => {
        const n = round * PEERS + i;
        const color = [n % 256, n >> 8, 60 * i, 255];
        const texel = { x: n % 64, y: n >> 6, width: 1, height: 1 };
        shared.fill(color, texel);
        shared.fill(color, { ...texel, x: round % 64, y: CONTESTED_ROW }, { opacity: 0.5 });
        shared.commit();
        reference.fill(expected, color, texel);
      });
      await Promise.all(peers.map(({ shared }) => shared.settled()));
      patcher.submit();
      await sleep(1);
    }
  }

  await paint(0, 100);
  // While both servers run, only Redis can carry an edit from one's peers to the other's.
  await agree(peers);

  const intruder = new Y.Doc();
  intruder.getMap('intruder').set('was', 'here');
  await new Promise((onAuthenticationFailed) =>
    connect(intruder, cluster.tokenFor('another room'), [b], { onAuthenticationFailed }),
  );

  await paint(100, 200);
  await Promise.all([a.stop('SIGKILL'), paint(200, ROUNDS)]);
  await agree(peers);
  expect(peers.map(({ socket }) => socket.url)).toEqual(peers.map(() => b.url));
  expect([...intruder.share.keys()]).toEqual(['intruder']);

  for (const { leave } of peers) leave();
  await b.stop('SIGTERM');
  await redis.stop('SIGTERM');
  await cluster.startRedis();
  // The killed server's own copy is stale.
  const late = await join(PEERS + 1, await Promise.all(['a', 'b'].map(cluster.startServer)));
  await late.shared.settled();

  const texels = { ...START, data: await late.surface.read() };
  assertTexels(reference.crop(texels, OWN_TEXELS).data, expected);
  for (const { surface, errors, doc } of [...peers, late]) {
    assertTexels(await surface.read(), texels);
    expect([errors, doc.share.has('intruder')]).toEqual([[], false]);
  }
});
