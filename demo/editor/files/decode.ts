import { proxy, type Remote } from 'comlink';
import type { HostImage } from '../common/host-image.ts';
import { inWorker } from '../common/worker.ts';
import { type Progress, unlessAborted } from '../feedback/tasks.ts';
import ImageWorker from './image.worker.ts?worker';
import { type FileKind, kindOf } from './kinds.ts';
import LoaderWorker from './loader.worker.ts?worker';

interface DecodeRequest {
  readonly kind: FileKind;
  /** A larger image is refused from its header. */
  readonly maxSide: number;
}

/** What each of the two workers exposes. */
export type Decoder = (
  file: Blob,
  request: DecodeRequest,
  onProgress: Progress['onProgress'],
) => Promise<HostImage>;

/** Decodes in a worker of its own: the page stays live, and ending the worker cancels at once. */
export async function decode(
  file: Blob,
  { signal, onProgress }: Progress,
  maxSide = Infinity,
): Promise<HostImage> {
  const kind = await kindOf(file);
  const worker = kind === 'tga' || kind === 'hdr' ? new LoaderWorker() : new ImageWorker();
  return inWorker(worker, (run: Remote<Decoder>) =>
    unlessAborted(run(file, { kind, maxSide }, proxy(onProgress)), signal),
  );
}
