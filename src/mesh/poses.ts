// The poses that a shared surface is painted in. Peers have a mesh's first pose alike, and move it each at their own
// pace. So an op in any other pose carries an excerpt: the triangles that it can reach, where they then lay.

import { type Fields, kindOf, refuse } from '../check/values.ts';
import { Geometry } from './geometry.ts';

export const EXCERPT_KEYS = ['triangles', 'positions', 'normals'];

/** The vectors at the corners of some triangles. */
function cornersOf(
  vectors: Float32Array,
  indices: Uint32Array,
  triangles: Int32Array,
): Float32Array {
  const corners = new Float32Array(9 * triangles.length);
  for (let i = 0; i < corners.length; i++) {
    const corner = 3 * triangles[Math.floor(i / 9)] + (Math.floor(i / 3) % 3);
    corners[i] = vectors[3 * indices[corner] + (i % 3)];
  }
  return corners;
}

export class Poses {
  readonly firstPositions: Float32Array;
  readonly firstNormals: Float32Array | undefined;
  readonly #live: Geometry;
  /** The first pose, once the mesh has left it and an op has needed it. */
  #first: Geometry | undefined;

  constructor(live: Geometry) {
    this.#live = live;
    this.firstPositions = live.positions;
    this.firstNormals = live.normals;
  }

  /** Whether the mesh has left its first pose. */
  get moved(): boolean {
    return this.#live.positions !== this.firstPositions;
  }

  /** The fields of an op that can reach these triangles, in the pose at hand. The first pose needs none. */
  describe(reach: () => Iterable<number>, withNormals: boolean): Fields<string> {
    const { positions, normals, indices } = this.#live;
    if (!this.moved) return {};
    const triangles = Int32Array.from(reach()).sort();
    return {
      triangles,
      positions: cornersOf(positions, indices, triangles),
      normals: withNormals && normals ? cornersOf(normals, indices, triangles) : undefined,
    };
  }

  /** The pose that an op's fields give. */
  of({ triangles, positions, normals }: Fields<string>): Geometry {
    const { indices } = this.#live;
    if (triangles === undefined) {
      if (!this.moved) return this.#live;
      this.#first ??= new Geometry({
        positions: this.firstPositions,
        normals: this.firstNormals,
        indices,
      });
      return this.#first;
    }
    const numbers = triangles as Int32Array;
    const excerpt = new Geometry({ positions, normals }, numbers);
    const sound =
      kindOf(numbers) === 'Int32Array' &&
      3 * numbers.length === excerpt.vertices &&
      numbers.every((it, i) => it > (numbers[i - 1] ?? -1) && 3 * it < indices.length);
    return sound ? excerpt : refuse('triangles', triangles, "some of the mesh's, in rising order");
  }
}
