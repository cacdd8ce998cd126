// A projection's box, and the triangles that reach into it.
//
// Box coordinates run from 0 to 1: u to the decal's right, v down it, and w away from the projector.

import {
  checkLimit,
  type Fields,
  finite,
  flag,
  isList,
  keys,
  refuse,
  within,
} from '../check/values.ts';
import { MAX_FACETS } from '../common/limits.ts';
import type { Geometry } from './geometry.ts';
import {
  checkDirection,
  checkVector,
  cross,
  dot,
  length,
  mix,
  scaled,
  unit,
  type Vec3,
  vectorAt,
} from './vectors.ts';

export const PROJECTOR_KEYS = keys(
  'position',
  'normal',
  'up',
  'size',
  'depth',
  'rotation',
  'transform',
  'occlude',
  'fade',
);

/** The sine of the angle below which two directions count as one. */
const PARALLEL = 1e-6;
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export interface Projector {
  /** For u, v and w in turn: what a vertex's x, y and z add to it, and then a constant. */
  readonly toBox: Float64Array;
  /** The box's sides. A negative one mirrors the decal. */
  readonly sides: Vec3;
  /** 1, or -1 if the transform mirrors the mesh, which makes its clockwise triangles the front. */
  readonly handedness: number;
  /** Turns a vertex's normal into the directions of the box's right, down and away, by rows. */
  readonly toFacing: readonly Vec3[];
  readonly occlude: boolean;
  /** A triangle is painted if the cosine of its angle from the projector is above this. Unless it is 0, the box is a cube. */
  readonly leastFacing: number;
  /** The cosines of the angles at which the decal starts to fade, and is gone. */
  readonly fade: readonly [number, number] | undefined;
}

function checkSides({ size, depth }: Fields<string>): Vec3 {
  const pair = isList(size) ? size : [size, size];
  const side = (name: string, value: unknown): number =>
    Number.isFinite(1 / finite(name, value))
      ? (value as number)
      : refuse(name, value, 'a length, and not 0');
  if (pair.length !== 2 || (typeof size === 'object' && !isList(size)))
    refuse('size', size, 'a number, or [width, height]');
  const [width, height] = [side('size', pair[0]), side('size', pair[1])];
  if (!isList(size) && width < 0)
    refuse('size', size, 'a number above 0', 'A pair with a negative side mirrors.');
  const deep =
    depth === undefined ? Math.max(Math.abs(width), Math.abs(height)) : side('depth', depth);
  return deep > 0 ? [width, height, deep] : refuse('depth', depth, 'a number above 0');
}

/** The decal's right, down and away, each of length 1. */
export function checkAxes({ normal, up, rotation = 0 }: Fields<string>): Vec3[] {
  const towards = checkDirection('normal', normal);
  const isAcross = (it: Vec3): boolean => dot(it, it) > PARALLEL ** 2;
  let side = cross(up === undefined ? [0, 1, 0] : checkDirection('up', up), towards);
  if (!isAcross(side) && up !== undefined)
    refuse('up', up, 'a direction that does not lie along the normal');
  if (!isAcross(side)) side = cross([0, 0, -1], towards);
  const right = unit(side);
  const down = cross(right, towards);
  const [cos, sin] = [Math.cos(finite('rotation', rotation)), Math.sin(rotation as number)];
  return [mix(right, cos, down, sin), mix(right, -sin, down, cos), scaled(towards, -1)];
}

function checkTransform(value: unknown = IDENTITY): ArrayLike<number> {
  const form = 'the 16 numbers of an affine matrix, by columns';
  if (!isList(value) || value.length !== 16) return refuse('transform', value, form);
  for (let i = 0; i < 16; i++) if (!Number.isFinite(value[i])) finite(`transform[${i}]`, value[i]);
  const matrix = value as ArrayLike<number>;
  // A product with an inverse may leave the last row a little off.
  const affine = [3, 7, 11, 15].every((i) => Math.abs(matrix[i] - IDENTITY[i]) < 1e-4);
  return affine ? matrix : refuse('transform', value, form, 'Its last row is not 0, 0, 0, 1.');
}

function checkFade(value: unknown): Projector['fade'] {
  if (value === undefined) return undefined;
  if (!isList(value) || value.length !== 2) refuse('fade', value, '[start, end], in radians');
  const [start, end] = [0, 1].map((i) =>
    Math.cos(within(`fade[${i}], in radians,`, (value as unknown[])[i], 0, Math.PI / 2)),
  );
  return start > end ? [start, end] : refuse('fade', value, 'a start that is less than its end');
}

