// A raycaster's frame, so close to the walls that it writes every texel, as its ceiling does.

import type { Rect } from 'texpatch';
import { createImage, crop, type Image, paintStrips } from 'texpatch/reference';
import { storeOnly } from '../contenders/compute.ts';
import { loop } from '../contenders/loop.ts';
import { strips } from '../contenders/texpatch.ts';
import type { StripJob } from '../inputs/jobs.ts';
import { noise } from '../inputs/noise.ts';
import { type ExpectedWindow, enter, type Load } from '../measure/trial.ts';
import { expectWindows, type Point } from './expected.ts';
import { FULL_SIDE, type Scale } from './scale.ts';

function painted({ height, source, heights, u }: StripJob, window: Rect): Image {
  const columns = createImage({ width: window.width, height });
  const [from, to] = [window.x, window.x + window.width];
  const frame = { height: heights.subarray(from, to), u: u.subarray(from, to) };
  paintStrips(columns, { sources: [source], ...frame });
  return crop(columns, { ...window, x: 0 });
}

/** The twin of store_only.wgsl. */
function stored({ width }: StripJob, window: Rect): Image {
  const hashes = new Uint32Array(window.width * window.height).map((_, i) => {
    const [x, y] = [window.x + (i % window.width), window.y + Math.floor(i / window.width)];
    return Math.imul(y * width + x, 0x9e3779b1);
  });
  return createImage({ ...window, data: new Uint8Array(hashes.buffer) });
}

export function stripLoad({ side }: Scale): Load {
  const shrunk = Math.max(side / FULL_SIDE, 1 / 16);
  const [width, height] = [3840 * shrunk, 2160 * shrunk];
  const points = [0, 0.5, 1].map((share): Point => [share * width, share * height]);
  const expecting =
    (draw: typeof painted) =>
    (job: StripJob): ExpectedWindow[] =>
      expectWindows(job, points, (window) => draw(job, window));
  return {
    name: 'strips',
    size: `${width}×${height}`,
    detail: `${width}×${height}, from a 256² wall`,
    full: side === FULL_SIDE,
    traffic: 4 * width * height,
    entries() {
      const along = Array.from({ length: width }, (_, x) => x / width);
      const job = {
        width,
        height,
        source: noise(256, 6),
        heights: Int32Array.from(along, (at) => height * (1 + 2 * Math.abs(((3 * at) % 1) - 0.5))),
        u: Float32Array.from(along, (at) => (3 * at) % 1),
      };
      return [
        ...enter([strips, loop], job, expecting(painted)),
        ...enter([storeOnly], job, expecting(stored)),
      ];
    },
  };
}
