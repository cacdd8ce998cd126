import { defaultOptions } from '@jsquash/webp/meta.js';
import type { Size } from '../../common/rect.ts';
import { type Bytes, bytesOfTag, viewOf } from '../file.ts';
import { encodeInWasm, type WasmEncoder } from '../wasm/call.ts';
import { type CreateWriter, inStrips } from '../writer.ts';
import { FIRST_CHUNK, FLAGS, findChunk, writeChunk } from './chunks.ts';

const ENCODER: WasmEncoder = {
  kind: 'WebP',
  path: '@jsquash/webp/codec/enc/webp_enc',
  startWorker: () =>
    new Worker(new URL('./encoder.worker.js', import.meta.url), { type: 'module' }),
};

/** The byte of a lossless chunk, from its type on, that has the same alpha flag as an extended header. */
const LOSSLESS_FLAGS = 12;

function extendedHeader({ width, height }: Size, flags: number): Bytes {
  const data = new Uint8Array(11);
  data[0] = flags;
  // The sides take three bytes each, so the fourth byte of each store is overwritten or cut off.
  viewOf(data).setUint32(4, width - 1, true);
  viewOf(data).setUint32(7, height - 1, true);
  return writeChunk('VP8X', data.subarray(0, 10));
}

/** libwebp writes no profile, and leaves out the alpha flag of an image whose texels are all opaque. */
function completeFile(
  file: Bytes,
  size: Size,
  alpha: boolean,
  profile: Uint8Array | undefined,
): Bytes {
  const lossless = findChunk(file, 'VP8L');
  if (alpha && lossless) lossless[LOSSLESS_FLAGS] |= FLAGS.alpha;
  if (!profile && (lossless || !alpha)) return file;
  const texels = file.subarray(FIRST_CHUNK + (findChunk(file, 'VP8X')?.length ?? 0));
  const flags = (alpha ? FLAGS.alpha : 0) | (profile ? FLAGS.iccProfile : 0);
  const chunks = [extendedHeader(size, flags), ...(profile ? [writeChunk('ICCP', profile)] : [])];
  return writeChunk('RIFF', bytesOfTag('WEBP'), ...chunks, texels);
}

export const createWebpWriter: CreateWriter = (settings) => {
  const { size, packing, quality, tags, signal } = settings;
  const options = {
    ...defaultOptions,
    // For a lossless file, libwebp takes the quality as the effort to spend.
    ...(quality === 1 ? { lossless: 1, quality: 25, method: 2 } : { quality: quality * 100 }),
    // Keeps the colour under alpha 0.
    exact: 1,
  };
  const parts: BlobPart[] = [];
  return {
    write: inStrips(settings, Uint8ClampedArray, size.height, async (rgba) => {
      const file = await encodeInWasm(ENCODER, rgba, size, options, signal);
      parts.push(completeFile(file, size, packing.places.length % 2 === 0, tags.iccProfile));
    }),
    finish: () => new Blob(parts, { type: 'image/webp' }),
  };
};
