// Results on disk.

import { accessSync, constants, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { BenchError } from '../measure/rig.ts';
import { FORMAT, type Results, type Summary, toJson, VERSION } from '../report/results.ts';

const isTime = (time?: Summary): boolean =>
  time === undefined || [time?.median, time?.low, time?.high].every(Number.isFinite);

const isWhole = ({ adapter, host, date, command, seconds, loads, verdicts }: Results): boolean =>
  [adapter?.name, host, date, command].every((text) => typeof text === 'string') &&
  Number.isFinite(seconds) &&
  Array.isArray(verdicts) &&
  Array.isArray(loads) &&
  (loads as Results['loads']).every(
    (load) =>
      [load?.name, load?.detail].every((text) => typeof text === 'string') &&
      Array.isArray(load.measurements) &&
      load.measurements.every(
        (it) => typeof it?.contender === 'string' && [it.gpu, it.js, it.sustained].every(isTime),
      ),
  );

export function readResults(path: string): Results {
  const refuse = (fault: string, remedy = 'Name a file that --json or the page wrote.'): never => {
    throw new BenchError('usage', `"${path}" ${fault}. ${remedy}`);
  };
  let results: Results;
  try {
    // A TextDecoder drops the byte order mark that some editors add.
    results = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return refuse('does not exist');
    return refuse(code ? `cannot be read (${message})` : `is not JSON, or is cut short`);
  }
  if (results?.format !== FORMAT) refuse("is not this benchmark's results");
  if (results.version !== VERSION) {
    refuse(`has format version ${results.version}, and this reads ${VERSION}`, 'Update texpatch.');
  }
  if (!isWhole(results)) refuse('has missing or damaged figures');
  return results;
}

/** Finds out before a long run, not after it, that its results could not be kept. */
export function prepareToWrite(path: string): void {
  try {
    if (path === '') throw new Error('the name is empty');
    mkdirSync(dirname(path), { recursive: true });
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error('it is a folder');
    accessSync(existing ? path : dirname(path), constants.W_OK);
  } catch (error) {
    const message = `"${path}" cannot be written (${(error as Error).message}). Name another file.`;
    throw new BenchError('usage', message);
  }
}

export const writeResults = (path: string, results: Results): void =>
  writeFileSync(path, toJson(results));
