import { halt, messageOf } from '../../common/dom.ts';

/**
 * Frames on the GPU's queue at once. One would be too few: Firefox reports finished work only at the
 * next submit, or after 100 ms.
 */
const IN_FLIGHT = 2;

/**
 * Gives a function that asks for a frame. `draw` runs once for all the requests since it last began,
 * and resolves when the GPU is done, so a slow GPU builds no queue. Nothing runs between requests.
 */
export function onDemand(draw: () => Promise<void>, rest: () => void): () => void {
  let wanted = false;
  let scheduled = false;
  let inFlight = 0;

  async function run(): Promise<void> {
    wanted = scheduled = false;
    inFlight++;
    await draw();
    inFlight--;
    if (wanted) request();
    else if (inFlight === 0) rest();
  }

  function request(): void {
    wanted = true;
    if (scheduled || inFlight >= IN_FLIGHT) return;
    scheduled = true;
    requestAnimationFrame(() => run().catch((error) => halt(messageOf(error))));
  }

  return request;
}
