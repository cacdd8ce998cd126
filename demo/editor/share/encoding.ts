// A snapshot as it travels in a room's document: plain values, with each blob deflated.

import { bytesText } from '../common/text.ts';
import type { Snapshot } from '../document/snapshot.ts';
import type { Progress } from '../feedback/tasks.ts';

const VERSION = 1;
/** A newcomer gets the whole document in one message, which `npm run relay` allows 1 GiB. */
const MAX_BYTES = 256 * 2 ** 20;

/** Copies plain data, with every `Leaf` in it converted, one after another. */
async function mapLeaves<Leaf>(
  value: unknown,
  kind: abstract new (...args: never[]) => Leaf,
  convert: (leaf: Leaf) => Promise<unknown>,
): Promise<unknown> {
  if (value instanceof kind) return convert(value);
  if (typeof value !== 'object' || value === null) return value;
  const entries: [string, unknown][] = [];
  for (const [key, part] of Object.entries(value)) {
    entries.push([key, await mapLeaves(part, kind, convert)]);
  }
  return Array.isArray(value) ? entries.map(([, part]) => part) : Object.fromEntries(entries);
}

const through = (blob: Blob, stream: CompressionStream | DecompressionStream): Response =>
  new Response(blob.stream().pipeThrough(stream));

export async function encodeSnapshot(
  { basis, tiles }: Snapshot,
  progress: Progress,
): Promise<unknown> {
  let [bytes, blobs] = [0, 0];
  const tooLarge = `It takes more than ${bytesText(MAX_BYTES)}, the limit for sharing. Share a smaller texture.`;
  // An image or a model is compressed already, so a large one can be refused at once.
  if (basis.origin.kind === 'file' && basis.origin.data.size > MAX_BYTES) throw new Error(tooLarge);
  return mapLeaves({ version: VERSION, basis, tiles }, Blob, async (blob) => {
    progress.signal.throwIfAborted();
    const packed = await through(blob, new CompressionStream('deflate')).bytes();
    bytes += packed.length;
    if (bytes > MAX_BYTES) throw new Error(tooLarge);
    progress.onProgress(++blobs / (tiles.length + 2));
    return packed;
  });
}

export async function decodeSnapshot(encoded: unknown): Promise<Snapshot> {
  if ((encoded as { version?: unknown } | null)?.version !== VERSION) {
    throw new Error('It was shared by another version of the editor. Reload both pages.');
  }
  const inflate = (packed: Uint8Array): Promise<Blob> =>
    through(new Blob([packed.slice()]), new DecompressionStream('deflate')).blob();
  const { basis, tiles } = (await mapLeaves(encoded, Uint8Array, inflate)) as Snapshot;
  return { basis, tiles, unexported: false };
}
