/** How long work may hold the thread: half a frame. */
const TIME_SLICE_MS = 8;

/** Yields through a message and not a timer, because a hidden tab delays each timer by a second. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = (): void => resolve(port1.close());
    port2.postMessage(0);
  });
}

/** To be awaited between pieces of long work. It lets the page run, and throws once aborted. */
export type Pause = () => Promise<void>;

export function pacer(signal: AbortSignal | undefined): Pause {
  let since = performance.now();
  return async () => {
    if (performance.now() - since > TIME_SLICE_MS) {
      await nextTask();
      since = performance.now();
    }
    signal?.throwIfAborted();
  };
}
