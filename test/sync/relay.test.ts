import * as reference from 'texpatch/reference';
import { expect, onTestFinished, test } from 'vitest';
import { useSite } from '../support/browser.ts';
import { assertTexels, noise } from '../support/images.ts';
import { startRelay } from '../support/relay.ts';

const site = useSite(new URL('page/', import.meta.url));

test('pages keep equal texels, and lose nothing, across a restart of the relay', async () => {
  let relay = await startRelay();
  onTestFinished(() => relay.stop());
  expect(relay.url).toMatch(/^ws:\/\/127\.0\.0\.1:/);
  const join = async () => {
    const page = await site.open(`?relay=${relay.url}`);
    await page.waitForFunction(() => window.peer?.provider.synced, { polling: 50 });
    return page;
  };
  const stamp = (page, ...args) => page.evaluate((...all) => peer.stamp(...all), ...args);
  const hold = (pages, count) =>
    Promise.all(
      pages.map((page) =>
        page.waitForFunction((n) => peer.log.length === n, { polling: 50 }, count),
      ),
    );

  const [a, b] = [await join(), await join()];
  await stamp(a, 2, 0, 0);
  await hold([b], 1);
  await stamp(b, 3, 10, 10);
  await hold([a], 2);
  await relay.stop();
  await Promise.all([stamp(a, 4, 20, 0), stamp(b, 5, 20, 35)]);
  await stamp(a, 6, 0, 0);
  await a.evaluate(() => peer.shared.undo());
  relay = await startRelay(relay.port);
  await hold([a, b], 4);
  await stamp(b, 7, 25, 20);
  const late = await join();
  await hold([a, b, late], 5);

  const expected = noise(128, 96, 1);
  const stamps = { 2: [0, 0], 3: [10, 10], 4: [20, 0], 5: [20, 35], 7: [25, 20] };
  for (const [seed, [x, y]] of Object.entries(stamps)) {
    reference.apply(expected, noise(30, 30, Number(seed)), { x, y, blend: 'over' });
  }
  for (const page of [a, b, late]) {
    assertTexels(Uint8Array.from(await page.evaluate(() => peer.texels())), expected);
  }
  // The pages report each failed attempt to reconnect.
  expect(site.faults.splice(0).filter((fault) => !/WebSocket/.test(fault))).toEqual([]);
});
