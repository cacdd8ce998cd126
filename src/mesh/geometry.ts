// A mesh's triangles in space, and the checks of its arrays.

import { checkLimit, type Fields, isList, refuse } from '../check/values.ts';
import { MAX_TRIANGLES } from '../common/limits.ts';
import { Bvh, numbersFrom } from './bvh.ts';

/** A copy of a list with `width` finite numbers for each vertex. */
export function checkAttribute(
  name: string,
  value: unknown,
  width: number,
  vertices?: number,
): Float32Array {
  const form = `${width} numbers for each ${vertices === undefined ? 'vertex' : `of the ${vertices} vertices`}`;
  if (!isList(value) || value.length !== width * (vertices ?? Math.floor(value.length / width)))
    return refuse(name, value, `a Float32Array with ${form}`);
  checkLimit('The number of vertices', value.length / width, 3 * MAX_TRIANGLES, 'Split the mesh.');
  const copy = new Float32Array(value as ArrayLike<number>);
  for (let i = 0; i < copy.length; i++) {
    if (!Number.isFinite(copy[i]) || typeof value[i] !== 'number')
      refuse(`${name}[${i}]`, value[i], 'a finite number that 32 bits can hold');
  }
  return copy;
}

function checkIndices(value: unknown, vertices: number): Uint32Array {
  if (value !== undefined && value !== null && !isList(value))
    return refuse('indices', value, 'a typed array with three for each triangle');
  const count = value?.length ?? vertices;
  checkLimit('The number of triangles', Math.floor(count / 3), MAX_TRIANGLES, 'Split the mesh.');
  if (count % 3 !== 0)
    refuse(`The number of ${value ? 'indices' : 'vertices'}`, count, 'three for each triangle');
  if (!value) return numbersFrom(0, count);
  const copy = new Uint32Array(value as ArrayLike<number>);
  for (let i = 0; i < count; i++) {
    if (copy[i] !== value[i] || copy[i] >= vertices)
      refuse(`indices[${i}]`, value[i], `an integer from 0 to ${vertices - 1}`);
  }
  return copy;
}

export class Geometry {
  readonly vertices: number;
  readonly indices: Uint32Array;
  positions: Float32Array;
  normals: Float32Array | undefined;
  /** Of an excerpt from a mesh: the number that each of its triangles has there. */
  readonly numbers: ArrayLike<number> | undefined;
  readonly #bvh: Bvh;
  #moved = false;

  constructor(
    { positions, normals, indices }: Fields<'positions' | 'normals' | 'indices'>,
    numbers?: ArrayLike<number>,
  ) {
    this.numbers = numbers;
    this.positions = checkAttribute('positions', positions, 3);
    this.vertices = this.positions.length / 3;
    this.indices = checkIndices(indices, this.vertices);
    this.normals = this.#checkNormals(normals);
    this.#bvh = new Bvh(numbersFrom(0, this.indices.length / 3), this.#enclose.bind(this));
  }

  /** Of the triangles, in the pose at hand. A pose that nothing searches is never fitted. */
  get bvh(): Bvh {
    if (this.#moved) this.#bvh.refit();
    this.#moved = false;
    return this.#bvh;
  }

  update({ positions, normals }: Fields<'positions' | 'normals'>): void {
    const pose = checkAttribute('positions', positions, 3, this.vertices);
    // Normals of another pose would be wrong.
    this.normals = this.#checkNormals(normals);
    this.positions = pose;
    this.#moved = true;
  }

  #checkNormals(value: unknown): Float32Array | undefined {
    return value === undefined || value === null
      ? undefined
      : checkAttribute('normals', value, 3, this.vertices);
  }

  #enclose(triangle: number, boxes: Float32Array, at: number): void {
    const { indices, positions } = this;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      for (let axis = 0; axis < 3; axis++) {
        const value = positions[3 * indices[corner] + axis];
        if (value < boxes[at + axis]) boxes[at + axis] = value;
        if (value > boxes[at + 3 + axis]) boxes[at + 3 + axis] = value;
      }
    }
  }
}
