// Opens the benchmark's page in a headless browser, on the best adapter that it offers.

import puppeteer, { type Browser, type Page } from 'puppeteer';
import which from 'which';
import { launchBrowser } from '../../scripts/browser.ts';
import { BenchError } from '../measure/rig.ts';

/** Told to use Vulkan on a machine with no driver, Chrome may never answer a request for an adapter. */
const ADAPTER_WAIT_MS = 15_000;

async function pageOf(browser: Browser, url: string): Promise<Page> {
  const page = await browser.newPage();
  await page.goto(url);
  return page;
}

/** On the machine's own driver if Chrome offers that, and else on Chrome's SwiftShader. */
export async function openChrome(url: string): Promise<Page> {
  const page = await pageOf(await launchBrowser('hardware'), url);
  const hasDriver = await page.evaluate(async (ms) => {
    const silence = new Promise<null>((resolve) => setTimeout(resolve, ms, null));
    const offered = await Promise.race([navigator.gpu?.requestAdapter(), silence]);
    return Boolean(offered) && offered?.info.architecture !== 'swiftshader';
  }, ADAPTER_WAIT_MS);
  if (hasDriver) return page;
  await page.browser().close();
  return pageOf(await launchBrowser('software'), url);
}

export async function openFirefox(url: string): Promise<Page> {
  const wanted = process.env.FIREFOX_PATH || 'firefox';
  const executablePath = which.sync(wanted, { nothrow: true });
  if (!executablePath) {
    throw new BenchError('usage', `"${wanted}" is not a program. Set FIREFOX_PATH to Firefox's.`);
  }
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath,
    protocolTimeout: 0,
    extraPrefsFirefox: {
      'dom.webgpu.enabled': true,
      'gfx.webgpu.ignore-blocklist': true,
      // Otherwise the clock ticks in whole milliseconds.
      'privacy.reduceTimerPrecision': false,
    },
  });
  return pageOf(browser, url);
}

/** Firefox hides its adapter's name. It is known where lavapipe is the only Vulkan driver on offer. */
export function nameOfOnlyDriver(): string | undefined {
  const files = process.env.VK_DRIVER_FILES || process.env.VK_ICD_FILENAMES || '';
  return /^[^:]*lvp_icd[^:/]*$/.test(files) ? 'lavapipe' : undefined;
}
