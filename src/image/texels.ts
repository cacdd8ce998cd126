// From a file's rows of RGBA to upright texels of a format.

import type { Progress } from '../check/reading.ts';
import { PatchError } from '../common/errors.ts';
import { type Format, type FormatInfo, fullValue } from '../common/formats.ts';
import { createTexels, type Texels } from '../common/texels.ts';
import type { DecodedBand, ImageFile } from './file.ts';
import type { Pause } from './pace.ts';
import type { FileTags } from './tags.ts';

/** Plain data, for `createSurface`, `createSource`, `new PagedSurface` or `postMessage`. */
export interface LoadedImage {
  readonly width: number;
  readonly height: number;
  readonly format: Format;
  /** The file's own count: 1 for grey, 2 for grey and alpha, 3 for RGB, 4 for RGBA. */
  readonly components: number;
  readonly data: Texels;
  /** For `encodeImage`. An HDR or an EXR always has them, and another file only if it has a tag. */
  readonly fileTags?: FileTags;
}

/** Where each of a file's components is in an RGBA texel, by their count. */
export const COMPONENT_PLACES: readonly (readonly number[])[] = [
  [],
  [0],
  [0, 3],
  [0, 1, 2],
  [0, 1, 2, 3],
];

/** For each channel of a format, its place in the RGBA texels of a file. */
function channelPlaces({ name, channels }: FormatInfo, components: number): readonly number[] {
  if (name.startsWith('bgra')) return [2, 1, 0, 3];
  return channels === 2 && components > 2 ? [0, 1] : COMPONENT_PLACES[channels];
}

/** Whether the file's rows are the image's columns. */
const isTransposed = ({ orientation }: ImageFile): boolean => orientation > 4;

/** Where a file's first texel goes, and how far its right and lower neighbours are from it. */
function stepsOf(file: ImageFile): [number, number, number] {
  const { width, height, orientation } = file;
  const [across, down] = isTransposed(file) ? [height, 1] : [1, width];
  const mirrored = [2, 3, 7, 8].includes(orientation);
  const flipped = [3, 4, 6, 7].includes(orientation);
  const first = (mirrored ? (width - 1) * across : 0) + (flipped ? (height - 1) * down : 0);
  return [first, mirrored ? -across : across, flipped ? -down : down];
}

/** A format's value for each integer sample of a file. */
function valuesOf(bitDepth: number, format: FormatInfo): Float32Array {
  const scale = fullValue(format) / (2 ** bitDepth - 1);
  return new Float32Array(2 ** bitDepth).map((_, sample) =>
    format.float ? sample * scale : Math.round(sample * scale),
  );
}

const toByte = (value: number): number => Math.min(Math.max(value * 255 + 0.5, 0), 255);

function allocate({ width, height }: ImageFile, format: FormatInfo): Texels {
  try {
    return createTexels(format, width * height);
  } catch (cause) {
    const message = `There is not enough memory for ${width} × ${height} texels of ${format.name}. Ask for a smaller format, or scale the image down.`;
    throw new PatchError('limit', message, { cause });
  }
}

/** Gives a function that puts a band in its place in `data`. */
function bandWriter(
  file: ImageFile,
  format: FormatInfo,
  data: Texels,
): (band: DecodedBand) => void {
  const [first, right, down] = stepsOf(file).map((texels) => texels * format.channels);
  const places = channelPlaces(format, file.components);
  const values = file.bitDepth === 32 ? undefined : valuesOf(file.bitDepth, format);
  const sameLayout = format.name.startsWith('rgba') && file.bitDepth === 8 * data.BYTES_PER_ELEMENT;
  return ({ x, y, width, height, stepX, stepY, rgba }) => {
    const step = stepX * right;
    for (let row = 0; row < height; row++) {
      const samples = rgba.subarray(row * width * 4, (row + 1) * width * 4);
      const start = first + x * right + (y + row * stepY) * down;
      if (sameLayout && step === 4) {
        data.set(samples, start);
        continue;
      }
      for (const [channel, place] of places.entries()) {
        for (let from = place, to = start + channel; from < samples.length; from += 4, to += step) {
          const sample = samples[from];
          data[to] = values ? values[sample] : format.float ? sample : toByte(sample);
        }
      }
    }
  };
}

export async function decodeTexels(
  file: ImageFile,
  format: FormatInfo,
  pause: Pause,
  onProgress: Progress['onProgress'],
): Promise<LoadedImage> {
  const data = allocate(file, format);
  const write = bandWriter(file, format, data);
  let done = 0;
  for await (const band of file.bands()) {
    write(band);
    done += band.width * band.height;
    await pause();
    onProgress?.(done / (file.width * file.height));
  }
  const [width, height] = isTransposed(file)
    ? [file.height, file.width]
    : [file.width, file.height];
  const { components, tags } = file;
  return { width, height, format: format.name, components, data, ...(tags && { fileTags: tags }) };
}
