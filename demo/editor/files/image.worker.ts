// PNG, JPEG, WebP and AVIF.

import { expose, transfer } from 'comlink';
import { loadImage } from 'texpatch/image';
import type { Decoder } from './decode.ts';

const decode: Decoder = async (file, { maxSide }, onProgress) => {
  const { width, height, components, data } = await loadImage(file, { maxSide, onProgress });
  const depth = data instanceof Float32Array ? '16-bit' : '8-bit';
  return transfer({ width, height, depth, components, data }, [data.buffer]);
};

expose(decode);
