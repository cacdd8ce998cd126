// Vectors of three numbers, for the work that is done once for each projection or ray.

import { finite, isList, refuse } from '../check/values.ts';

export type Vec3 = readonly [number, number, number];

export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

export const scaled = (a: Vec3, by: number): Vec3 => [a[0] * by, a[1] * by, a[2] * by];

/** a·s + b·t */
export const mix = (a: Vec3, s: number, b: Vec3, t: number): Vec3 => [
  a[0] * s + b[0] * t,
  a[1] * s + b[1] * t,
  a[2] * s + b[2] * t,
];

export const length = (a: Vec3): number => Math.sqrt(dot(a, a));

export const distance = (a: Vec3, b: Vec3): number => length(mix(a, 1, b, -1));

/** Of length 1, or NaN for a vector of none. It is scaled first, so that no square overflows. */
export function unit(a: Vec3): Vec3 {
  const most = Math.max(Math.abs(a[0]), Math.abs(a[1]), Math.abs(a[2]));
  const tame: Vec3 = [a[0] / most, a[1] / most, a[2] / most];
  return scaled(tame, 1 / Math.sqrt(dot(tame, tame)));
}

export const vectorAt = (list: ArrayLike<number>, at: number): Vec3 => [
  list[at],
  list[at + 1],
  list[at + 2],
];

/** Takes a list, or an engine's vector. */
export function checkVector(name: string, value: unknown): Vec3 {
  const { x, y, z } = Object(value);
  const list = isList(value) ? value : x === undefined ? [] : [x, y, z];
  if (list.length !== 3) refuse(name, value, '[x, y, z]');
  return [finite(`${name}.x`, list[0]), finite(`${name}.y`, list[1]), finite(`${name}.z`, list[2])];
}

export function checkDirection(name: string, value: unknown): Vec3 {
  const direction = unit(checkVector(name, value));
  return Number.isNaN(direction[0]) ? refuse(name, value, 'a direction, and not zeros') : direction;
}
