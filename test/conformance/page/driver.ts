// The side of the conformance page that runs in Node.

import { afterAll, beforeAll, describe, test } from 'vitest';
import { useSite } from '../../support/browser.ts';
import { cases } from '../index.ts';
import { external } from './external.ts';

/**
 * Declares the cases once for each name in `limits`. `checkImplementation` gets the browser and its
 * adapter's info, and must fail unless they are the ones that the calling file is named for.
 */
export function testInBrowser(limits, checkImplementation) {
  const site = useSite(new URL('./', import.meta.url));
  // What the large cases test is the library's own accounting, which Dawn's runs cover.
  const names = Object.keys({ ...cases, ...external }).filter((it) => !it.startsWith('large'));

  describe.each(limits)('with %s limits', (name) => {
    let page;
    beforeAll(async () => {
      page = await site.open();
      await checkImplementation(site.browser, await page.evaluate((it) => openDevice(it), name));
    });
    afterAll(() => page?.close());

    for (const name of names) {
      test(name, async () => {
        await page.evaluate((it) => runCase(it), name);
        // Firefox logs WGSL that does not compile, even within an error scope.
        if (/^defined blends: .*(not compile|definitions fail)/.test(name))
          site.forgive(/while creating shader module|Shader '.*' (parsing|validation) error/);
      });
    }
  });
}
