// Seeded sessions over the real relay, whose links stall and drop, whose peers reload, and which is killed.

import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { RelayLink, SharedSurface } from 'texpatch/sync';
import { expect, vi } from 'vitest';
import WebSocket from 'ws';
import { WebsocketProvider } from 'y-websocket';
import * as Y from 'yjs';
import { useDawn } from '../support/dawn.ts';
import { noise } from '../support/images.ts';
import { startProxy } from '../support/proxy.ts';
import { startRelay } from '../support/relay.ts';
import { checkpointsIn } from './peers.ts';

const test = await useDawn();
const SIZE = { width: 300, height: 64 };
/** Every edit adds 1 to a texel of this row, so an edit that is lost or drawn twice shows even under later ones. */
const COUNTERS = { y: 63, width: 8 };
/** Noise of this size takes two pieces. */
const LARGE = noise(300, 300, 7);

const dotOf = (n) => ({ x: n % SIZE.width, y: Math.floor(n / SIZE.width), width: 1, height: 1 });

/** A tab. Its `disk` has every update of its document, as y-indexeddb would, and outlasts it. */
function openTab(patcher, url, { disk = [], confirms }) {
  const [doc, errors] = [new Y.Doc(), []];
  for (const update of disk) Y.applyUpdate(doc, update);
  doc.on('update', (update) => disk.push(update));
  const options = { WebSocketPolyfill: WebSocket, disableBc: true, maxBackoffTime: 50 };
  const provider = new WebsocketProvider(url, 'room', doc, options);
  const link = new RelayLink(provider);
  const surface = patcher.createSurface(SIZE);
  const shared = new SharedSurface(surface, doc, {
    undoDepth: 3,
    confirm: confirms ? link.confirm : undefined,
    onError: (error) => errors.push(error),
  });
  const close = () => {
    // A tab that is closed says no goodbye.
    for (const it of [link, provider, doc, surface]) it.destroy();
  };
  return { doc, disk, link, surface, shared, errors, done: [], close };
}

async function play(patcher, steps, confirms) {
  let relay = await startRelay();
  const proxies = await Promise.all([0, 1, 2].map(() => startProxy(relay.port)));
  const tabs = proxies.map(({ url }) => openTab(patcher, url, { confirms }));
  const [kept, errors] = [new Set(), []];
  const large = patcher.createSource(LARGE);
  let count = 0;

  function commit({ shared, done }, n) {
    const dot = count++;
    if (n % 5) shared.fill([255, 1, 1, 255], dotOf(dot));
    else
      shared.write(
        { width: 1, height: 1, data: Uint8Array.of(255, dot % 256, dot >> 8, 255) },
        { x: dotOf(dot).x, y: dotOf(dot).y },
      );
    if (n % 23 === 0) shared.apply(large, { clip: { x: 100, y: 40, width: 200, height: 9 } });
    shared.fill(
      [1, 0, 0, 255],
      { ...dotOf(dot % COUNTERS.width), y: COUNTERS.y },
      { blend: 'add' },
    );
    shared.commit();
    done.push(dot);
    kept.add(dot);
  }
  const actions = {
    paint: (i, n) => {
      for (let k = 0; k <= n % 8; k++) commit(tabs[i], n + k);
    },
    undo: async (i) => (await tabs[i].shared.undo()) && kept.delete(tabs[i].done.pop()),
    wait: (_, n) => sleep(n % 60),
    stall: (i) => proxies[i].stall(),
    resume: (i) => proxies[i].resume(),
    drop: (i) => proxies[i].drop(),
    async reload(i) {
      await tabs[i].shared.settled();
      const disk = [...tabs[i].disk];
      errors.push(...tabs[i].errors);
      tabs[i].close();
      tabs[i] = openTab(patcher, proxies[i].url, { disk, confirms });
    },
    async restart(_, n) {
      if (n % 3) return;
      await relay.kill();
      relay = await startRelay(relay.port);
    },
  };

  try {
    for (const [kind, i, n] of steps) await actions[kind](i, n);
    for (const proxy of proxies) {
      proxy.drop();
      proxy.resume();
    }
    tabs.push(openTab(patcher, relay.url, { confirms }));
    const agree = async () => {
      for (const { shared, link } of tabs) await shared.settled().then(link.confirm);
      for (const { shared, link } of tabs) await link.confirm().then(() => shared.settled());
      return new Set(tabs.map(({ doc }) => String(Y.encodeStateVector(doc)))).size === 1;
    };
    await vi.waitUntil(agree, { timeout: 60_000 });

    const [texels, ...others] = await Promise.all(tabs.map(({ surface }) => surface.read()));
    for (const other of others) expect(Buffer.compare(other, texels)).toBe(0);
    const shown = Array.from({ length: count }, (_, dot) => dot).filter(
      (dot) => texels[4 * dot] === 255,
    );
    expect(shown).toEqual(expect.arrayContaining([...kept]));
    const faults = [...errors, ...tabs.flatMap((it) => it.errors)].filter(
      ({ code }) => code !== 'late-undo',
    );
    expect(faults).toEqual([]);
    // Without `confirm`, checkpoints that were made apart keep only one version of a texel that both changed.
    const counters = Array.from(
      { length: COUNTERS.width },
      (_, x) => texels[4 * (COUNTERS.y * SIZE.width + x)],
    );
    const counted = counters.reduce((a, b) => a + b);
    if (confirms) expect(counted).toBeGreaterThanOrEqual(kept.size);
    // An edit whose undo came too late may show too.
    if (confirms) expect(counted).toBeLessThanOrEqual(shown.length);
    return checkpointsIn(tabs[0].doc);
  } finally {
    for (const { close } of tabs) close();
    await Promise.all([relay.stop(), ...proxies.map((it) => it.close())]);
  }
}

const KINDS =
  'paint paint paint paint wait wait wait undo stall resume resume drop reload restart'.split(' ');

for (const confirms of [true, false]) {
  test(`every edit that was not undone reaches every peer, ${confirms ? 'with' : 'without'} confirm`, async ({
    run,
  }) => {
    const step = fc.tuple(fc.constantFrom(...KINDS), fc.nat(2), fc.nat(999));
    const sessions = fc.noBias(fc.array(step, { minLength: 80, maxLength: 120, size: 'max' }));
    const numRuns = Number(process.env.TEXPATCH_RUNS ?? 4);
    for (const steps of fc.sample(sessions, { seed: confirms ? 1 : 2, numRuns }))
      await run(async ({ patcher }) =>
        expect(await play(patcher, steps, confirms)).toBeGreaterThan(0),
      );
  });
}
