import { wrap } from 'comlink';
import type { Picture } from '../common/picture.ts';
import { unlessAborted } from '../feedback/tasks.ts';
import ImageWorker from './image.worker.ts?worker';
import { type FileKind, kindOf } from './kinds.ts';
import LoaderWorker from './loader.worker.ts?worker';

/** What each of the two workers exposes. */
export type Decoder = (file: Blob, kind: FileKind) => Promise<Picture>;

/** Decodes in a worker of its own: the page stays live, and ending the worker cancels at once. */
export async function decode(file: Blob, signal: AbortSignal): Promise<Picture> {
  const kind = await kindOf(file);
  const worker = kind === 'tga' || kind === 'hdr' ? new LoaderWorker() : new ImageWorker();
  const crash = new Promise<never>((_, reject) => {
    worker.onerror = () => reject(new Error('The decoder did not load. Check your connection.'));
  });
  try {
    return await unlessAborted(Promise.race([wrap<Decoder>(worker)(file, kind), crash]), signal);
  } finally {
    worker.terminate();
  }
}
