// Node's half of a run in headless Chrome.

import type { Page } from 'puppeteer';
import { launchBrowser } from '../../scripts/browser.ts';
import { serve } from '../../scripts/serve.ts';
import { benchmark, processor } from '../shell/command.ts';
import type { Flags } from '../shell/flags.ts';
import type { Launch } from '../shell/supervise.ts';

/** Opens the page on the machine's own driver, a GPU's or lavapipe, or else on Chrome's SwiftShader. */
async function open(url: string, adapter: 'hardware' | 'software' = 'hardware'): Promise<Page> {
  const browser = await launchBrowser(adapter);
  const page = await browser.newPage();
  await page.goto(url);
  const hasDriver = await page.evaluate(async () => {
    const offered = await navigator.gpu?.requestAdapter();
    return Boolean(offered) && offered?.info.architecture !== 'swiftshader';
  });
  if (hasDriver || adapter === 'software') return page;
  await browser.close();
  return open(url, 'software');
}

/** Runs each order in a new browser. */
const chromeWorker =
  (url: string): Launch =>
  (order, send) => {
    const opening = open(url);
    const crashed = ({ message }: Error): void => send({ kind: 'crashed', message });
    opening
      .then(async (page) => {
        page.once('error', crashed);
        await page.exposeFunction('tellSupervisor', send);
        const host = `Headless ${await page.browser().version()}, ${processor()}`;
        await page.evaluate((...args) => runOrder(...args), order, host);
      })
      .catch(crashed);
    // A browser that failed to open has been reported already.
    return () => opening.then((page) => page.browser().close(), crashed);
  };

export async function benchmarkInChrome(flags: Flags): Promise<number> {
  const site = await serve(new URL('.', import.meta.url));
  return benchmark(flags, chromeWorker(site.url)).finally(() => site.close());
}
