// Finds the texel that a point in space lies over.

import { modulo, pair } from '../common/numbers.ts';
import type { Size } from '../common/rect.ts';
import type { Geometry } from './geometry.ts';
import type { Layout } from './layout.ts';
import { type Contact, nearestTo } from './nearest.ts';
import { cross, distance, dot, mix, scaled, type Vec3, vectorAt } from './vectors.ts';

/** A point on a triangle's edge is moved inwards by this share, so that it gets a texel on that side. */
const INSET = 1e-7;

/** It takes points in turn, each mostly next to the last. So it searches the mesh only when a point leaves the last one's triangle. */
export class TexelFinder {
  readonly #layout: Layout;
  readonly #pose: Geometry;
  readonly #size: Size;
  readonly #slack: number;
  #contact: Contact;
  /** How far the last point that was searched for lay from the mesh. */
  #height = 0;
  /** The triangle's first corner, and what a step from there adds to the weights of the other two. */
  #corner!: Vec3;
  #toS!: Vec3;
  #toT!: Vec3;

  /** `start` is any place on the layout's triangles. A point may lie `slack` higher over a triangle than the last, and keep it. */
  constructor(layout: Layout, pose: Geometry, size: Size, start: Contact, slack: number) {
    this.#layout = layout;
    this.#pose = pose;
    this.#size = size;
    this.#slack = slack;
    this.#contact = start;
    this.#load();
  }

  /** As a pair. */
  texelUnder(point: Vec3): number {
    let way = mix(point, 1, this.#corner, -1);
    if (!this.#liesOver(way)) {
      const reach = distance(point, this.#contact.position) + this.#slack;
      const { first, end } = this.#layout;
      this.#contact =
        nearestTo(this.#pose, point, reach, (_, triangle) => triangle >= first && triangle < end) ??
        this.#contact;
      this.#height = distance(point, this.#contact.position);
      this.#load();
      way = mix(this.#contact.position, 1, this.#corner, -1);
    }
    const s = dot(way, this.#toS) * (1 - 3 * INSET) + INSET;
    const t = dot(way, this.#toT) * (1 - 3 * INSET) + INSET;
    return pair(this.#along(0, this.#size.width, s, t), this.#along(1, this.#size.height, s, t));
  }

  #liesOver(way: Vec3): boolean {
    const s = dot(way, this.#toS);
    const t = dot(way, this.#toT);
    return (
      Math.min(s, t, 1 - s - t) >= 0 &&
      Math.abs(dot(way, this.#contact.normal)) <= this.#height + this.#slack
    );
  }

  #along(axis: number, side: number, s: number, t: number): number {
    const [{ uvs }, { indices }] = [this.#layout, this.#pose];
    const at = 3 * this.#contact.triangle;
    const uv =
      (1 - s - t) * uvs[2 * indices[at] + axis] +
      s * uvs[2 * indices[at + 1] + axis] +
      t * uvs[2 * indices[at + 2] + axis];
    return modulo(Math.floor(uv * side), side) || 0;
  }

  #load(): void {
    const { positions, indices } = this.#pose;
    const { triangle, normal } = this.#contact;
    const [a, b, c] = [0, 1, 2].map((i) => vectorAt(positions, 3 * indices[3 * triangle + i]));
    const [sideS, sideT] = [mix(b, 1, a, -1), mix(c, 1, a, -1)];
    const area = dot(cross(sideS, sideT), normal);
    this.#corner = a;
    this.#toS = scaled(cross(sideT, normal), 1 / area);
    this.#toT = scaled(cross(normal, sideS), 1 / area);
  }
}
