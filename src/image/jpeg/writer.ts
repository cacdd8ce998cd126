import { defaultOptions } from '@jsquash/jpeg/meta.js';
import { viewOf } from '../file.ts';
import { encodeInWasm, type WasmEncoder } from '../wasm/call.ts';
import { type CreateWriter, inStrips } from '../writer.ts';
import { writeTags } from './tags.ts';

const ENCODER: WasmEncoder = {
  kind: 'JPEG',
  path: '@jsquash/jpeg/codec/enc/mozjpeg_enc',
  startWorker: () =>
    new Worker(new URL('./encoder.worker.js', import.meta.url), { type: 'module' }),
};

/** libjpeg's numbers for the colour spaces. */
const [GREY, YCBCR] = [1, 3];
/** From this quality on, colour has the full resolution. Below it, it has half. */
const FULL_CHROMA = 0.9;

export const createJpegWriter: CreateWriter = (settings) => {
  const { size, packing, quality, tags, signal } = settings;
  const grey = packing.places.length < 3;
  const options = {
    ...defaultOptions,
    quality: Math.round(quality * 100),
    color_space: grey ? GREY : YCBCR,
    auto_subsample: false,
    chroma_subsample: grey || quality >= FULL_CHROMA ? 1 : 2,
    // Every engine reads a baseline file, and the standard's tables give a quality its usual meaning.
    baseline: true,
    progressive: false,
    quant_table: 0,
  };
  const parts: BlobPart[] = [];
  return {
    write: inStrips(settings, Uint8ClampedArray, size.height, async (rgba) => {
      const file = await encodeInWasm(ENCODER, rgba, size, options, signal);
      // The tags take the place of the JFIF segment, which follows the two bytes of the signature.
      const afterJfif = 4 + viewOf(file).getUint16(4);
      parts.push(file.subarray(0, 2), ...writeTags(tags), file.subarray(afterJfif));
    }),
    finish: () => new Blob(parts, { type: 'image/jpeg' }),
  };
};
