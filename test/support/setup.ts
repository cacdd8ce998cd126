import { dawnEnvironment, findBrowser } from '../../scripts/browser.ts';

/** Runs once, before the test processes start, which inherit these variables. */
export default function setup() {
  const browser = findBrowser();
  Object.assign(process.env, { CHROME_PATH: browser }, dawnEnvironment(browser));
}
