// Results and models on disk.

import * as fs from 'node:fs';
import { basename, dirname } from 'node:path';
import type { ModelFile } from '../inputs/glb.ts';
import { BenchError } from '../measure/rig.ts';
import { checkFileSize, parseResults, refuseFile } from '../report/parse.ts';
import { type Results, toJson } from '../report/results.ts';

/** The most that a page is sent in one message. */
const MAX_MODEL_BYTES = 64 * 2 ** 20;

function readFile<Read>(path: string, read: (bytes: number) => Read, remedy?: string): Read {
  try {
    return read(fs.statSync(path).size);
  } catch (error) {
    if (error instanceof BenchError) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    return refuseFile(
      path,
      code === 'ENOENT' ? 'does not exist' : `cannot be read (${message})`,
      remedy,
    );
  }
}

export const readResults = (path: string): Results =>
  readFile(path, (bytes) => {
    checkFileSize(path, bytes);
    return parseResults(path, fs.readFileSync(path));
  });

export const readModel = (path: string): ModelFile =>
  readFile(
    path,
    (bytes) => {
      if (bytes > MAX_MODEL_BYTES) refuseFile(path, 'is over 64 MiB', 'Choose a smaller model.');
      const url = `data:model/gltf-binary;base64,${fs.readFileSync(path, 'base64')}`;
      return { name: basename(path), url };
    },
    'Choose a .glb file.',
  );

/** Whether a rename may take the path's place, as it must not that of a link or a device. */
const isReplaceable = (path: string): boolean =>
  fs.lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? true;

/** Finds out before a long run, not after it, that its results could not be kept. */
export function prepareToWrite(path: string): void {
  try {
    if (path === '') throw new Error('the name is empty');
    fs.mkdirSync(dirname(path), { recursive: true });
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error('it is a folder');
    if (existing) fs.accessSync(path, fs.constants.W_OK);
    if (isReplaceable(path)) fs.accessSync(dirname(path), fs.constants.W_OK);
  } catch (error) {
    const message = `"${path}" cannot be written (${(error as Error).message}). Name another file.`;
    throw new BenchError('usage', message);
  }
}

/** Writes beside the file and renames, so that the file is whole whenever the process is killed. */
export function writeResults(path: string, results: Results): void {
  const draft = isReplaceable(path) ? `${path}.${process.pid}.tmp` : path;
  fs.writeFileSync(draft, toJson(results));
  if (draft !== path) fs.renameSync(draft, path);
}