export function checkProjector(options: Fields<string>): Projector {
  const position = checkVector('position', options.position);
  const [axes, sides, matrix] = [
    checkAxes(options),
    checkSides(options),
    checkTransform(options.transform),
  ];
  const columns = [0, 4, 8].map((at) => vectorAt(matrix, at));
  const offset = mix(vectorAt(matrix, 12), 1, position, -1);
  const rows = axes.map(
    (axis): Vec3 => [dot(axis, columns[0]), dot(axis, columns[1]), dot(axis, columns[2])],
  );
  const toBox = new Float64Array(12);
  rows.forEach((row, i) => {
    toBox.set(scaled(row, 1 / sides[i]), 4 * i);
    toBox[4 * i + 3] = dot(axes[i], offset) / sides[i] + 0.5;
  });
  const handedness = Math.sign(dot(columns[0], cross(columns[1], columns[2])));
  return {
    toBox,
    sides,
    handedness,
    // The inverse transpose, but for its scale.
    toFacing: rows.map((_, i) => scaled(cross(rows[(i + 1) % 3], rows[(i + 2) % 3]), handedness)),
    occlude: options.occlude === undefined || flag('occlude', options.occlude),
    leastFacing: 0,
    fade: checkFade(options.fade),
  };
}

/** Whether the projector sees the front of the triangle whose box coordinates start at `at`. */
export function faces(
  { handedness, sides, leastFacing }: Projector,
  points: Float64Array,
  at: number,
): boolean {
  const side = (corner: number, axis: number): number =>
    points[at + 3 * corner + axis] - points[at + axis];
  const normal = (a: number, b: number): number =>
    side(1, a) * side(2, b) - side(1, b) * side(2, a);
  const facing = -normal(0, 1) * handedness * Math.sign(sides[0]) * Math.sign(sides[1]);
  return facing > 0 || facing > leastFacing * length([facing, normal(1, 2), normal(2, 0)]);
}

/** The triangles that may reach into a box, in the mesh's order. */
export interface Reached {
  /** The triangles are numbered as in this, which may be an excerpt. */
  readonly geometry: Geometry;
  readonly triangles: Uint32Array;
  /** For each: u, v and w of its three corners. */
  readonly points: Float64Array;
}

/** Leaves out the triangles that lie wholly beyond one side of the box. */
export function trianglesIn(geometry: Geometry, { toBox }: Projector): Reached {
  const { positions, indices } = geometry;
  const meets = (boxes: Float32Array, at: number): boolean => {
    for (let row = 0; row < 12; row += 4) {
      let least = toBox[row + 3];
      let most = least;
      for (let axis = 0; axis < 3; axis++) {
        const term = toBox[row + axis];
        least += term * boxes[at + axis + (term < 0 ? 3 : 0)];
        most += term * boxes[at + axis + (term < 0 ? 0 : 3)];
      }
      if (!(least <= 1 && most >= 0)) return false;
    }
    return true;
  };
  const near: number[] = [];
  geometry.bvh.search(meets, (triangle) => near.push(triangle));

  const triangles = new Uint32Array(near).sort();
  const points = new Float64Array(9 * Math.min(near.length, MAX_FACETS + 1));
  let count = 0;
  for (const triangle of triangles) {
    // A bit for each side of the box that all the corners lie beyond.
    let beyond = 0b111111;
    for (let corner = 0; corner < 3; corner++) {
      const at = 3 * indices[3 * triangle + corner];
      let own = 0;
      for (let axis = 0; axis < 3; axis++) {
        const row = 4 * axis;
        const value =
          toBox[row] * positions[at] +
          toBox[row + 1] * positions[at + 1] +
          toBox[row + 2] * positions[at + 2] +
          toBox[row + 3];
        points[9 * count + 3 * corner + axis] = value;
        own |= (value < 0 ? 1 : value > 1 ? 8 : 0) << axis;
      }
      beyond &= own;
    }
    if (beyond === 0) triangles[count++] = triangle;
    if (count > MAX_FACETS)
      checkLimit(
        "The number of triangles in the decal's box",
        count,
        MAX_FACETS,
        'Project a smaller decal.',
      );
  }
  return { geometry, triangles: triangles.subarray(0, count), points };
}
