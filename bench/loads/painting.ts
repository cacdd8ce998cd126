// Frames of a `Stroke`, and the growth curves of a stroke and of a blur.

import { blur } from 'texpatch/paint';
import * as reference from 'texpatch/reference';
import { quadDabs } from '../contenders/quads.ts';
import { patcherTrial, strokes, withoutMips } from '../contenders/texpatch.ts';
import type { BrushJob } from '../inputs/jobs.ts';
import { backdrop } from '../inputs/noise.ts';
import { brushOf, DABS, penFrames } from '../inputs/pen.ts';
import { type ExpectedWindow, enter, type Load } from '../measure/trial.ts';
import { OURS } from '../report/names.ts';
import { BUDGET } from './editing.ts';
import { expectWindows, type Point } from './expected.ts';
import { FULL_SIDE, HUGE_SIDE, type Scale } from './scale.ts';

/** The pen lifts twice a second. */
const STROKE_FRAMES = 30;
const STROKES = 4;

/**
 * The first frame, as a whole stroke. A dab's place is rounded to 32 bits, so the path cannot be moved
 * into a window. It starts in the surface's corner, and the reference paints all of that.
 */
function expectFirstFrame(job: BrushJob): ExpectedWindow[] {
  const [{ points }] = job.frames;
  const reach = (axis: 'x' | 'y'): number =>
    Math.ceil(Math.max(...points.map((it) => it[axis])) + job.brush.size);
  const corner = backdrop({ x: 0, y: 0, width: reach('x'), height: reach('y') });
  const stroke = new reference.Stroke(corner, job.brush);
  for (const point of points) stroke.to(point);
  stroke.end();
  // Along the stroke's soft edge, where the coverage varies most.
  const edge = points.map(({ x, y }): Point => [x, y + 0.4 * job.brush.size]);
  return expectWindows(job, edge, (window) => {
    const image = backdrop(window);
    reference.apply(image, corner, { x: -window.x, y: -window.y });
    return image;
  });
}

/** A batch is a frame of painting, and a round is one stroke at least. */
export function brushLoad({ side, huge, peers }: Scale): Load {
  const brush = brushOf(Math.max(32, (512 * side) / FULL_SIDE));
  const batch = `${DABS} dabs of ${brush.size}² on ${huge}²`;
  return {
    name: 'brush',
    size: batch,
    detail: `${batch}, a soft Stroke, pressure, history, mips`,
    full: side === FULL_SIDE && huge === HUGE_SIDE,
    counted: STROKE_FRAMES,
    fewest: STROKE_FRAMES,
    most: STROKE_FRAMES * STROKES,
    entries() {
      const frames = penFrames(brush, huge, STROKE_FRAMES, STROKES);
      const job = { width: huge, height: huge, history: BUDGET, brush, frames };
      const rivals = [quadDabs, ...peers.flatMap((peer) => peer.brush ?? [])];
      return [
        ...enter([strokes], { ...job, mips: true }, expectFirstFrame),
        ...enter([withoutMips, ...rivals], job, expectFirstFrame),
      ];
    },
  };
}

/** A round is one stroke, whose path stays within `room`. Mips would grow with the surface, so it has none. */
function strokeLoad(name: string, side: number, room: number, length: number): Load {
  const brush = brushOf(64);
  const size = `${length} frames on ${side}²`;
  return {
    name,
    size,
    detail: `one of ${size}, each ${DABS} dabs of ${brush.size}², pressure, history`,
    full: true,
    counted: length,
    fewest: length,
    most: length,
    entries() {
      const frames = penFrames(brush, room, length, 1);
      const job = { width: side, height: side, history: BUDGET, brush, frames };
      return enter([strokes], job, expectFirstFrame);
    },
  };
}

const BLUR_WINDOW = 96;

/** Two opposite corners, each blurred with all the texels that reach it. */
function expectBlur(side: number, radius: number): ExpectedWindow[] {
  const margin = 3 * radius;
  const [window, padded] = [BLUR_WINDOW, BLUR_WINDOW + margin].map((it) => ({
    width: it,
    height: it,
  }));
  return [0, 1].map((far) => {
    const [from, inset] = [far * (side - padded.width), far * margin];
    const image = backdrop({ x: from, y: from, ...padded });
    const rect = { x: inset, y: inset, ...window };
    reference.blur(image, { radius });
    const { data } = reference.crop(image, rect);
    return { rect: { x: from + inset, y: from + inset, ...window }, level: 0, data };
  });
}

function blurLoad(side: number, radius: number): Load {
  const size = `radius ${radius} on ${side}²`;
  return {
    name: `sweep/blur/${radius}`,
    size,
    detail: `a blur of ${size}`,
    full: true,
    sweep: { of: 'Blur radius', at: radius },
    entries: () => [
      {
        name: OURS,
        open: (scope) =>
          patcherTrial(
            scope,
            { width: side, height: side },
            (surface) => () => blur(surface, { radius }),
          ),
        expected: () => expectBlur(side, radius),
      },
    ],
  };
}

export function paintGrowthLoads({ side, huge }: Scale): Load[] {
  const [small, roomy] = [Math.min(1024, side), Math.min(4096, huge)];
  return [
    ...[8, 128].map((at) => ({
      ...strokeLoad(`sweep/brush/frames/${at}`, roomy, roomy, at),
      sweep: { of: 'Frames in a stroke', at },
    })),
    ...[...new Set([small, huge])].map((at) => ({
      ...strokeLoad(`sweep/brush/side/${at}`, at, small, 8),
      sweep: { of: 'Surface side, a frame of a stroke', at },
    })),
    ...[2, 8, 32].map((radius) => blurLoad(Math.max(256, side / 4), radius)),
  ];
}
