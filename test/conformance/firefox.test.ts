// The cases in Firefox on lavapipe, for `npm run test:lavapipe`.

import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { testInBrowser } from './page/driver.ts';

testInBrowser(['default', 'best'], async (browser, { isFallbackAdapter }) => {
  expect(await browser.version()).toMatch(/^firefox/);
  expect(isFallbackAdapter).toBe(true);
  // Firefox does not name its adapter, so look at the Vulkan drivers that its process has loaded.
  const mappings = readFileSync(`/proc/${browser.process().pid}/maps`, 'utf8');
  expect(new Set(mappings.match(/libvulkan_\w+/g))).toEqual(new Set(['libvulkan_lvp']));
});
