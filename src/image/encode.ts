import { stateOf } from '../api/editable.ts';
import type { Optional, ReadOptions } from '../api/options.ts';
import { type Editable, runtimeOf } from '../api/patcher.ts';
import { type CheckedRead, checkRead, PROGRESS_KEYS } from '../check/reading.ts';
import { type Fields, fields, keys, noMoreOptions, refuse } from '../check/values.ts';
import { type FormatInfo, fullValue } from '../common/formats.ts';
import { isEmpty, type Rect } from '../common/rect.ts';
import { createTexels, type Texels } from '../common/texels.ts';
import { readBands } from '../runtime/reader.ts';
import { importCodec } from './codecs.ts';
import { type Conversion, checkConversion } from './convert.ts';
import { type Pause, pacer } from './pace.ts';
import { checkTags, type FileTags, type ImageType, tagsToWrite } from './tags.ts';
import { COMPONENT_PLACES } from './texels.ts';
import { checkEncoding } from './types.ts';

export type EncodeOptions = ReadOptions &
  Optional<{
    /** By default 16 for the float formats, and 8 for the others. */
    bitDepth: 8 | 16;
  }>;

export type EncodeImageOptions = ReadOptions &
  Optional<{
    /** By default `'png'`. */
    type: ImageType;
    /** From 0 to 1. By default 0.9 for a JPEG, and for a WebP 1, which is lossless. */
    quality: number;
    /** 8 or 16 for a PNG, and 16 or 32 for an EXR. By default it follows the surface and `fileTags`. */
    bitDepth: 8 | 16 | 32;
    /** Changes how colours are encoded. By default values are written as they are. */
    convert: Conversion;
    /** Those of a loaded image, to keep its colour tags. By default the file has none. */
    fileTags: FileTags;
  }>;

const PNG_OPTIONS = keys('rect', 'level', 'bitDepth', ...PROGRESS_KEYS);
const OPTIONS = keys('type', 'quality', 'convert', 'fileTags', ...PNG_OPTIONS);

/** Values that the survey looks at between pauses. */
const SURVEY_LENGTH = 2 ** 18;

/** The bands that an export has in flight: 16 MiB of buffers at most. A survey takes half of them. */
const EXPORT_BANDS = 4;

/** Room for one band after another, in one array. The first band is the tallest. */
function bandRoom(format: FormatInfo): (band: Rect) => Texels {
  let room: Texels | undefined;
  return ({ width, height }) => {
    room = room?.fill(0) ?? createTexels(format, width * height);
    return room.subarray(0, width * height * format.channels);
  };
}

function isGrey(texels: Texels): boolean {
  for (let i = 0; i < texels.length; i += 4) {
    if (texels[i] !== texels[i + 1] || texels[i] !== texels[i + 2]) return false;
  }
  return true;
}

function isOpaque(texels: Texels, full: number): boolean {
  for (let i = 3; i < texels.length; i += 4) if (texels[i] !== full) return false;
  return true;
}

/** The surface's components, and colour or alpha too if its texels have gained them. */
async function surveySamples(surface: Editable, read: CheckedRead, pause: Pause): Promise<number> {
  const { components, patcher } = surface;
  const state = stateOf(surface);
  const { format } = state;
  let [colour, alpha] = [components === 3, components === 2];
  const silent = { ...read, onProgress: undefined };
  await readBands(
    runtimeOf(patcher),
    state,
    silent,
    EXPORT_BANDS / 2,
    bandRoom(format),
    async (band) => {
      for (let at = 0; at < band.length; at += SURVEY_LENGTH) {
        const texels = band.subarray(at, at + SURVEY_LENGTH);
        colour ||= !isGrey(texels);
        alpha ||= !isOpaque(texels, fullValue(format));
        await pause();
      }
    },
  );
  return (colour ? 3 : 1) + (alpha ? 1 : 0);
}

/** For each of a file's samples, its place in a texel of the format. */
function placesOf({ name, channels }: FormatInfo, samples: number): number[] {
  const order = name.startsWith('bgra') ? [2, 1, 0, 3] : [0, 1, 2, channels - 1];
  return COMPONENT_PLACES[samples].map((place) => order[place]);
}

async function encode(call: string, surface: Editable, given: Fields<string>): Promise<Blob> {
  const state = stateOf(surface);
  const runtime = runtimeOf(surface.patcher);
  const { format } = state;
  runtime.checkNotEncoding(call);
  const { rect, level, signal, onProgress, fileTags } = given;
  const read = checkRead({ rect, level, signal, onProgress }, state.levels);
  if (isEmpty(read.rect)) refuse('rect', rect, 'one with a width and height of 1 or more');
  const tags = checkTags(fileTags);
  const { type, bitDepth, quality, writer } = checkEncoding(given, format, read.rect, tags);
  const convert = checkConversion(given.convert, format);

  // Both reads start now, so they see the same texels. The second waits for the first one's answer.
  const pause = pacer(read.signal);
  const surveyed = format.channels === 4 && surface.components < 4;
  const counting = surveyed
    ? surveySamples(surface, read, pause)
    : Promise.resolve(format.channels);
  const opening = counting.then(async (samples) => {
    const createWriter = await importCodec(type.toUpperCase(), writer);
    return createWriter({
      size: read.rect,
      packing: {
        channels: format.channels,
        places: placesOf(format, samples),
        full: convert ? 1 : fullValue(format),
        bitDepth,
      },
      quality,
      tags: tagsToWrite(tags, type, samples, convert !== undefined),
      signal: read.signal,
    });
  });
  const inFlight = surveyed ? EXPORT_BANDS / 2 : EXPORT_BANDS;
  const writing = readBands(runtime, state, read, inFlight, bandRoom(format), async (band) =>
    (await opening).write(convert ? await convert(band, pause) : band, pause),
  );
  const [opened, written] = await Promise.allSettled([opening, writing]);
  if (opened.status === 'rejected') throw opened.reason;
  if (written.status === 'fulfilled') return opened.value.finish();
  await opened.value.abandon?.();
  throw written.reason;
}

/** Submits what is pending, and gives an image file of the surface as it is at this call. */
export async function encodeImage(
  surface: Editable,
  options?: EncodeImageOptions,
  ...surplus: []
): Promise<Blob> {
  noMoreOptions('encodeImage', surplus);
  return encode('encodeImage', surface, fields('options', options, OPTIONS));
}

/** As `encodeImage`, for a PNG. */
export async function encodePng(
  surface: Editable,
  options?: EncodeOptions,
  ...surplus: []
): Promise<Blob> {
  noMoreOptions('encodePng', surplus);
  return encode('encodePng', surface, fields('options', options, PNG_OPTIONS));
}
