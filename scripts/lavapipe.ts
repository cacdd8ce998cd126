// Lavapipe, Mesa's software Vulkan driver, and a Firefox that runs on it. Both come from conda-forge.

import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import puppeteer, { type Browser } from 'puppeteer';

/** The conda environment that holds them. */
const PREFIX = resolve(
  process.env.TEXPATCH_CONDA ?? fileURLToPath(new URL('../build/conda', import.meta.url)),
);

function installed(relative: string): string {
  const path = join(PREFIX, relative);
  if (existsSync(path)) return path;
  throw new Error(
    `${path} does not exist. Run "npm run setup:lavapipe", or set TEXPATCH_CONDA to a conda environment with mesa-lavapipe and firefox.`,
  );
}

/** The variable that makes lavapipe the only Vulkan driver of the processes that start with it. */
export function lavapipeEnvironment(): Record<string, string> {
  const folder = installed('share/vulkan/icd.d');
  // The manifest is named for the processor.
  const manifests = readdirSync(folder).filter((name) => name.startsWith('lvp_icd.'));
  return { VK_DRIVER_FILES: manifests.map((name) => join(folder, name)).join(':') };
}

/** A headless Firefox with WebGPU, on lavapipe. */
export function launchFirefox(): Promise<Browser> {
  return puppeteer.launch({
    browser: 'firefox',
    executablePath: installed('bin/FirefoxApp/firefox'),
    protocolTimeout: 0,
    env: { ...process.env, ...lavapipeEnvironment() },
    extraPrefsFirefox: {
      'dom.webgpu.enabled': true,
      'gfx.webgpu.ignore-blocklist': true,
      // Puppeteer cannot emulate this for one page, as it does in Chromium.
      'ui.prefersReducedMotion': 1,
    },
  });
}
