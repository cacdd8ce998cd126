// Decals with soft and hard alpha. Their shaders work from the centre, with x and y from −1 to 1.

import { type Art, draw, type Texel } from './draw.ts';
import { clamp, clouds, fract, hash, length, ramp } from './noise.ts';

export interface Decal {
  readonly name: string;
  readonly image: Art;
}

const SIZE = 256;
const TURN = 2 * Math.PI;

/** The coverage of a shape at a distance outside its outline, with an edge one texel wide. */
const within = (distance: number): number => clamp(0.5 - (distance * SIZE) / 2);

const turnOf = (x: number, y: number): number => Math.atan2(y, x) / TURN + 0.5;

const grain = (x: number, y: number): number => hash(Math.floor(x * SIZE), Math.floor(y * SIZE));

/** Drops thrown out along rays, smaller as they go. Near each other they run together. */
const DROPS = Array.from({ length: 13 }, (_, ray) => {
  const angle = ((ray + 0.8 * hash(ray, 1)) / 13) * TURN;
  const reach = 0.5 + 0.38 * hash(ray, 2);
  return [0.45, 0.6, 0.72, 0.84, 1].map((part, step) => ({
    x: Math.cos(angle) * reach * part,
    y: Math.sin(angle) * reach * part,
    size: [0.085, 0.05, 0.034, 0.028, 0.025 + 0.05 * hash(ray, 3)][step] ** 2,
  }));
}).flat();

function splat(texel: Texel, x: number, y: number): void {
  let field = (0.09 / (x * x + y * y)) ** 2;
  let slope = 0;
  for (const drop of DROPS) {
    const dx = x - drop.x;
    const dy = y - drop.y;
    const pull = drop.size / (dx * dx + dy * dy);
    field += pull * pull;
    slope += (pull * pull * (dx + dy)) / Math.sqrt(drop.size);
  }
  const rim = (slope / field) * ramp(6, 1.2, field);
  const mist = ramp(0.8, 0.9, clouds(1.1 * x, 1.1 * y)) * ramp(0.98, 0.85, length(x, y));
  texel
    .cover(0x12b5c9, ramp(0.7, 1, field) + mist)
    .mix(0x0a8fb4, 0.4 + 0.5 * clouds(0.2 * x, 0.2 * y))
    .mix(0xc8f8ff, -0.4 * rim)
    .mix(0x075a80, 0.4 * rim);
}

function scorch(texel: Texel, x: number, y: number): void {
  const radius = length(x, y);
  const rays = clouds(2 * turnOf(x, y), 0.07 * radius) * radius;
  const soot = clouds(0.5 * x, 0.5 * y);
  const burn = ramp(0.95, 0.15, radius + 0.3 * rays + 0.1 * soot) * ramp(1, 0.85, radius);
  const embers =
    ramp(0.12, 0, Math.abs(clouds(0.45 * x + 0.3, 0.45 * y))) * ramp(0.4, 0.05, radius);
  texel.cover(0x2e1c10, 1.1 * burn).mix(0x0b0a0a, 1.3 * burn);
  texel.mix(0xff5a14, embers).mix(0xffd166, 2.5 * embers - 1.7);
}

function cracks(texel: Texel, x: number, y: number): void {
  const openAt = (px: number, py: number): number => {
    const radius = length(px, py);
    const spoke = 9 * turnOf(px, py) + 0.3 * clouds(0.3 * px, 0.3 * py);
    const reach = 0.6 + 0.38 * hash((Math.floor(spoke) + 9) % 9, 4);
    const radial =
      (Math.abs(fract(spoke) - 0.5) * radius * TURN) / 9 - 0.026 * (1 - radius / reach);
    const web = hash(Math.round(spoke) % 9, 6);
    const ring = Math.abs(radius + 0.06 * clouds(0.5 * px, 0.5 * py) - 0.2 - 0.3 * web) - 0.005;
    const hole = radius - 0.1 + 0.07 * clouds(0.6 * px + 0.5, 0.6 * py);
    return within(Math.min(radial, web < 0.8 ? ring : 1, hole));
  };
  const dust = ramp(0.55, 0, length(x, y) + 0.2 * clouds(x, y));
  texel
    .cover(0x1c1714, 0.5 * dust)
    .cover(0xf2e6d2, 0.55 * openAt(x - 0.01, y - 0.014))
    .cover(0x0e0b0a, 0.95 * openAt(x, y));
}

