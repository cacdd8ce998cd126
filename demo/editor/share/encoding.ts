// What every peer of a room starts from, as the room's document holds it: a snapshot with each blob deflated.

import type { Doc } from 'yjs';
import { isBlob, mapLeaves } from '../common/leaves.ts';
import { bytesText } from '../common/text.ts';
import type { Snapshot } from '../document/snapshot.ts';
import type { Progress } from '../feedback/tasks.ts';

const VERSION = 2;
const MAX_BYTES = 256 * 2 ** 20;
const PIECE_BYTES = 2 ** 18;
const PIECES = 'texpatch/editor/pieces';

export const MAP = 'texpatch/editor';

/** In version 2, what stands for a blob: the first of its pieces, and the one after its last. Version 1 has its bytes. */
interface Span {
  readonly pieces: [first: number, end: number];
}

const through = (parts: BlobPart[], stream: CompressionStream | DecompressionStream): Response =>
  new Response(new Blob(parts).stream().pipeThrough(stream));

/** Each piece is an update of its own, and the start comes last. */
export async function writeStart(
  doc: Doc,
  { basis, layers, tiles }: Snapshot,
  progress: Progress,
): Promise<void> {
  const pieces: Uint8Array[] = [];
  let [bytes, blobs] = [0, 0];
  const tooLarge = `It takes more than ${bytesText(MAX_BYTES)}, the limit for sharing. Share a smaller document.`;
  // An image or a model is compressed already, so a large one can be refused at once.
  const file = basis.model?.data ?? (basis.origin?.kind === 'file' ? basis.origin.data : undefined);
  if (file && file.size > MAX_BYTES) throw new Error(tooLarge);
  const start = await mapLeaves(
    { version: VERSION, basis, layers, tiles },
    isBlob,
    async (blob): Promise<Span> => {
      progress.signal.throwIfAborted();
      const packed = await through([blob], new CompressionStream('deflate')).bytes();
      bytes += packed.length;
      if (bytes > MAX_BYTES) throw new Error(tooLarge);
      progress.onProgress(++blobs / (tiles.length + 2));
      const first = pieces.length;
      for (let at = 0; at < packed.length; at += PIECE_BYTES)
        pieces.push(packed.subarray(at, at + PIECE_BYTES));
      return { pieces: [first, pieces.length] };
    },
  );
  for (const piece of pieces) doc.getArray(PIECES).push([piece]);
  doc.getMap(MAP).set('start', start);
}

export const versionOfStart = (doc: Doc): unknown =>
  (doc.getMap(MAP).get('start') as { version?: unknown } | undefined)?.version;

export async function readStart(doc: Doc): Promise<Snapshot> {
  if (versionOfStart(doc) !== 1 && versionOfStart(doc) !== VERSION) {
    throw new Error('It was shared by a newer version of the editor. Reload this page.');
  }
  const pieces = doc.getArray<BlobPart>(PIECES).toArray();
  const inflate = (blob: Uint8Array<ArrayBuffer> | Span): Promise<Blob> =>
    through(
      'pieces' in blob ? pieces.slice(...blob.pieces) : [blob],
      new DecompressionStream('deflate'),
    ).blob();
  const isPacked = (value: object): value is Uint8Array<ArrayBuffer> | Span =>
    value instanceof Uint8Array || 'pieces' in value;
  const { basis, layers, tiles } = (await mapLeaves(
    doc.getMap(MAP).get('start'),
    isPacked,
    inflate,
  )) as Snapshot;
  return { basis, layers, tiles, unexported: false };
}
