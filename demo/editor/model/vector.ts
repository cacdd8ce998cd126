// The little vector arithmetic that tools need. They run before three.js, which only the 3D view loads.

export type Vec3 = readonly [number, number, number];

export const vertexOf = (values: Float32Array, index: number): Vec3 => [
  values[3 * index],
  values[3 * index + 1],
  values[3 * index + 2],
];

export const addScaled = (a: Vec3, b: Vec3, factor: number): Vec3 => [
  a[0] + b[0] * factor,
  a[1] + b[1] * factor,
  a[2] + b[2] * factor,
];

export const subtract = (a: Vec3, b: Vec3): Vec3 => addScaled(a, b, -1);

export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

export const length = (a: Vec3): number => Math.hypot(...a);

export const normalise = (a: Vec3): Vec3 => addScaled([0, 0, 0], a, 1 / (length(a) || 1));

export interface Bounds {
  readonly centre: Vec3;
  readonly radius: number;
}

/** The sphere round the box that holds these vertices. */
export function boundsOf(all: readonly Float32Array[]): Bounds {
  const [least, most] = [Array(3).fill(Infinity), Array(3).fill(-Infinity)];
  for (const positions of all) {
    for (let i = 0; i < positions.length; i++) {
      if (positions[i] < least[i % 3]) least[i % 3] = positions[i];
      if (positions[i] > most[i % 3]) most[i % 3] = positions[i];
    }
  }
  const [low, high] = [least, most] as unknown as [Vec3, Vec3];
  const diagonal = subtract(high, low);
  return { centre: addScaled(low, diagonal, 0.5), radius: length(diagonal) / 2 || 1 };
}
