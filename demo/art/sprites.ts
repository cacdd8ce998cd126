// Cut-outs that stand in the raycaster's level. Their shaders take x from the centre line and y up
// from the floor, both in wall heights.

import { type Art, draw, drawRelief, type Texel } from './draw.ts';
import { clouds, fract, hash, length, ramp } from './noise.ts';

export type SpriteName = 'barrel' | 'brazier' | 'tree';

/** A sprite is as high as a wall, and this much of a wall wide. */
export const SPRITE_WIDTH = 0.5;

/** The light on an upright round body, from one edge at −1 to the other at 1. */
const round = (across: number): number =>
  0.35 + 0.7 * Math.sqrt(Math.max(0, 1 - across * across)) - 0.22 * across;

function barrel(texel: Texel, x: number, y: number): void {
  const across = x / (0.17 - 0.9 * (y - 0.21) ** 2);
  if (y > 0.42 || Math.abs(across) > 1) return;
  const stave = Math.asin(across) * 2.6;
  const fromHoop = Math.abs(Math.abs(Math.abs(y - 0.21) - 0.125) - 0.055);
  texel
    .cover(0x80522c, 1)
    .mix(0xb5834c, 0.6 * hash(Math.floor(stave), 3) + 0.5 * clouds(stave * 0.6, y * 0.4))
    .light(0.5 + 0.5 * ramp(0.5, 0.42, Math.abs(fract(stave) - 0.5)));
  if (fromHoop < 0.014) texel.set(0x666a73).mix(0x2a2a30, fromHoop * 60 + 0.3 * clouds(x, y));
  texel.light(round(across));
}

function brazier(texel: Texel, x: number, y: number): void {
  const bowl = 0.14 * Math.sqrt(Math.max(0, (y - 0.3) / 0.1));
  const stem = 0.016 + 0.09 * ramp(0.06, -0.01, y) + 0.018 * ramp(0.03, 0, Math.abs(y - 0.19));
  const across = x / Math.max(bowl, stem);
  if (y < 0.4 && Math.abs(across) < 1) {
    texel.cover(0x6b5238, 1).mix(0xe0a050, ramp(0.37, 0.4, y) + 0.2 * clouds(3 * x, 3 * y));
    texel.light(round(across));
    return;
  }
  const up = (y - 0.4) / 0.32;
  const lick = clouds(1.7 * x + 0.4, 0.55 * y);
  const heat =
    1 - up - ((x + 0.03 * up * Math.sin(9 * up)) / 0.115) ** 2 + 2 * up * (1 - up) * lick;
  if (up < 0 || up > 1 || heat < 0.12) return;
  texel.cover(0xe8420f, 1).mix(0xffa524, ramp(0.12, 0.5, heat));
  texel.mix(0xfff6c9, ramp(0.5, 0.95, heat));
}

function tree(texel: Texel, x: number, y: number): void {
  if (Math.abs(x - 0.008 * Math.sin(22 * y)) < 0.013 && y < 0.5) {
    texel.cover(0x62462c, 1).light(round(x / 0.022));
  }
  const pot = x / (y > 0.16 ? 0.125 : 0.075 + 0.22 * y);
  if (y < 0.195 && Math.abs(pot) < 1) {
    texel.cover(0xc06a3e, 1).light(round(pot) * (1 + 0.15 * clouds(2 * x, 2 * y)));
    if (y > 0.148 && y < 0.16) texel.light(0.6);
  }
  const leaves = clouds(5 * x, 5 * y);
  if (length(x, (y - 0.6) * 0.9) > 0.2 + 0.035 * leaves) return;
  texel.cover(0x16301a, 1).mix(0x86ad45, 0.42 + 0.5 * leaves + 1.5 * (y - 0.6) - x);
  for (let fruit = 0; fruit < 9; fruit++) {
    const out = 0.058 * Math.sqrt(fruit + 0.4);
    const dx = x - out * Math.cos(2.4 * fruit);
    const dy = y - 0.6 - out * Math.sin(2.4 * fruit);
    if (length(dx, dy) < 0.016) texel.set(0xf59a23).light(0.9 + 14 * (dy - dx));
  }
}

function sprite(shader: (texel: Texel, x: number, y: number) => void): Art {
  return draw(384 * SPRITE_WIDTH, 384, (texel, u, v) => {
    texel.set(0).alpha = 0;
    shader(texel, (u - 0.5) * SPRITE_WIDTH, 1 - v);
  });
}

export const sprites = (): Record<SpriteName, Art> => ({
  barrel: sprite(barrel),
  brazier: sprite(brazier),
  tree: sprite(tree),
});

/** Iron bars and rings, to fill a gap in a wall. */
export function grate(): Art {
  return drawRelief(256, 256, (texel, u, v) => {
    const x = (fract(u * 7) - 0.5) / 7;
    const bar = 0.5 / 7 - Math.abs(x);
    const rail = Math.min(Math.abs(v - 0.015), Math.abs(v - 0.17), Math.abs(v - 0.82)) - 0.004;
    const ring = Math.abs(length(x, v - 0.092) - 0.056) + 0.005;
    const depth = 0.013 - Math.min(bar, rail, ring);
    texel.set(0x555a63).mix(0x8a4e2a, 0.2 + clouds(2 * u, 2 * v));
    texel.alpha = Number(depth > 0);
    texel.rise = 0.01 * ramp(-0.005, 0.014, depth);
  });
}
