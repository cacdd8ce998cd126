import { expose, transfer } from 'comlink';
import { type LoadedImage, loadImage } from 'texpatch/image';
import type { Depth } from '../common/colour.ts';
import type { Decoder } from './decode.ts';

function depthOf({ data, fileTags }: LoadedImage): Depth {
  if (fileTags?.type === 'hdr' || fileTags?.type === 'exr') return 'HDR';
  return data instanceof Float32Array ? '16-bit' : '8-bit';
}

const decode: Decoder = async (file, maxSide, onProgress) => {
  const image = await loadImage(file, { maxSide, onProgress });
  const { width, height, components, data, fileTags } = image;
  const depth = depthOf(image);
  return transfer({ width, height, depth, components, data, fileTags }, [data.buffer]);
};

expose(decode);
