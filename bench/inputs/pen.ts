// A fast pen, which reports four points a frame, each four dabs from the last.

import { dabsOf } from '../../src/reference/dabs.ts';
import type { BrushJob, PenFrame } from './jobs.ts';
import { stroke } from './positions.ts';

export const DABS = 16;
const POINTS = 4;
/** The pressure swings this far either side of its mean, up to 1. */
const SWING = 0.05;

export const brushOf = (size: number): BrushJob['brush'] => ({
  size,
  color: [230, 70, 40, 255],
  hardness: 0.5,
  flow: 0.5,
  opacity: 0.8,
  spacing: 0.1,
  pressureFlow: true,
});

/** Strokes of `length` frames each, along one path from the top left corner of a square of this side. */
export function penFrames(
  brush: BrushJob['brush'],
  side: number,
  length: number,
  strokes: number,
): PenFrame[] {
  const { size, spacing } = brush;
  const step = (DABS / POINTS) * spacing * size * (1 - SWING);
  const xy = stroke(POINTS * length * strokes + 1, side - size, step, 0);
  const path = Array.from({ length: xy.length / 2 }, (_, i) => ({
    x: xy[2 * i] + size / 2,
    y: xy[2 * i + 1] + size / 2,
    pressure: Math.min(1 - SWING + SWING * Math.cos(i / 5), 1),
  }));
  return Array.from({ length: strokes }, (_, index) => {
    const run = path.slice(POINTS * length * index, POINTS * length * (index + 1) + 1);
    const dabs = dabsOf([run], brush).map(({ x, y, size, flow }) => [x, y, size, flow]);
    const firstDab = (frame: number): number => Math.round((dabs.length * frame) / length);
    return Array.from({ length }, (_, frame) => ({
      points: run.slice(frame === 0 ? 0 : POINTS * frame + 1, POINTS * (frame + 1) + 1),
      dabs: Float32Array.from(dabs.slice(firstDab(frame), firstDab(frame + 1)).flat()),
      lifts: frame === length - 1,
    }));
  }).flat();
}
