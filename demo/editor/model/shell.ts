// The triangles that show one material, ready to be hit by rays and painted through.

import { type UvLayout, UvMesh } from 'texpatch/mesh';
import { MAP_NAMES, type MapName, SLOTS } from '../document/maps.ts';
import type { TextureSet } from '../gltf/index.ts';
import { cross, length, normalise, subtract, type Vec3, vertexOf } from './vector.ts';

/** So many triangles are enough to measure a texel by. */
const SAMPLES = 4096;

export class Shell {
  readonly set: TextureSet;
  readonly mesh: UvMesh;
  /** For each map whose UVs are not the colour map's. */
  readonly layouts = new Map<MapName, UvLayout>();
  /** How long a unit of the colour map's UVs is on the model. */
  readonly uvLength: number;

  constructor(set: TextureSet) {
    const { positions, normals, indices, slots } = set;
    const { uvs } = slots.color;
    this.set = set;
    this.mesh = new UvMesh({ positions, normals, indices, uvs });
    const byUvs = new Map<Float32Array, UvLayout>();
    for (const map of MAP_NAMES) {
      const own = this.uvsOf(map);
      if (own === uvs) continue;
      const layout = byUvs.get(own) ?? this.mesh.layout({ uvs: own });
      byUvs.set(own, layout);
      this.layouts.set(map, layout);
    }
    this.uvLength = this.#measureUvs();
  }

  uvsOf(map: MapName): Float32Array {
    return this.set.slots[SLOTS[map]].uvs;
  }

  /** A map's UV, and the smooth normal, at a point of a triangle. */
  at(triangle: number, point: Vec3, map: MapName): { uv: [number, number]; normal: Vec3 } {
    const { positions, normals } = this.set;
    const corners = this.#cornersOf(triangle);
    const [a, b, c] = corners.map((it) => subtract(vertexOf(positions, it), point));
    const areas = [cross(b, c), cross(c, a), cross(a, b)].map(length);
    const total = areas[0] + areas[1] + areas[2] || 1;
    const mix = (values: Float32Array, size: number, axis: number): number =>
      corners.reduce((sum, it, i) => sum + (values[size * it + axis] * areas[i]) / total, 0);
    const uvs = this.uvsOf(map);
    return {
      uv: [mix(uvs, 2, 0), mix(uvs, 2, 1)],
      normal: normalise([mix(normals, 3, 0), mix(normals, 3, 1), mix(normals, 3, 2)]),
    };
  }

  #cornersOf(triangle: number): number[] {
    return [...this.set.indices.subarray(3 * triangle, 3 * triangle + 3)];
  }

  #measureUvs(): number {
    const [{ positions }, uvs, count] = [this.set, this.uvsOf('color'), this.mesh.triangleCount];
    const areaOf = ([a, b, c]: Vec3[]): number => length(cross(subtract(b, a), subtract(c, a)));
    let [onModel, onMap] = [0, 0];
    for (let i = 0; i < count; i += Math.ceil(count / SAMPLES)) {
      const corners = this.#cornersOf(i);
      onModel += areaOf(corners.map((it) => vertexOf(positions, it)));
      onMap += areaOf(corners.map((it) => [uvs[2 * it], uvs[2 * it + 1], 0]));
    }
    return Math.sqrt(onModel / (onMap || 1)) || 1;
  }
}
