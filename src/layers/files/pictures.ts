// Moves texels between pictures and surfaces, a band at a time.

import type { Editable } from '../../api/patcher.ts';
import {
  bands,
  between,
  intersect,
  isEmpty,
  type Rect,
  translate,
  whole,
} from '../../common/rect.ts';
import { cropTexels, type Texels } from '../../common/texels.ts';
import { TILE } from '../../plan/tiles.ts';
import { areaOf, type Job, type Picture } from './document.ts';

/** A band of so many texels takes a few milliseconds. */
const BAND_TEXELS = 2 ** 20;
/** The widest piece of one upload, so that it shares the atlas. */
const RUN_TILES = 16;

export const bandsOf = (rect: Rect): Rect[] => bands(rect, rect.width, BAND_TEXELS);

export const fullOf = (texels: Texels): number => (texels instanceof Float32Array ? 1 : 255);

/** A picture that `decode` gives whole. */
export const decodedPicture = (rect: Rect, decode: () => Texels | Promise<Texels>): Picture => ({
  rect,
  async open() {
    const texels = await decode();
    const channels = texels.length / areaOf(rect);
    return (band) =>
      cropTexels(texels, rect.width, channels, translate(band, -rect.x, -rect.y)) as Texels;
  },
});

/** One channel of RGBA texels, as the bytes of a mask. */
export function maskOf(rgba: Texels, channel: number): Texels {
  const [mask, scale] = [new Uint8ClampedArray(rgba.length / 4), 255 / fullOf(rgba)];
  for (let i = 0; i < mask.length; i++) mask[i] = rgba[4 * i + channel] * scale;
  return new Uint8Array(mask.buffer);
}

/** Tells the work that is done, as a share of so many texels. */
export function counter(
  work: number,
  onProgress: ((done: number) => void) | undefined,
): (texels: number) => void {
  // The last share is for what follows the pictures.
  const total = 1.01 * work;
  let done = 0;
  return (texels) => {
    done = Math.min(done + texels, total);
    onProgress?.(done / total);
  };
}

/** Which texels need no tile: those with `value` in the channel `at`, or without that in every channel. */
export interface Blank {
  readonly value: number;
  readonly at?: number | undefined;
}

function isBlank(texels: Texels, band: Rect, { x, y, width, height }: Rect, blank: Blank): boolean {
  const channels = texels.length / areaOf(band);
  const step = blank.at === undefined ? 1 : channels;
  for (let row = y; row < y + height; row++) {
    const start = ((row - band.y) * band.width + x - band.x) * channels;
    for (let i = start + (blank.at ?? 0); i < start + width * channels; i += step)
      if (texels[i] !== blank.value) return false;
  }
  return true;
}

/** The runs of a row's tiles that are not blank. */
function runsOf(texels: Texels, band: Rect, within: Rect, blank: Blank): Rect[] {
  const runs: Rect[] = [];
  for (let x = within.x - (within.x % TILE); x < within.x + within.width; x += TILE) {
    const tile = intersect({ ...within, x, width: TILE }, within);
    if (isBlank(texels, band, tile, blank)) continue;
    const last = runs.at(-1);
    if (last && last.x + last.width === tile.x && last.width <= (RUN_TILES - 1) * TILE)
      runs[runs.length - 1] = { ...last, width: last.width + tile.width };
    else runs.push(tile);
  }
  return runs;
}

/** Writes the tiles of a picture that are not blank. Resolves to whether any such texel lies beyond the surface. */
export async function writePicture(
  surface: Editable,
  picture: Picture,
  blank: Blank,
  { pause }: Job,
  count: (texels: number) => void,
): Promise<boolean> {
  const { rect } = picture;
  const [rowsOf, right, bottom] = [await picture.open(), rect.x + rect.width, rect.y + rect.height];
  let cropped = false;
  for (let y = Math.floor(rect.y / TILE) * TILE; y < bottom; y += TILE) {
    const band = intersect({ ...rect, y, height: TILE }, rect);
    const texels = await rowsOf(band);
    const within = intersect(band, whole(surface));
    const [end, under] = [within.x + within.width, within.y + within.height];
    const beyond = isEmpty(within)
      ? [band]
      : [
          between(band.x, band.y, within.x, under),
          between(end, band.y, right, under),
          between(band.x, under, right, band.y + band.height),
        ];
    cropped ||= beyond.some((it) => !isBlank(texels, band, it, blank));
    for (const run of isEmpty(within) ? [] : runsOf(texels, band, within, blank)) {
      const data = cropTexels(
        texels,
        band.width,
        texels.length / areaOf(band),
        translate(run, -band.x, -band.y),
      );
      surface.write({ width: run.width, height: run.height, data }, { x: run.x, y: run.y });
    }
    // Uploads are held until a submit.
    surface.patcher.submit();
    count(areaOf(band));
    await pause();
  }
  return cropped;
}
