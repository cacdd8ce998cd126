// The dummy's sewing pattern. Each panel is part of a surface of revolution, and one UV island.

import { Matrix4, SplineCurve, Vector2 } from 'three/webgpu';
import type { Texel } from '../art/draw.ts';
import { clouds, length, ramp } from '../art/noise.ts';

/** The side of the dummy's colour map. */
export const ATLAS_SIDE = 1024;

export type Limb = 'spine' | 'left' | 'right';

export interface Panel {
  /** Radius and height in metres, from the top down, at even distances along the outline. */
  readonly outline: readonly Vector2[];
  /** The angles around the axis at the island's left and right. 0 faces the camera. */
  readonly angles: readonly [number, number];
  /** The island's x, y, width and height in texels. */
  readonly island: readonly [number, number, number, number];
  /** The bones that move it. */
  readonly limb: Limb;
  /** Colours the point x, y of the panel's front view. */
  paint(texel: Texel, x: number, y: number): void;
}

/** Where each limb's panels are put. An arm is modelled upright, with its shoulder at 0. */
export const PLACEMENTS: Record<Limb, Matrix4> = {
  spine: new Matrix4().makeScale(1, 1, 0.85),
  left: new Matrix4().makeRotationZ(-1.95).setPosition(0.2, 1.27, 0),
  right: new Matrix4().makeRotationZ(1.95).setPosition(-0.2, 1.27, 0),
};

// biome-ignore format: one outline to a line
const OUTLINES = {
  body: [[0, 1.42], [0.2, 1.38], [0.31, 1.22], [0.3, 0.98], [0.26, 0.76], [0.27, 0.58], [0.18, 0.46], [0, 0.44]],
  head: [[0, 1.8], [0.095, 1.775], [0.165, 1.705], [0.19, 1.61], [0.165, 1.515], [0.09, 1.43], [0.09, 1.36]],
  arm: [[0, 0.62], [0.075, 0.59], [0.1, 0.51], [0.068, 0.42], [0.08, 0.28], [0.095, 0.1], [0.07, -0.02]],
  post: [[0.05, 0.5], [0.05, 0.3], [0.06, 0.13], [0.14, 0.09], [0.3, 0.07], [0.34, 0.04], [0.34, 0]],
};

/** Smooth curves through those radii and heights. */
const [BODY, HEAD, ARM, POST] = Object.values(OUTLINES).map((points) =>
  new SplineCurve(points.map(([radius, y]) => new Vector2(radius, y))).getSpacedPoints(32),
);
const [CHEST, HIPS] = [BODY.slice(0, 21), BODY.slice(20)];

const FRONT = [-Math.PI / 2, Math.PI / 2] as const;
const BACK = [Math.PI / 2, 1.5 * Math.PI] as const;
const AROUND = [-Math.PI, Math.PI] as const;

const [TAN, TEAL, RED, CREAM, INK] = [0xc99a5e, 0x2f7f86, 0xc8382e, 0xf3e7cf, 0x33221a];

/** 1 where a signed distance is below 0, with a soft edge. */
const inside = (distance: number): number => ramp(0.002, -0.002, distance);

const plain = (colour: number) => (texel: Texel) => texel.set(colour);

function target(texel: Texel, x: number, y: number): void {
  texel.set(TAN);
  const r = length(x, y - 1.09);
  for (let ring = 0; ring < 5; ring++)
    texel.mix(ring % 2 ? CREAM : RED, inside(r - 0.2 + 0.04 * ring));
}

function face(texel: Texel, x: number, y: number): void {
  const eye = length(Math.abs(x) - 0.065, 0.75 * (y - 1.64)) - 0.02;
  const smile = Math.max(Math.abs(length(x, y - 1.61) - 0.09) - 0.006, y - 1.555);
  texel.set(0xe2bf8a).mix(0xe0846a, 0.6 * ramp(0.045, 0, length(Math.abs(x) - 0.115, y - 1.575)));
  texel.mix(INK, inside(Math.min(eye, smile)));
}

function sleeve(texel: Texel, _: number, y: number): void {
  texel
    .set(TAN)
    .mix(CREAM, inside(0.37 - y))
    .mix(RED, inside(0.42 - y));
}

function wood(texel: Texel, x: number, y: number): void {
  texel.set(0x6b4428).light(1 + 0.25 * clouds(3 * x, 0.3 * y));
}

export const PANELS: readonly Panel[] = [
  { outline: CHEST, angles: FRONT, island: [12, 12, 560, 480], limb: 'spine', paint: target },
  { outline: CHEST, angles: BACK, island: [12, 516, 320, 280], limb: 'spine', paint: plain(TAN) },
  { outline: HIPS, angles: FRONT, island: [12, 820, 300, 190], limb: 'spine', paint: plain(TEAL) },
  { outline: HIPS, angles: BACK, island: [336, 820, 236, 190], limb: 'spine', paint: plain(TEAL) },
  { outline: HEAD, angles: FRONT, island: [596, 12, 416, 400], limb: 'spine', paint: face },
  {
    outline: HEAD,
    angles: BACK,
    island: [356, 516, 216, 280],
    limb: 'spine',
    paint: plain(0xe2bf8a),
  },
  { outline: ARM, angles: AROUND, island: [596, 436, 196, 300], limb: 'left', paint: sleeve },
  { outline: ARM, angles: AROUND, island: [816, 436, 196, 300], limb: 'right', paint: sleeve },
  { outline: POST, angles: AROUND, island: [596, 760, 416, 250], limb: 'spine', paint: wood },
];
