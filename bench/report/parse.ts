// A results file's bytes, from a disk or dropped on the page.

import { BenchError } from '../measure/rig.ts';
import { READERS } from './migrate.ts';
import { FORMAT, type Results, VERSION } from './results.ts';

/** A survey's file is about 0.2 MiB. */
const MOST_MIB = 16;

export function refuseFile(
  name: string,
  fault: string,
  remedy = 'Choose a file that the benchmark wrote.',
): never {
  throw new BenchError('usage', `"${name}" ${fault}. ${remedy}`);
}

/** Call this before reading a file, so that a large one is never loaded. */
export function checkFileSize(name: string, bytes: number): void {
  if (bytes > MOST_MIB * 2 ** 20)
    refuseFile(name, `is over ${MOST_MIB} MiB, too large for results`);
}

/** A TextDecoder drops a byte order mark. Windows PowerShell saves text as UTF-16 with one. */
const decode = (bytes: Uint8Array): string =>
  new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);

export function parseResults(name: string, bytes: Uint8Array): Results {
  const text = decode(bytes);
  if (text.trim() === '') refuseFile(name, 'is empty');
  let json: { format?: unknown; version?: unknown } | null;
  try {
    json = JSON.parse(text);
  } catch {
    refuseFile(name, 'is not JSON, or is cut short');
  }
  if (json?.format !== FORMAT) refuseFile(name, "is not this benchmark's results");
  const reader = READERS.get(json.version);
  if (!reader) {
    const fault = `has format version ${JSON.stringify(json.version)}, and this reads 1 to ${VERSION}`;
    refuseFile(name, fault, 'Update texpatch.');
  }
  const { data, error } = reader.safeParse(json);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  return refuseFile(name, `has missing or damaged figures (${path.join('.')}: ${message})`);
}
