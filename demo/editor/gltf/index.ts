// Opens and exports glTF models. Each call has a worker of its own: the page stays live, and ending
// the worker cancels at once.

import { proxy, type Remote } from 'comlink';
import { inWorker } from '../common/worker.ts';
import { type Progress, unlessAborted } from '../feedback/tasks.ts';
import type { Jobs } from './gltf.worker.ts';
import GltfWorker from './gltf.worker.ts?worker';
import { mayBeModel } from './signature.ts';
import type { ImageEdit, ModelData, PackedModel, RgbaImage } from './types.ts';

export type * from './types.ts';

async function run<Result>(
  { signal, onProgress }: Progress,
  call: (jobs: Remote<Jobs>, onProgress: Progress['onProgress']) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  return inWorker(new GltfWorker(), (jobs: Remote<Jobs>) => {
    // A function of its own, since `proxy` marks the one that it is given.
    const report = proxy((done: number) => onProgress(done));
    return unlessAborted(call(jobs, report), signal);
  });
}

/**
 * Finds the model among dropped or picked files, by content, and makes one self-contained GLB of it
 * and its files. Gives nothing if there is no model. Files are told apart by `webkitRelativePath`,
 * or by a name that includes their folder.
 */
export async function packModel(
  files: readonly File[],
  progress: Progress,
): Promise<PackedModel | undefined> {
  if (!(await Promise.all(files.map(mayBeModel))).includes(true)) return undefined;
  const inputs = files.map((file) => ({ path: file.webkitRelativePath || file.name, data: file }));
  return run(progress, (jobs, onProgress) => jobs.pack(inputs, onProgress));
}

/** The default scene at rest. Its arrays are the same on every machine. */
export const readModel = (glb: Blob, progress: Progress): Promise<ModelData> =>
  run(progress, (jobs, onProgress) => jobs.read(glb, onProgress));

/** Decodes the largest mip level of a Basis Universal image. */
export const decodeKtx2 = (file: Blob, progress: Progress): Promise<RgbaImage> =>
  run(progress, (jobs, onProgress) => jobs.decodeKtx2(file, onProgress));

/** The GLB with the edited images, and otherwise unchanged. */
export const writeModel = (
  glb: Blob,
  edits: readonly ImageEdit[],
  progress: Progress,
): Promise<Blob> => run(progress, (jobs, onProgress) => jobs.write(glb, edits, onProgress));
