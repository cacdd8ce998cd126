import { lavapipeEnvironment } from '../../scripts/lavapipe.ts';

/** Runs once for `npm run test:lavapipe`, before the test processes start and inherit these variables. */
export default function setup() {
  Object.assign(process.env, { TEXPATCH_BROWSER: 'firefox' }, lavapipeEnvironment());
}
