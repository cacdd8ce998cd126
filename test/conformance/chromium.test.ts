import { beforeAll, test } from 'vitest';
import { useSite } from '../support/browser.ts';
import { cases } from './index.ts';
import { external } from './page/external.ts';

const site = useSite(new URL('page/', import.meta.url));
let page;

beforeAll(async () => {
  page = await site.open();
  await page.waitForFunction(() => window.runCase);
});

// What the large cases test is the library's own accounting, which Dawn's run covers.
for (const name of Object.keys({ ...cases, ...external }).filter((it) => !it.startsWith('large'))) {
  test(name, () => page.evaluate((it) => runCase(it), name));
}
