export { type EncodeImageOptions, type EncodeOptions, encodeImage, encodePng } from './encode.ts';
export type { ImageInput } from './input.ts';
export { type LoadOptions, loadImage } from './load.ts';
export type { FileTags, ImageType } from './tags.ts';
export type { LoadedImage } from './texels.ts';
