// mozjpeg and libwebp, as WebAssembly. A call into either cannot pause, so each runs on a thread of its
// own: the caller's stays live, and ending the thread cancels the call and frees its memory.

import { PatchError } from '../../common/errors.ts';
import type { Size } from '../../common/rect.ts';
import { codecMissing } from '../codecs.ts';
import { type Bytes, damaged, type ImageFile, splitDecoded } from '../file.ts';
import { nodeThread } from './node.ts';
import type { Answer, Job, Thread } from './thread.ts';

export interface WasmCodec {
  readonly kind: string;
  /** The module and its binary, as Node resolves them with `.js` or `.wasm` added. */
  readonly path: string;
}

export interface WasmEncoder extends WasmCodec {
  /** Starts the same module in a browser, where a bundler must see the worker's URL. */
  startWorker(): Worker;
}

function browserThread(worker: Worker, job: Job, transfer: ArrayBuffer[]): Thread {
  const answer = new Promise<Answer>((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.loadFault ? reject(data.loadFault) : resolve(data));
    worker.onerror = ({ message }) => reject(message ?? 'its worker did not start');
  });
  worker.postMessage(job, transfer);
  return { answer, terminate: () => worker.terminate() };
}

async function call(
  { kind, path, startWorker }: WasmCodec & Partial<WasmEncoder>,
  job: Job,
  signal: AbortSignal | undefined,
): Promise<Answer> {
  signal?.throwIfAborted();
  const transfer = [job.input.buffer];
  const listening = new AbortController();
  const aborted = new Promise<never>((_, reject) =>
    signal?.addEventListener('abort', reject, { signal: listening.signal }),
  );
  let thread: Thread | undefined;
  try {
    thread =
      nodeThread(path, job, transfer) ??
      (startWorker && browserThread(startWorker(), job, transfer));
    if (!thread) throw new Error('this browser has no WebCodecs');
    return await Promise.race([thread.answer, aborted]);
  } catch (cause) {
    signal?.throwIfAborted();
    const name = path.split('/', 2).join('/');
    const remedy = `Install ${name}. A page must also allow workers and WebAssembly.`;
    throw codecMissing(kind, cause, remedy);
  } finally {
    listening.abort();
    thread?.terminate();
  }
}

/** libjpeg warns of these, and makes up the blocks that it lacks. */
const LOST_TEXELS = /premature end|bad (Huffman|arithmetic) code|instead of RST/i;

/** Decodes a whole file, whose `bytes` it takes away. */
export async function decodeInWasm(
  codec: WasmCodec,
  bytes: Bytes,
  extra: readonly unknown[],
  info: Omit<ImageFile, 'bands' | 'bitDepth'>,
  signal: AbortSignal | undefined,
): Promise<ImageFile> {
  const { output, log } = await call(codec, { method: 'decode', input: bytes, extra }, signal);
  if (output?.length !== info.width * info.height * 4 || LOST_TEXELS.test(log)) {
    throw damaged(codec.kind, `its texels cannot be decoded${log && ` (${log})`}`);
  }
  return { ...info, bitDepth: 8, bands: () => splitDecoded(info, output) };
}

/** Encodes a whole image, whose `rgba` it takes away. */
export async function encodeInWasm(
  codec: WasmEncoder,
  rgba: Uint8ClampedArray<ArrayBuffer>,
  { width, height }: Size,
  options: object,
  signal: AbortSignal | undefined,
): Promise<Bytes> {
  const job: Job = { method: 'encode', input: rgba, extra: [width, height, options] };
  const { output, log } = await call(codec, job, signal);
  if (output?.length) return output;
  const message = `${width} × ${height} texels are too many for the ${codec.kind} encoder${log && ` (${log})`}. Pass a rect or a level, or choose another type.`;
  throw new PatchError('limit', message);
}
