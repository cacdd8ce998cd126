import { checkLimit, kindOf, refuse } from '../check/values.ts';
import { PatchError } from '../common/errors.ts';
import { MIB } from '../common/numbers.ts';
import type { Bytes } from './file.ts';
import { identify, type Kind, SIGNATURE_BYTES } from './kinds.ts';

/** A file, its bytes, or a URL to fetch it from. */
export type ImageInput = Blob | ArrayBufferView | ArrayBufferLike | string | URL;

const MAX_FILE_BYTES = 2000 * MIB;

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

/** Bytes are copied before this returns, so the caller may reuse them. */
function blobOf(input: unknown, signal: AbortSignal | undefined): Blob | Promise<Blob> {
  if (input instanceof Blob) return input;
  if (input instanceof URL || (typeof input === 'string' && input)) return download(input, signal);
  if (kindOf(input).endsWith('ArrayBuffer')) {
    return blobOf(new Uint8Array(input as ArrayBuffer), signal);
  }
  if (!ArrayBuffer.isView(input)) return refuse('input', input, 'a Blob, bytes or a URL');
  // A Blob takes no view of shared memory.
  return new Blob([new Uint8Array(input.buffer, input.byteOffset, input.byteLength).slice()]);
}

/** A file that is no image is refused from its first bytes, however large it is. */
export async function readInput(
  input: unknown,
  signal: AbortSignal | undefined,
): Promise<{ kind: Kind; bytes: Bytes }> {
  const blob = await blobOf(input, signal);
  const kind = identify(await bytesOf(blob.slice(0, SIGNATURE_BYTES)));
  checkLimit("The file's size", blob.size, MAX_FILE_BYTES, 'Scale the image down or split it.');
  return { kind, bytes: await bytesOf(blob) };
}
