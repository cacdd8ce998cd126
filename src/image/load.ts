import type { Optional } from '../api/options.ts';
import { checkProgress, PROGRESS_KEYS } from '../check/reading.ts';
import { fields, keys, noMoreOptions, oneOf, within } from '../check/values.ts';
import { FORMATS, type Format } from '../common/formats.ts';
import { openInBrowser } from './browser/open.ts';
import { type ImageInput, readInput } from './input.ts';
import { pacer } from './pace.ts';
import { openPng } from './png/open.ts';
import { decodeTexels, type LoadedImage } from './texels.ts';

export type LoadOptions = Optional<{
  /** By default `rgba8unorm`, or `rgba32float` for a 16-bit file. */
  format: Format;
  /** Refuses a file with a longer side from its header, before decoding it. */
  maxSide: number;
  signal: AbortSignal;
  /** Called with the fraction that is decoded, last with 1. */
  onProgress: (done: number) => void;
}>;

const OPTIONS = keys('format', 'maxSide', ...PROGRESS_KEYS);

/**
 * Decodes a PNG or, in a browser, a JPEG, WebP or AVIF. Texels are data: they come upright and not
 * premultiplied, and no gamma or colour profile is applied.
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
  const { kind, bytes } = await readInput(input, signal);
  const pause = pacer(signal);
  await pause();
  const file = await (kind === 'PNG'
    ? openPng(bytes, maxSide, pause)
    : openInBrowser(kind, bytes, maxSide, pause));
  try {
    const usual = file.bitDepth === 16 ? FORMATS.rgba32float : FORMATS.rgba8unorm;
    return await decodeTexels(file, asked ?? usual, pause, onProgress);
  } finally {
    file.close?.();
  }
}
