export { type EncodeOptions, encodePng } from './encode.ts';
export type { ImageInput } from './input.ts';
export { type LoadOptions, loadImage } from './load.ts';
export type { LoadedImage } from './texels.ts';
