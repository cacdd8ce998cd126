// A decal's box: where a point lies in it, and what a triangle's slant does to the decal.
//
// Box coordinates run from 0 to 1: to the decal's right, down it, and away from the projector.

import type { DecalBox, Vector } from '../mesh/options.ts';

export type Vec = readonly number[];

export const dot = (a: Vec, b: Vec): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export const cross = (a: Vec, b: Vec): Vec => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

export const minus = (a: Vec, b: Vec): Vec => a.map((it, i) => it - b[i]);

export const scaled = (a: Vec, by: number): Vec => a.map((it) => it * by);

/** It divides by the largest term first, so that no square overflows. */
export function unit(a: Vec): Vec {
  const tame = a.map((it) => it / Math.max(...a.map(Math.abs)));
  return scaled(tame, 1 / Math.sqrt(dot(tame, tame)));
}

export const listOf = (vector: Vector): Vec =>
  'length' in vector ? Array.from(vector) : [vector.x, vector.y, vector.z];

/** The decal's right, down and away, each of length 1. */
export function axesOf({
  normal,
  up = [0, 1, 0],
  rotation = 0,
}: Pick<DecalBox, 'normal' | 'up' | 'rotation'>): Vec[] {
  const towards = unit(listOf(normal));
  const side = cross(unit(listOf(up)), towards);
  const right = unit(dot(side, side) > 1e-12 ? side : cross([0, 0, -1], towards));
  const down = cross(right, towards);
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  return [
    right.map((it, i) => it * cos + down[i] * sin),
    right.map((it, i) => it * -sin + down[i] * cos),
    scaled(towards, -1),
  ];
}

/** Twice a triangle's area on its first two axes. It is above 0 if the corners run clockwise, with y down. */
export const areaOf = ([a, b, c]: readonly Vec[]): number =>
  (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

/** What a step across the texture and a step down it add to a triangle's box coordinates. */
export type Steps = readonly [across: Vec, down: Vec];

export class Box {
  /** Width, height and depth. A negative one mirrors the decal. */
  readonly #sides: Vec;
  /** What a vertex's x, y and z add to its distance along each of the box's axes. */
  readonly #rows: readonly Vec[];
  /** The box coordinates of the mesh's origin. */
  readonly #origin: Vec;
  /** -1 if the transform mirrors the mesh, and otherwise 1. */
  readonly #handedness: number;

  constructor(decal: DecalBox) {
    const { size, transform = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] } = decal;
    const [width, height] = typeof size === 'number' ? [size, size] : size;
    const [x, y, z, shift] = [0, 4, 8, 12].map((at) => Array.from(transform).slice(at, at + 3));
    const axes = axesOf(decal);
    const offset = minus(shift, listOf(decal.position));
    this.#sides = [width, height, decal.depth ?? Math.max(Math.abs(width), Math.abs(height))];
    this.#rows = axes.map((axis) => [dot(axis, x), dot(axis, y), dot(axis, z)]);
    this.#origin = axes.map((axis, i) => dot(axis, offset) / this.#sides[i] + 0.5);
    this.#handedness = Math.sign(dot(x, cross(y, z)));
  }

  pointOf(vertex: Vec): Vec {
    return this.#rows.map(
      (row, i) => dot(scaled(row, 1 / this.#sides[i]), vertex) + this.#origin[i],
    );
  }

  /** Whether the projector sees the front of the triangle with these box coordinates, at a cosine above `least`. */
  faces(points: readonly Vec[], least: number): boolean {
    const [width, height] = this.#sides.map(Math.sign);
    const normal = cross(minus(points[1], points[0]), minus(points[2], points[0]));
    return -normal[2] * this.#handedness * width * height > least * Math.hypot(...normal);
  }

  /** The cosine of a triangle's angle from the projector: by a vertex's normal if there is one, or else by its plane. */
  facing(steps: Steps, normal: Vec | undefined): number {
    if (!normal?.some(Boolean)) return -this.#frameOf(steps)[2][2];
    // A normal is transformed by the inverse transpose.
    const turned = [1, 2, 0].map((i) => dot(cross(this.#rows[i], this.#rows[(i + 1) % 3]), normal));
    return -unit(turned)[2] * this.#handedness;
  }

  /**
   * The matrix, by columns, that takes a normal's x and y from the decal to a triangle's tangent frame. `green`
   * is 1 if a normal's y points down the image, and -1 if up.
   */
  turn(steps: Steps, green: number): number[] {
    const [across, down, normal] = this.#frameOf(steps);
    const tangent = unit(across);
    const square = cross(normal, tangent);
    const bitangent = scaled(square, Math.sign(dot(square, down)));
    // The decal's axes, after the shortest turn from the projector's direction to the triangle's normal.
    const halfway = minus(normal, [0, 0, 1]);
    const [right, below] = [0, 1].map((axis) => {
      const tilted = minus([1 - axis, axis, 0], scaled(halfway, normal[axis] / (1 - normal[2])));
      return scaled(tilted, Math.sign(this.#sides[axis]));
    });
    return [
      dot(right, tangent),
      green * dot(right, bitangent),
      green * dot(below, tangent),
      dot(below, bitangent),
    ];
  }

  /** The two steps as lengths along the box's axes, and the normal that faces the projector. */
  #frameOf(steps: Steps): Vec[] {
    const [across, down] = steps.map((step) => this.#sides.map((side, i) => step[i] * side));
    const normal = unit(cross(across, down));
    return [across, down, normal[2] > 0 ? scaled(normal, -1) : normal];
  }
}
