// PNG, JPEG, WebP and AVIF.

import { expose, transfer } from 'comlink';
import { loadImage } from 'texpatch/image';
import type { Picture } from '../common/picture.ts';

expose(async (file: Blob): Promise<Picture> => {
  const { width, height, components, data } = await loadImage(file);
  const depth = data instanceof Float32Array ? '16-bit' : '8-bit';
  return transfer({ width, height, depth, components, data }, [data.buffer]);
});
