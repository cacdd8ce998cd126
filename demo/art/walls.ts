// Wall textures. All tile from side to side.

import { type Art, drawRelief, type Shader } from './draw.ts';
import { masonry } from './masonry.ts';
import { clouds, fract, hash, length, ramp } from './noise.ts';

const bricks = masonry({
  courses: 12,
  perCourse: 4,
  stray: 0.12,
  joint: 0.0052,
  corner: 0.008,
  colours: [0xa9492f, 0xb85c38, 0x8f3d2c, 0xc47548, 0x9c4a35, 0x74382f, 0xb0563a, 0xc48a5c],
  mortar: 0xb5a995,
  moss: 0.4,
});

const sandstone = masonry({
  courses: 6,
  perCourse: 3,
  stray: 0.6,
  joint: 0.004,
  corner: 0.012,
  colours: [0xd2b488, 0xc4a273, 0xdcc39a, 0xb9976c],
  mortar: 0x86745a,
  moss: 0.15,
});

const fieldstone = masonry({
  courses: 6,
  perCourse: 4,
  stray: 0.9,
  joint: 0.007,
  corner: 0.04,
  colours: [0x8a9096, 0x737b84, 0x9d9b92, 0x68707a, 0x8c8578],
  mortar: 0x4a4840,
  moss: 0.75,
});

const planks: Shader = (texel, u, v) => {
  const luck = hash(Math.floor(u * 6), 5);
  const across = Math.abs(fract(u * 6) - 0.5);
  const grain = clouds(3 * u + 9 * luck, 0.12 * v + luck);
  const board = ramp(0.5, 0.44, across);
  texel
    .set(0x7a4f2c)
    .mix(0xb07f4c, 0.7 * luck + 0.6 * grain)
    .light((0.35 + 0.65 * board) * (1 + 0.06 * Math.sin(40 * grain)));
  texel.rise = 0.008 * board + 0.002 * grain;

  const fromBand = Math.abs(Math.abs(v - 0.5) - 0.32);
  if (fromBand > 0.035) return;
  texel.set(0x4b4e55).mix(0x80492a, clouds(2 * u, 2 * v) + 0.2);
  texel.rise = 0.018 + 0.012 * ramp(0.022, 0.004, length(across / 6, fromBand));
};

const glazedTiles: Shader = (texel, u, v) => {
  const [column, row] = [Math.floor(u * 8), Math.floor(v * 8)];
  const x = Math.abs(fract(u * 8) - 0.5);
  const y = Math.abs(fract(v * 8) - 0.5);
  const glaze = ramp(0.49, 0.42, Math.max(x, y));
  const luck = hash(column, row);
  if (row === 1)
    texel.set(0x1d4660).mix(0xe0b04f, ramp(0.38, 0.33, x + y) - ramp(0.2, 0.15, x + y));
  else if (row > 4) texel.set(0x1f6f73).mix(0x3d9a94, luck);
  else texel.set(0xe2dac4).mix(0xc4c2ae, luck);
  texel.mix(0x7d786c, 1 - glaze).light(0.96 + 0.12 * clouds(2 * u, v));
  texel.rise = 0.004 * glaze;
};

/** A weathered brick wall, `size` texels a side, which tiles both ways. */
export const sampleTexture = (size: number): Art => drawRelief(size, size, bricks);

/** Brick, sandstone, fieldstone, planks and glazed tiles, each of another size. */
export const walls = (): Art[] => [
  sampleTexture(512),
  drawRelief(384, 384, sandstone),
  drawRelief(320, 300, fieldstone),
  drawRelief(256, 192, planks),
  drawRelief(256, 256, glazedTiles),
];
