import { checkLimit, kindOf, refuse } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import { MIB } from '../common/numbers.ts';
import type { Bytes } from './file.ts';
import { SIGNATURE_BYTES } from './kinds.ts';

/** A file, its bytes, or a URL to fetch it from. */
export type ImageInput = Blob | ArrayBufferView | ArrayBufferLike | string | URL;

/** Tells a file's type from its first bytes, or refuses it. */
type Identify<Kind> = (head: Uint8Array) => Kind;

export const MAX_FILE_BYTES = 2000 * MIB;

async function download(url: string | URL, signal: AbortSignal | undefined): Promise<Blob> {
  const failure = `Could not fetch ${JSON.stringify(String(url).slice(0, 200))}`;
  let response: Response;
  try {
    response = await fetch(url, { signal: signal ?? null });
    if (response.ok) return await response.blob();
  } catch (cause) {
    signal?.throwIfAborted();
    const remedy = "Check the URL and the server's CORS headers. For a local file, pass its bytes.";
    throw new PatchError('load-failed', `${failure} (${cause}). ${remedy}`, { cause });
  }
  await response.body?.cancel();
  const message = `${failure}: the server answered ${response.status}. Check the URL.`;
  throw new PatchError('load-failed', message);
}

async function bytesOf(blob: Blob): Promise<Bytes> {
  try {
    return new Uint8Array(await blob.arrayBuffer());
  } catch (cause) {
    const message = `Could not read the file (${cause}). If it has moved or changed, choose it again.`;
    throw new PatchError('load-failed', message, { cause });
  }
}

function bytesIn(input: unknown): Uint8Array {
  const view = ArrayBuffer.isView(input) ? input : undefined;
  const buffer = (view?.buffer ?? input) as ArrayBufferLike;
  if (!kindOf(buffer).endsWith('ArrayBuffer')) refuse('input', input, 'a Blob, bytes or a URL');
  // A buffer that was transferred is empty, and allows no new view.
  if (buffer.byteLength === 0) return new Uint8Array();
  return new Uint8Array(buffer, view?.byteOffset, view?.byteLength);
}

/** A file that is no image is refused from its first bytes, however large it is. */
function checkFile<Kind>(identify: Identify<Kind>, head: Uint8Array, size: number): Kind {
  const kind = identify(head);
  checkLimit("The file's size", size, MAX_FILE_BYTES, 'Scale the image down or split it.');
  return kind;
}

/** Bytes are copied before this returns, so the caller may reuse them. */
export async function readInput<Kind>(
  input: unknown,
  identify: Identify<Kind>,
  signal: AbortSignal | undefined,
): Promise<{ kind: Kind; bytes: Bytes }> {
  const isUrl = input instanceof URL || (typeof input === 'string' && input !== '');
  const file = isUrl ? await download(input, signal) : input;
  if (file instanceof Blob) {
    const kind = checkFile(identify, await bytesOf(file.slice(0, SIGNATURE_BYTES)), file.size);
    return { kind, bytes: await bytesOf(file) };
  }
  const bytes = bytesIn(file);
  return { kind: checkFile(identify, bytes, bytes.length), bytes: bytes.slice() };
}
