import * as sharing from 'texpatch/sync';
import { afterEach, expect, test, vi } from 'vitest';
import * as Y from 'yjs';
import { examplesOf } from '../support/examples.ts';
import { startRelay } from '../support/relay.ts';
import { runExample } from '../support/run-example.ts';
import { linkedPeer, openProxy, openRelay, stockPeer, twoUpdates, until, visit } from './peers.ts';

const { RelayLink } = sharing;

afterEach(() => vi.restoreAllMocks());

test('an edit is undelivered until it is stored, and one from the relay changes nothing', async () => {
  const relay = await openRelay();
  const [a, b] = [linkedPeer(relay), linkedPeer(relay)];
  expect(a.link.delivered).toBe(false);
  await until(() => a.link.delivered && b.link.delivered);
  const seen = [];
  const unwatch = a.link.watch(() => seen.push(a.link.delivered));
  a.list.push([1]);
  await until(() => a.link.delivered);
  b.list.push([2]);
  await until(() => a.list.length === 2);
  a.list.delete(0);
  await until(() => a.link.delivered);
  unwatch();
  a.provider.disconnect();
  expect([seen, a.link.delivered]).toEqual([[false, true, false, true], false]);
});

test('an edit made while the relay stalls is undelivered, and merges after a restart', async () => {
  const relay = await startRelay();
  const proxy = await openProxy(relay);
  const { link, list } = linkedPeer(proxy);
  await link.confirm();
  proxy.stall();
  list.push(['stroke']);
  const confirmed = vi.fn();
  link.confirm().then(confirmed);
  expect((await visit(relay)).list.length).toBe(0);
  await relay.kill();
  const restarted = await startRelay(relay.port);
  expect([link.delivered, confirmed.mock.calls]).toEqual([false, []]);
  proxy.drop();
  proxy.resume();
  await until(() => confirmed.mock.calls.length > 0);
  expect(link.delivered).toBe(true);
  expect((await visit(restarted)).list.toArray()).toEqual(['stroke']);
});

test('confirm makes a round trip even when all is delivered, and brings what the relay has', async () => {
  const relay = await openRelay();
  const proxy = await openProxy(relay);
  const [slow, fast] = [linkedPeer(proxy), linkedPeer(relay)];
  await slow.link.confirm();
  proxy.stall();
  const { confirm } = slow.link;
  const earlier = confirm();
  fast.list.push(['news']);
  await fast.link.confirm();
  expect([slow.link.delivered, slow.list.length]).toEqual([true, 0]);
  const seen = confirm().then(() => slow.list.toArray());
  proxy.resume();
  expect([await earlier, await seen]).toEqual([undefined, ['news']]);
});

test('a link works on a provider that is already connected, and after an earlier link', async () => {
  const error = vi.spyOn(console, 'error');
  const relay = await openRelay();
  const { provider, list } = stockPeer(relay);
  await until(() => provider.synced);
  const first = new RelayLink(provider);
  const settled = vi.fn();
  first.confirm().finally(settled);
  first.destroy();
  list.push([1]);
  const link = new RelayLink(provider);
  await link.confirm();
  expect([link.delivered, first.delivered]).toEqual([true, false]);
  expect([settled.mock.calls, error.mock.calls]).toEqual([[], []]);
  expect((await visit(relay)).list.toArray()).toEqual([1]);
});

test('an update from another provider is delivered', async () => {
  const relay = await openRelay();
  const { doc, link } = linkedPeer(relay);
  await link.confirm();
  Y.applyUpdate(doc, twoUpdates()[0], 'indexeddb');
  expect(link.delivered).toBe(false);
  await until(() => link.delivered);
  expect((await visit(relay)).list.toArray()).toEqual(['first']);
});

test('the edits of another tab, which has no socket, are delivered', async () => {
  const relay = await openRelay();
  const { link, list } = linkedPeer(relay, { disableBc: false });
  await link.confirm();
  const tab = stockPeer(relay, { disableBc: false, connect: false });
  tab.provider.connectBc();
  for (const [edit, expected] of [
    [() => tab.list.push([1, 2]), [1, 2]],
    [() => tab.list.delete(0), [2]],
  ]) {
    edit();
    expect([list.toArray(), link.delivered]).toEqual([expected, false]);
    await until(() => link.delivered);
    expect((await visit(relay)).list.toArray()).toEqual(expected);
  }
});

test('a listener that throws does not stop the link', async () => {
  vi.spyOn(console, 'error').mockImplementation(() => {});
  const { link, list } = linkedPeer(await openRelay());
  link.watch(() => {
    throw new Error('listener');
  });
  list.push([1]);
  await link.confirm();
  expect(link.delivered).toBe(true);
  link.destroy();
});

test('the example of relay.md', async () => {
  const relay = await openRelay();
  const { provider, list } = stockPeer(relay);
  const show = vi.fn();
  list.push([1]);
  const [example] = examplesOf('docs/relay.md');
  await runExample(example, { 'texpatch/sync': sharing }, { provider, show });
  expect(show).toHaveBeenLastCalledWith('Delivered');
  expect((await visit(relay)).list.toArray()).toEqual([1]);
});
