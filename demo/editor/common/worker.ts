import { type Remote, wrap } from 'comlink';

/** Makes one call to what a worker exposes, and ends the worker. */
export async function inWorker<Exposed, Result>(
  worker: Worker,
  call: (exposed: Remote<Exposed>) => Promise<Result>,
): Promise<Result> {
  const crash = new Promise<never>((_, reject) => {
    worker.onerror = () =>
      reject(new Error('Part of the editor did not load. Check your connection.'));
  });
  try {
    return await Promise.race([call(wrap<Exposed>(worker)), crash]);
  } finally {
    worker.terminate();
  }
}
