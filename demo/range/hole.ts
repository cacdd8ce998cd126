// A bullet hole as three decals: a dark pit in a torn, pale rim, and dull soot around it.

import { type Art, draw, type Texel } from '../art/draw.ts';
import { clouds, length, ramp } from '../art/noise.ts';

const SIDE = 128;

/** The distance from the centre, about 1 at the image's edge, made ragged by noise. */
function radius(u: number, v: number): number {
  const [x, y] = [2 * u - 1, 2 * v - 1];
  const distance = length(x, y);
  return distance * (1 + 0.22 * clouds((0.2 * x) / distance, (0.2 * y) / distance));
}

/** Height in image widths: a wide dent, with a raised rim around the pit. */
function height(u: number, v: number): number {
  const r = radius(u, v);
  const rim = ramp(0.48, 0.32, r) * ramp(0.12, 0.3, r);
  return 0.04 * rim - 0.07 * ramp(0.9, 0.3, length(2 * u - 1, 2 * v - 1));
}

/** Fades a decal out before the edge of its box. */
const border = (u: number, v: number): number => ramp(0.98, 0.8, length(2 * u - 1, 2 * v - 1));

function color(texel: Texel, u: number, v: number): void {
  const r = radius(u, v);
  texel.set(0x1c140f).alpha = 0.6 * ramp(0.85, 0.3, r) * border(u, v);
  texel.cover(0xe3c58a, ramp(0.4, 0.35, r) * (0.85 + 0.4 * clouds(u, v)));
  texel.cover(0x0a0706, ramp(0.29, 0.23, r));
}

/** Green is up, and v runs down. */
function normal(texel: Texel, u: number, v: number): void {
  const step = 0.5 / SIDE;
  const x = (height(u - step, v) - height(u + step, v)) * SIDE;
  const y = (height(u, v + step) - height(u, v - step)) * SIDE;
  const scale = 127.5 / Math.hypot(x, y, 1);
  texel.red = 127.5 + x * scale;
  texel.green = 127.5 + y * scale;
  texel.blue = 127.5 + scale;
  texel.alpha = border(u, v);
}

function roughness(texel: Texel, u: number, v: number): void {
  texel.set(0xffffff).alpha = ramp(0.75, 0.4, radius(u, v)) * border(u, v);
}

export const holeImages = (): Art[] =>
  [color, normal, roughness].map((shader) => draw(SIDE, SIDE, shader));
