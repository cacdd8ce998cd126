import { expect } from 'vitest';
import { testInBrowser } from './page/driver.ts';

testInBrowser(['default'], async (browser, { architecture }) => {
  expect(await browser.version()).toMatch(/Chrome/);
  expect(architecture).toBe('swiftshader');
});
