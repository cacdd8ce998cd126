// The part in Node of a run in a headless browser.

import type { Page } from 'puppeteer';
import { serve } from '../../scripts/serve.ts';
import type { ModelFile } from '../inputs/glb.ts';
import { BenchError } from '../measure/rig.ts';
import { benchmark, processor } from '../shell/command.ts';
import { readModel } from '../shell/files.ts';
import type { Flags } from '../shell/flags.ts';
import type { Launch } from '../shell/supervise.ts';
import { nameOfOnlyDriver, openChrome, openFirefox } from './open.ts';

/** Runs each request in a new browser. */
const browserWorker =
  (open: () => Promise<Page>, file: ModelFile | undefined): Launch =>
  (request, send) => {
    const opening = open();
    const failed = (error: Error): void => {
      const { message } = error;
      if (error instanceof BenchError) send({ kind: 'refused', code: error.code, message });
      else send({ kind: 'crashed', message });
    };
    opening
      .then(async (page) => {
        page.once('error', failed);
        await page.exposeFunction('tellSupervisor', send);
        const version = (await page.browser().version()).replace('firefox', 'Firefox');
        const setting = { host: `Headless ${version}, ${processor()}`, driver: nameOfOnlyDriver() };
        await page.evaluate((...args) => runRequest(...args), { ...request, ...setting }, file);
      })
      .catch(failed);
    // A browser that failed to open has been reported already.
    return () => opening.then((page) => page.browser().close(), failed);
  };

export async function benchmarkInBrowser(flags: Flags): Promise<number> {
  const file = flags.model === undefined ? undefined : readModel(flags.model);
  const site = await serve(new URL('.', import.meta.url));
  const open = flags.on === 'firefox' ? openFirefox : openChrome;
  const launch = browserWorker(() => open(site.url), file);
  return benchmark(flags, launch).finally(() => site.close());
}
