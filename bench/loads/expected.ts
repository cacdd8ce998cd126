// What a first batch must leave, by texpatch/reference. A large surface would take it minutes, so it
// works out a few windows.

import type { ApplyOptions, Rect } from 'texpatch';
import { apply, type Image, mips } from 'texpatch/reference';
import type { PatchJob, Size, SurfaceFeatures } from '../inputs/jobs.ts';
import { backdrop, random } from '../inputs/noise.ts';
import type { ExpectedWindow } from '../measure/trial.ts';

export type Point = readonly [x: number, y: number];

const WINDOW = 128;
/** A surface up to this side is one window. */
const WHOLE = 512;
/** Windows lie on multiples of 2⁶, so that six levels of their mips are the surface's too. */
const LEVELS = 6;

/** Two corners and a few seeded places, where a stray write or a dropped patch would show. */
function elsewhere({ width, height }: Size): Point[] {
  const next = random(8);
  const seeded = Array.from({ length: 6 }, (): Point => [next() * width, next() * height]);
  return [[0, 0], [width, height], ...seeded];
}

/** A window round each point and a few more. Each takes in borders between tiles. */
function windowsAt(surface: Size, points: readonly Point[]): Rect[] {
  const { width, height } = surface;
  if (width * height <= WHOLE ** 2) return [{ x: 0, y: 0, width, height }];
  const start = (at: number, size: number): number =>
    Math.max(0, Math.min((Math.round(at / 2 ** LEVELS) - 1) * 2 ** LEVELS, size - WINDOW));
  const windows = new Map<string, Rect>();
  for (const point of [...points, ...elsewhere(surface)]) {
    const [x, y] = [start(point[0], width), start(point[1], height)];
    windows.set(`${x} ${y}`, { x, y, width: WINDOW, height: WINDOW });
  }
  return [...windows.values()];
}

/** What `draw` gives for each window, and any mips of that. */
export function expectWindows(
  surface: Size & SurfaceFeatures,
  points: readonly Point[],
  draw: (window: Rect) => Image,
): ExpectedWindow[] {
  return windowsAt(surface, points).flatMap((window) => {
    const image = draw(window);
    return (surface.mips ? mips(image).slice(0, LEVELS + 1) : [image]).map(
      ({ width, height, data }, level) => ({
        rect: { x: window.x >> level, y: window.y >> level, width, height },
        level,
        data,
      }),
    );
  });
}

/** Patches of equally large sources in turn, none scaled up, on a surface that starts as `start`. */
export function expectPatches(
  surface: Size & SurfaceFeatures,
  sources: readonly Image[],
  xy: ArrayLike<number>,
  styleOf: (index: number) => ApplyOptions,
  start: (window: Rect) => Image = backdrop,
): ExpectedWindow[] {
  const [{ width, height }] = sources;
  const count = xy.length / 2;
  // From the first patch's top left corner to the last one's bottom right.
  const points = [0, 1 / 3, 2 / 3, 1].map((share): Point => {
    const at = 2 * Math.round(share * (count - 1));
    return [xy[at] + share * width, xy[at + 1] + share * height];
  });
  return expectWindows(surface, points, (window) => {
    const image = start(window);
    for (let i = 0; i < count; i++) {
      const x = xy[2 * i] - window.x;
      const y = xy[2 * i + 1] - window.y;
      if (x < -width - 1 || y < -height - 1 || x > window.width || y > window.height) continue;
      apply(image, sources[i % sources.length], { ...styleOf(i), x, y });
    }
    return image;
  });
}

export const expectJob = (job: PatchJob): ExpectedWindow[] =>
  expectPatches(job, [job.source], job.batches[0], () => ({ blend: job.blend }));
