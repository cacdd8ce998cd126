// What a long shared session costs: a late joiner after 1,000 and after 100,000 entries, and one remote entry on a
// short and on a long log. docs/performance.md has the figures.
//
//   npx tsx bench/sharing.ts join|entry

import { Patcher } from 'texpatch';
import { SharedSurface, type SurfaceShareOptions } from 'texpatch/sync';
import { create } from 'webgpu';
import * as Y from 'yjs';

const SIDE = 512;
const STAMP = 32;
const JOINS = 5;
const LOG = 'texpatch/surface/main';

const gpu = create([]);
const adapter = (await gpu.requestAdapter()) as GPUAdapter;
const patcher = new Patcher(await adapter.requestDevice());
const data = crypto.getRandomValues(new Uint8Array(STAMP * STAMP * 4));
const stamp = patcher.createSource({ width: STAMP, height: STAMP, data });

interface Peer {
  readonly doc: Y.Doc;
  readonly shared: SharedSurface;
}

function newPeer(options?: SurfaceShareOptions): Peer {
  const doc = new Y.Doc();
  const surface = patcher.createSurface({ width: SIDE, height: SIDE });
  return { doc, shared: new SharedSurface(surface, doc, options) };
}

function commitStamp({ shared }: Peer): void {
  const [x, y] = [0, 0].map(() => Math.floor(Math.random() * (SIDE - STAMP)));
  shared.apply(stamp, { x, y, blend: 'over' });
  shared.commit();
}

async function drawn({ shared }: Peer): Promise<void> {
  await shared.settled();
  await patcher.device.queue.onSubmittedWorkDone();
}

const median = (values: number[]): number =>
  Number(values.toSorted((a, b) => a - b)[values.length >> 1].toFixed(2));

async function join(update: Uint8Array): Promise<object> {
  const times: number[] = [];
  let items = 0;
  for (let i = 0; i < JOINS; i++) {
    const late = newPeer();
    const start = performance.now();
    Y.applyUpdate(late.doc, update);
    await drawn(late);
    times.push(performance.now() - start);
    items = [...late.doc.store.clients.values()].flat().length;
    late.shared.surface.destroy();
  }
  return {
    'download, kB': Math.round(update.length / 1000),
    'Yjs items': items,
    ms: median(times),
  };
}

async function lateJoiners(): Promise<object> {
  const [a, b] = [newPeer(), newPeer()];
  a.doc.on('update', (update, origin) => origin !== b && Y.applyUpdate(b.doc, update, a));
  b.doc.on('update', (update, origin) => origin !== a && Y.applyUpdate(a.doc, update, b));
  const rows: Record<number, object> = {};
  for (let count = 1; count <= 100_000; count++) {
    commitStamp(count % 2 ? a : b);
    if (count % 8 === 0) for (const peer of [a, b]) await drawn(peer);
    if (count === 1000 || count === 100_000) rows[count] = await join(Y.encodeStateAsUpdate(a.doc));
  }
  return rows;
}

/** The log has no checkpoints, so that it really is that long. It is filled with copies of one small entry. */
async function remoteEntry(length: number): Promise<number> {
  const [first, reader] = [newPeer(), newPeer()];
  first.shared.fill([1, 2, 3, 4], { x: 0, y: 0, width: 1, height: 1 });
  first.shared.commit();
  const writer = newPeer({ undoDepth: Infinity });
  writer.doc.getArray(LOG).push(Array(length).fill(first.doc.getArray(LOG).get(0)));
  commitStamp(writer);
  await drawn(writer);
  Y.applyUpdate(reader.doc, Y.encodeStateAsUpdate(writer.doc));
  await drawn(reader);
  const updates: Uint8Array[] = [];
  writer.doc.on('update', (update) => updates.push(update));
  for (let i = 0; i < 200; i++) commitStamp(writer);
  const times: number[] = [];
  for (const update of updates.splice(0)) {
    const start = performance.now();
    Y.applyUpdate(reader.doc, update);
    await reader.shared.settled();
    times.push(performance.now() - start);
    await drawn(reader);
  }
  for (const { shared } of [writer, reader]) shared.surface.destroy();
  return median(times);
}

async function remoteEntries(): Promise<object> {
  const rows: Record<number, object> = {};
  for (const length of [5000, 50_000]) rows[length] = { ms: await remoteEntry(length) };
  return rows;
}

console.log(adapter.info.description);
if (process.argv[2] === 'join') console.table(await lateJoiners());
else console.table(await remoteEntries());
patcher.device.destroy();
