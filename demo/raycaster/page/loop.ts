import { halt, messageOf } from './dom.ts';

/**
 * Gives a function that asks for a frame. `draw` runs once for all the requests since it last began,
 * and never twice at a time, so a slow GPU builds no queue. Nothing runs between requests.
 */
export function onDemand(draw: () => Promise<void>, rest: () => void): () => void {
  let wanted = false;
  let running = false;

  async function run(): Promise<void> {
    running = true;
    while (wanted) {
      await new Promise(requestAnimationFrame);
      wanted = false;
      await draw();
    }
    running = false;
    rest();
  }

  return () => {
    wanted = true;
    if (!running) run().catch((error) => halt(messageOf(error)));
  };
}
