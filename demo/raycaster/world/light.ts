// How bright the level is: daylight and braziers with their shadows, worked out once.

import { CELLS, COLUMNS, cellAt, centreOf, ROWS } from './level.ts';
import { cast, type Hit } from './rays.ts';

const PER_CELL = 4;
const WIDTH = COLUMNS * PER_CELL;
const AMBIENT = 0.3;
const FADE_PER_CELL = 0.045;
/** Of the faces that look east or west, which sets them off from the others. */
const SIDE_SHADE = 0.78;

const fade = (depth: number): number => 1 / (1 + FADE_PER_CELL * depth);

const LAMPS = CELLS.filter(({ sprite, roofed }) => sprite === 'brazier' || !roofed).map((cell) => ({
  ...centreOf(cell),
  reach: cell.roofed ? 4.5 : 3,
}));

function gather(x: number, y: number): number {
  const { wall, roofed } = cellAt(x, y);
  if (wall !== undefined) return AMBIENT;
  if (!roofed) return 1;
  let light = 0;
  for (const lamp of LAMPS) {
    const ray = { x, y, dx: lamp.x - x, dy: lamp.y - y };
    const strength = 1 - Math.sqrt(ray.dx ** 2 + ray.dy ** 2) / lamp.reach;
    if (strength > light && cast(ray).depth > 1) light = strength;
  }
  return AMBIENT + (1 - AMBIENT) * light;
}

const SAMPLES = Float32Array.from({ length: WIDTH * ROWS * PER_CELL }, (_, i) =>
  gather(((i % WIDTH) + 0.5) / PER_CELL, (Math.floor(i / WIDTH) + 0.5) / PER_CELL),
);

/** The shade, from 0 to 1, of a point that is seen at some depth. */
export function shadeAt(x: number, y: number, depth: number): number {
  const column = x * PER_CELL - 0.5;
  const row = y * PER_CELL - 0.5;
  const i = Math.floor(row) * WIDTH + Math.floor(column);
  const across = column - Math.floor(column);
  const above = SAMPLES[i] + (SAMPLES[i + 1] - SAMPLES[i]) * across;
  const below = SAMPLES[i + WIDTH] + (SAMPLES[i + WIDTH + 1] - SAMPLES[i + WIDTH]) * across;
  return (above + (below - above) * (row - Math.floor(row))) * fade(depth);
}

/** Takes the light from just in front of the wall, which also darkens the corners of a room. */
export function wallShade({ x, y, normal, depth }: Hit): number {
  const out = 0.5 / PER_CELL;
  return shadeAt(x + out * normal.x, y + out * normal.y, depth) * (normal.x ? SIDE_SHADE : 1);
}

/** The shade of an upright face under the open sky. */
export const daylightAt = (depth: number, facesSideways: boolean): number =>
  fade(depth) * (facesSideways ? SIDE_SHADE : 1);
