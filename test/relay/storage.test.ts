import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { LeveldbPersistence } from 'y-leveldb';
import * as Y from 'yjs';
import { roomIdOf } from '../../scripts/relay/data-folder.ts';
import { startRelay, temporaryFolder } from '../support/relay.ts';
import {
  addBytes,
  digestOf,
  linkedPeer,
  MIB,
  openRelay,
  stockPeer,
  twoUpdates,
  until,
  visit,
} from './peers.ts';

const tsx = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;
const COMMAND = ['--import', tsx, resolve('scripts/relay.ts'), '--port', '0'];
const run = (...flags) =>
  spawnSync(process.execPath, [...COMMAND, ...flags], { encoding: 'utf8', timeout: 60_000 });
const bytesIn = (folder) =>
  readdirSync(folder, { recursive: true }).reduce(
    (sum, name) => sum + statSync(join(folder, name)).size,
    0,
  );

afterEach(() => vi.restoreAllMocks());

test('the relay prints its URL, then its folder, which is named for its port', async () => {
  const cwd = realpathSync(temporaryFolder());
  const child = spawn(process.execPath, COMMAND, { cwd });
  onTestFinished(() => child.kill('SIGKILL'));
  const [first, second] = String(await once(child.stdout, 'data')).split('\n');
  const [, port] = /^Relay at ws:\/\/127\.0\.0\.1:(\d+) \(no authentication\)$/.exec(first);
  expect(second).toBe(`Rooms are stored in ${join(cwd, '.relay', port)}`);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('a bad limit is refused by name', () => {
  const { status, stderr } = run('--max-rooms', 'many');
  expect([status, stderr]).toEqual([1, expect.stringContaining('--max-rooms must be')]);
});

test.for(['stop', 'kill'])('a %s loses nothing that was acknowledged', async (end) => {
  const relay = await startRelay();
  const peer = linkedPeer(relay);
  await peer.link.confirm();
  for (let i = 0; i < 300; i++) peer.list.push([i]);
  // Enough for a compaction, which the end may interrupt.
  addBytes(peer.doc, 50);
  peer.list.delete(0);
  await peer.link.confirm();
  addBytes(peer.doc, 100);
  const expected = peer.list.toArray();
  await relay[end]();
  peer.leave();

  const { doc, list } = await visit(await startRelay(relay.port));
  expect(list.toArray()).toEqual(expected);
  // The last transaction was not acknowledged, so it is there whole or not at all.
  expect([[50], [50, 100]]).toContainEqual(doc.getArray('blobs').map(({ length }) => length));
});

test('an empty room stores nothing, and a room of any name is stored under its hash', async () => {
  const relay = await openRelay();
  const room = 'a/b%20c:d';
  const { link, list } = linkedPeer(relay, { room });
  await link.confirm();
  expect(readdirSync(relay.data)).toEqual([]);
  list.push([1]);
  await link.confirm();
  expect(readdirSync(relay.data).sort()).toEqual([roomIdOf(room), 'format.json'].sort());
});

test('an idle room leaves memory, and its deleted content leaves the disk', async () => {
  const relay = await openRelay();
  const peer = linkedPeer(relay);
  await peer.link.confirm();
  addBytes(peer.doc, 30);
  addBytes(peer.doc, 1);
  peer.doc.getArray('blobs').delete(0);
  await peer.link.confirm();
  expect([relay.rooms.loadedCount, bytesIn(relay.data) > 2 * MIB]).toEqual([1, true]);
  peer.leave();
  await until(() => relay.rooms.loadedCount === 0);
  expect(bytesIn(relay.data)).toBeLessThan(MIB / 2);
  expect(digestOf((await visit(relay)).doc)).toBe(digestOf(peer.doc));
});

test('a busy room is compacted as it grows', async () => {
  const relay = await openRelay();
  const { doc, link } = linkedPeer(relay);
  for (let i = 0; i < 30; i++) {
    addBytes(doc, 10);
    await link.confirm();
    doc.getArray('blobs').delete(0);
  }
  await link.confirm();
  expect(bytesIn(relay.data)).toBeLessThan(10 * MIB);
});

test('peers that come while a room is closing find all of it', async () => {
  const relay = await openRelay();
  for (let i = 0; i < 15; i++) {
    const { link, list, leave } = linkedPeer(relay);
    await link.confirm();
    expect(list.length).toBe(i);
    list.push([i]);
    await link.confirm();
    leave();
  }
});

test('an update that waits for an earlier one is stored too', async () => {
  const relay = await openRelay();
  const [first, second] = twoUpdates();
  const early = linkedPeer(relay);
  await early.link.confirm();
  Y.applyUpdate(early.doc, second);
  expect(early.link.delivered).toBe(false);
  await early.link.confirm();
  early.leave();
  await until(() => relay.rooms.loadedCount === 0);

  const late = linkedPeer(relay);
  Y.applyUpdate(late.doc, first);
  await late.link.confirm();
  expect(late.list.toArray()).toEqual(['first', 'second']);
});

test('a failed write is neither acknowledged nor forwarded, and is made again later', async () => {
  const relay = await openRelay();
  const [writer, reader] = [linkedPeer(relay), stockPeer(relay)];
  await writer.link.confirm();
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  // What y-leveldb makes of an error.
  const write = vi.spyOn(LeveldbPersistence.prototype, 'storeUpdate').mockResolvedValue(null);
  writer.list.push(['edit']);
  const heard = vi.fn();
  writer.link.watch(() => writer.link.delivered && heard());
  const confirmed = writer.link.confirm().then(heard);
  await until(() => warn.mock.calls.length >= 2);
  expect([heard.mock.calls, reader.list.length]).toEqual([[], 0]);
  write.mockRestore();
  await confirmed;
  expect((await visit(relay)).list.toArray()).toEqual(['edit']);
});

test('a room that cannot be read is not served as an empty one', async () => {
  const relay = await openRelay();
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const path = join(relay.data, roomIdOf('room'));
  writeFileSync(path, 'not a database');
  const { provider } = stockPeer(relay);
  const synced = vi.fn();
  provider.on('sync', synced);
  await until(() => warn.mock.calls.length >= 2);
  expect(synced).not.toHaveBeenCalled();
  await visit(relay, { room: 'another' });
  rmSync(path);
  await until(() => provider.synced);
});

test('a folder in format 1 opens', async () => {
  const data = temporaryFolder();
  cpSync(new URL('format-1', import.meta.url), data, { recursive: true });
  const { list } = await visit(await openRelay({ data }), { room: 'sample' });
  expect(list.toJSON()).toEqual(['compacted', [Uint8Array.of(1, 2, 3)], 'appended']);
});

test('a folder in a newer format is refused by name', () => {
  const data = temporaryFolder();
  writeFileSync(join(data, 'format.json'), '{ "format": 2 }');
  const { status, stdout, stderr } = run('--data', data);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toContain('has storage format 2, and this relay reads format 1');
});
