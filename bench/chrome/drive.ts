// Node's half of a run in headless Chrome.

import type { Page } from 'puppeteer';
import { launchBrowser } from '../../scripts/browser.ts';
import { serve } from '../../scripts/serve.ts';
import { BenchError } from '../measure/rig.ts';
import { processor, type Runner } from '../shell/command.ts';
import type { Outcome } from './inside.ts';

/** Opens the page on the machine's GPU, or on SwiftShader if Chrome finds none. */
async function open(url: string, adapter: 'hardware' | 'software' = 'hardware'): Promise<Page> {
  const browser = await launchBrowser(adapter);
  const page = await browser.newPage();
  await page.goto(url);
  const hasGpu = await page.evaluate(
    async () => (await navigator.gpu?.requestAdapter())?.info.isFallbackAdapter === false,
  );
  if (hasGpu || adapter === 'software') return page;
  await browser.close();
  return open(url, 'software');
}

/** A crashed page never answers. */
const crashOf = (page: Page): Promise<Outcome> =>
  new Promise((resolve) => {
    const message = "Chrome's page crashed, perhaps for lack of memory. Try a smaller surface.";
    page.once('error', () => resolve({ code: 'lost', message }));
  });

export const runInChrome: Runner = async (choices, onProgress) => {
  const site = await serve(new URL('.', import.meta.url));
  let page: Page | undefined;
  try {
    page = await open(site.url);
    await page.exposeFunction('reportProgress', onProgress);
    const host = `Headless ${await page.browser().version()}, ${processor()}`;
    const outcome = await Promise.race([
      page.evaluate((...args) => runBenchmark(...args), choices, host),
      crashOf(page),
    ]);
    if ('code' in outcome) throw new BenchError(outcome.code, outcome.message);
    return outcome;
  } finally {
    await Promise.all([page?.browser().close(), site.close()]);
  }
};