/** A compass rose in a broken ring, sprayed through a stencil. */
function emblem(texel: Texel, x: number, y: number): void {
  const radius = length(x, y);
  const long = Math.max(Math.abs(x), Math.abs(y));
  const short = Math.min(Math.abs(x), Math.abs(y));
  const major = short + 0.22 * (long - 0.95);
  const minor = Math.max(
    (long - short) * 0.71 + 0.28 * ((long + short) * 0.71 - 0.58),
    0.04 - major,
  );
  const ring = Math.max(Math.abs(radius - 0.72) - 0.055, 0.05 - major);
  const rose = Math.max(Math.min(major, minor), 0.012 - short, 0.09 - radius);
  const shape = Math.min(rose, ring, radius - 0.05);
  const worn = ramp(1, 0.45, clouds(0.8 * x, 0.8 * y) + 0.35 * grain(x, y));
  const overspray = 0.3 * ramp(0.07, 0, shape) * grain(y, x) * ramp(1, 0.95, radius);
  texel.cover(0xf7f1e1, 0.96 * within(shape) * worn + overspray);
}

function moss(texel: Texel, x: number, y: number): void {
  const tufts = clouds(1.6 * x, 1.6 * y);
  const radius = length(x, y);
  const growth = 0.62 - radius + 0.34 * clouds(0.3 * x + 0.2, 0.3 * y) + 0.13 * tufts;
  const lit = tufts - clouds(1.6 * x - 0.012, 1.6 * y - 0.018);
  texel
    .cover(0x1f2a12, 0.55 * ramp(-0.2, 0.05, growth))
    .cover(0x47681f, ramp(0, 0.1, growth + 0.1 * (grain(x, y) - 0.5)))
    .mix(0x9db83f, ramp(0, 0.5, growth) * (0.5 + 0.6 * tufts))
    .light(0.85 + 0.4 * lit + 0.3 * grain(y, x));
  texel.alpha *= ramp(1, 0.88, radius);
}

/** A sunset over two peaks. */
function sticker(texel: Texel, x: number, y: number): void {
  const radius = length(x, y);
  const far = Math.min(Math.abs(x - 0.36) * 0.8 + 0.06, Math.abs(x + 0.75) * 0.7 + 0.1) - y;
  const near = Math.abs(x + 0.2) * 0.95 - 0.14 - y;
  const snow = y - 0.06 - 0.09 * Math.abs(fract(x * 6) - 0.5);
  texel
    .set(0xe8447a)
    .mix(0xffa63d, 0.9 + 1.3 * y)
    .mix(0xfff0b8, within(length(x - 0.24, y + 0.22) - 0.25))
    .mix(0x7b3a8c, within(far * 0.75))
    .mix(0x32246b, within(near * 0.75))
    .mix(0xfdf6ee, within(Math.max(near * 0.75, snow)))
    .mix(0x18163d, within(0.46 + 0.05 * Math.sin(6 * x) - y))
    .mix(0x18163d, within(0.74 - radius))
    .mix(0xfdfaf3, within(0.78 - radius))
    .light(within(radius - 0.87));
  texel.alpha = Math.max(
    within(radius - 0.88),
    0.4 * ramp(0.95, 0.85, length(x - 0.015, y - 0.03)),
  );
}

const SHADERS = {
  'Paint splat': splat,
  Sticker: sticker,
  Stencil: emblem,
  Scorch: scorch,
  Cracks: cracks,
  Moss: moss,
};

export function decals(): Decal[] {
  return Object.entries(SHADERS).map(([name, shader]) => ({
    name,
    image: draw(SIZE, SIZE, (texel, u, v) => {
      texel.alpha = 0;
      shader(texel, 2 * u - 1, 2 * v - 1);
    }),
  }));
}
