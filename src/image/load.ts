import type { Optional } from '../api/options.ts';
import { checkProgress, PROGRESS_KEYS } from '../check/reading.ts';
import { fields, keys, noMoreOptions, oneOf, within } from '../check/values.ts';
import { FORMATS, type Format } from '../common/formats.ts';
import { importCodec } from './codecs.ts';
import type { OpenFile } from './file.ts';
import { type ImageInput, readInput } from './input.ts';
import { identify, type Kind } from './kinds.ts';
import { pacer } from './pace.ts';
import { openPng } from './png/open.ts';
import { decodeTexels, type LoadedImage } from './texels.ts';

export type LoadOptions = Optional<{
  /** By default `rgba8unorm`, or `rgba32float` for a 16-bit PNG, an HDR or an EXR. */
  format: Format;
  /** Refuses a file with a longer side from its header, before decoding it. */
  maxSide: number;
  signal: AbortSignal;
  /** Called with the fraction that is decoded, last with 1. */
  onProgress: (done: number) => void;
}>;

const OPTIONS = keys('format', 'maxSide', ...PROGRESS_KEYS);

const READERS: Readonly<Record<Kind, () => Promise<OpenFile>>> = {
  PNG: async () => openPng,
  JPEG: async () => (await import('./jpeg/open.ts')).openJpeg,
  WebP: async () => (await import('./webp/open.ts')).openWebp,
  AVIF: async () => (await import('./avif.ts')).openAvif,
  TGA: async () => (await import('./tga/open.ts')).openTga,
  HDR: async () => (await import('./hdr/open.ts')).openHdr,
  EXR: async () => (await import('./exr/open.ts')).openExr,
};

/**
 * Decodes a PNG, JPEG, WebP, TGA, Radiance HDR, OpenEXR or, in a browser, AVIF. Texels are data: they come
 * upright and as they are stored, and no gamma or colour profile is applied.
 */
export async function loadImage(
  input: ImageInput,
  options?: LoadOptions,
  ...surplus: []
): Promise<LoadedImage> {
  noMoreOptions('loadImage', surplus);
  const given = fields('options', options, OPTIONS);
  const asked = given.format === undefined ? undefined : oneOf('format', given.format, FORMATS);
  const maxSide =
    given.maxSide === undefined ? Infinity : within('maxSide', given.maxSide, 1, Infinity);
  const { signal, onProgress } = checkProgress(given);
  const { kind, bytes } = await readInput(input, identify, signal);
  const open = await importCodec(kind, READERS[kind]);
  const pause = pacer(signal);
  await pause();
  const file = await open(bytes, maxSide, pause, signal);
  try {
    const usual = file.bitDepth === 8 ? FORMATS.rgba8unorm : FORMATS.rgba32float;
    return await decodeTexels(file, asked ?? usual, pause, onProgress);
  } finally {
    file.close?.();
  }
}
