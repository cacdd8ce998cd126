import { proxy, type Remote } from 'comlink';
import type { HostImage } from '../common/host-image.ts';
import { inWorker } from '../common/worker.ts';
import { type Progress, unlessAborted } from '../feedback/tasks.ts';
import ImageWorker from './image.worker.ts?worker';

/** What the worker exposes. An image with a side past `maxSide` is refused from its header. */
export type Decoder = (
  file: Blob,
  maxSide: number,
  onProgress: Progress['onProgress'],
) => Promise<HostImage>;

/** Decodes in a worker of its own: the page stays live, and ending the worker cancels at once. */
export function decode(
  file: Blob,
  { signal, onProgress }: Progress,
  maxSide = Infinity,
): Promise<HostImage> {
  return inWorker(new ImageWorker(), (run: Remote<Decoder>) =>
    unlessAborted(run(file, maxSide, proxy(onProgress)), signal),
  );
}
