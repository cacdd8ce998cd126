import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launchBrowser } from '../../scripts/browser.ts';
import { launchFirefox } from '../../scripts/lavapipe.ts';
import { serve } from '../../scripts/serve.ts';

/** `npm test` uses Chromium, and `npm run test:lavapipe` Firefox. */
export const inFirefox = process.env.TEXPATCH_BROWSER === 'firefox';

/**
 * The browser and a built site for a file's tests: the demo, or the `index.html` of a folder. A test fails
 * if one of its pages throws, or logs an error or a WebGPU warning.
 */
export function useSite(folder?: URL) {
  const faults = [];
  const site = {
    url: '',
    browser: undefined,
    /** Faults so far. A test that expects some takes them out. */
    faults,
    /** Takes out what the browser logs of a fault that a test expects. */
    forgive: (pattern) => faults.push(...faults.splice(0).filter((fault) => !pattern.test(fault))),
    /** Opens a page in a profile of its own, or in `context`. `prepare` runs before it loads. */
    async open(path = '', { context, prepare, viewport = { width: 1280, height: 800 } } = {}) {
      const page = await (context ?? (await site.browser.createBrowserContext())).newPage();
      page.on('pageerror', (error) => faults.push(error.message));
      page.on('console', (message) => {
        const fromWebGpu = /While (calling|encoding|validating)/.test(message.text());
        if (message.type() === 'error' || fromWebGpu) faults.push(message.text());
      });
      page.setDefaultTimeout(120_000);
      await page.setViewport(viewport);
      await prepare?.(page);
      await page.goto(new URL(path, site.url).href);
      return page;
    },
  };

  let server: Awaited<ReturnType<typeof serve>>;
  beforeAll(async () => {
    const launch = inFirefox ? launchFirefox : launchBrowser;
    [server, site.browser] = await Promise.all([serve(folder), launch()]);
    site.url = server.url;
  });
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  afterAll(() => Promise.all([site.browser?.close(), server?.close()]));
  return site;
}
