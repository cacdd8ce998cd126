// What a model's URIs stand for: data within them, or files that were opened with the model.

import type { Bytes } from './container.ts';
import { damaged } from './json.ts';

export interface InputFile {
  /** Its name, after its folders if they are known. */
  readonly path: string;
  readonly data: Blob;
}

export const isDataUri = (uri: string): boolean => /^data:/i.test(uri);

export function bytesOfDataUri(uri: string): Bytes {
  const comma = uri.indexOf(',');
  let text = uri
    .slice(comma + 1)
    .replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  try {
    if (/;base64$/i.test(uri.slice(0, comma))) text = atob(text);
  } catch {
    throw damaged('a data URI is not valid Base64');
  }
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** Exporters do not always encode names, so a "%" may stand for itself. */
export function percentDecoded(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

/** A path's folders and name. macOS stores accents apart from their letters, which NFC undoes. */
export function segmentsOf(path: string): string[] {
  const segments: string[] = [];
  for (const segment of path.normalize('NFC').split(/[\\/]/)) {
    if (segment === '..') segments.pop();
    else if (segment !== '.' && segment !== '') segments.push(segment);
  }
  return segments;
}

/** Counts the segments that two paths end with alike. A match in case too breaks a tie. */
function likeness(wanted: readonly string[], path: readonly string[]): number {
  let count = 0;
  const isAlike = (back: number): boolean =>
    wanted.at(back)?.toLowerCase() === path.at(back)?.toLowerCase();
  while (count < wanted.length && isAlike(-1 - count)) count++;
  return count > 0 && wanted.at(-1) === path.at(-1) ? count + 0.5 : count;
}

interface Match {
  readonly uri: string;
  readonly file: InputFile;
  readonly score: number;
  /** The same for all spellings of one path. */
  readonly target: string;
}

/** A file picker gives no folders, so the name alone is enough. */
function bestMatch(uri: string, model: InputFile, files: readonly InputFile[]): Match | undefined {
  const spellings = [percentDecoded(uri), uri, percentDecoded(uri.replace(/[?#].*/, ''))];
  let best: Match | undefined;
  for (const spelling of new Set(spellings)) {
    const wanted = segmentsOf(`${model.path}/../${spelling}`);
    for (const file of files) {
      const score = likeness(wanted, segmentsOf(file.path));
      if (score <= (best?.score ?? 0)) continue;
      best = { uri, file, score, target: wanted.join('/').toLowerCase() };
    }
  }
  return best;
}

export function missingFiles(uris: readonly string[]): Error {
  const names = uris.map(percentDecoded).join(', ');
  const [noun, pronoun] = uris.length > 1 ? ['other files', 'them'] : ['another file', 'it'];
  return new Error(`The model needs ${noun}: ${names}. Open ${pronoun} together with the model.`);
}

/** The file for each of a model's URIs. */
export function resolveUris(
  uris: readonly string[],
  model: InputFile,
  files: readonly InputFile[],
): Map<string, InputFile> {
  const matches = uris.flatMap((uri) => bestMatch(uri, model, files) ?? []);
  const resolved = new Map<string, InputFile>();
  for (const { uri, file, score, target } of matches) {
    // Two paths may end in one name. A file then belongs to the one that it fits better.
    const rivals = matches.filter((other) => other.file === file && other.target !== target);
    const tied = rivals.find((other) => other.score === score);
    if (tied) {
      const names = `${percentDecoded(uri)} and ${percentDecoded(tied.uri)}`;
      throw new Error(`The model needs ${names}, which have the same name. Export it as a .glb.`);
    }
    if (rivals.every((other) => other.score < score)) resolved.set(uri, file);
  }
  const missing = uris.filter((uri) => !resolved.has(uri));
  if (missing.length > 0) throw missingFiles(missing);
  return resolved;
}
