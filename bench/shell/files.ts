// Results on disk.

import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { BenchError } from '../measure/rig.ts';
import { checkFileSize, parseResults, refuseFile } from '../report/parse.ts';
import { type Results, toJson } from '../report/results.ts';

export function readResults(path: string): Results {
  try {
    checkFileSize(path, fs.statSync(path).size);
    return parseResults(path, fs.readFileSync(path));
  } catch (error) {
    if (error instanceof BenchError) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    return refuseFile(path, code === 'ENOENT' ? 'does not exist' : `cannot be read (${message})`);
  }
}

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
