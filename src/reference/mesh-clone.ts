// The twin of src/mesh/clone.ts. It searches the whole mesh for every texel, where the library keeps the last triangle
// while a point lies over it. So on a curved surface, and at a texel's very edge, the two may take neighbouring texels.

import { getTexel, type Image, modulo, type Texel } from './image.ts';
import { axesOf, cross, dot, minus, scaled, unit, type Vec } from './mesh-box.ts';
import { type MeshFootprint, normalOf, wayTo } from './mesh-dabs.ts';
import type { Model } from './mesh-texels.ts';

const sum = (...vectors: Vec[]): Vec => vectors.reduce((a, b) => a.map((it, i) => it + b[i]));

/** The layout's nearest point, with its normal and its UV. */
function nearest({ triangles, layout }: Model, point: Vec): Vec[] {
  let [least, found]: [number, Vec[]] = [Infinity, []];
  for (const [triangle, uvs] of layout) {
    const { positions } = triangles[triangle];
    const [way, normal] = [wayTo(positions, point), normalOf(positions)];
    if (!(dot(way, way) < least && dot(normal, normal) > 0)) continue;
    least = dot(way, way);
    const at = sum(point, way);
    // A point on an edge is moved a little inwards.
    const weights = positions.map(
      (_, i) =>
        (dot(normalOf(positions.with(i, at)), normal) / dot(normal, normal)) * (1 - 3e-7) + 1e-7,
    );
    found = [at, unit(normal), sum(...uvs.map((uv, i) => scaled(uv, weights[i])))];
  }
  return found;
}

/** The texel of `source` that each painted texel of a surface so wide copies. */
export function clonedOn(
  model: Model,
  dabs: readonly MeshFootprint[],
  offset: Vec,
  source: Image,
  width: number,
): (x: number, y: number) => Texel | undefined {
  const first = dabs.find((dab) => dab.points().length > 0);
  if (!first) return () => undefined;
  const points = new Map(dabs.toReversed().flatMap((dab) => dab.points()));
  const [position, normal] = nearest(model, sum(first.position, offset));
  const [axis, cosine, down] = [
    cross(first.normal, normal),
    dot(first.normal, normal),
    axesOf(first)[1],
  ];
  return (x, y) => {
    const way = minus(points.get(y * width + x) as Vec, first.position);
    const turned =
      cosine < 1e-9 - 1
        ? minus(scaled(down, 2 * dot(down, way)), way)
        : sum(scaled(way, cosine), cross(axis, way), scaled(axis, dot(axis, way) / (1 + cosine)));
    const [, , uv] = nearest(model, sum(position, turned));
    const [column, row] = [source.width, source.height].map((side, i) =>
      modulo(Math.floor(uv[i] * side), side),
    );
    return getTexel(source, column, row);
  };
}
