import { expect, test } from 'vitest';
import { useSite } from '../support/browser.ts';

const site = useSite(new URL('page/', import.meta.url));

test.for(['page', 'worker'])('layered files save and open in a %s', async (host) => {
  const page = await site.open('');
  await page.waitForFunction('globalThis.roundTrips');
  expect(await page.evaluate(`roundTrips.${host}()`)).toEqual({ ora: [11, true], psd: [11, true] });
});
