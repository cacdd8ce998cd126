// Plain float geometry, with none of the library's roundings, to judge its results by.

export const minus = (a, b) => a.map((it, i) => it - b[i]);
export const dot = (a, b) => a.reduce((sum, it, i) => sum + it * b[i], 0);
export const unit = (a) => a.map((it) => it / Math.hypot(...a));
export const cross = (a, b) => [1, 2, 0].map((i) => a[i] * b[(i + 1) % 3] - a[(i + 1) % 3] * b[i]);

/** The sum of vectors, each times its weight. */
export const weighted = (vectors, weights) =>
  vectors[0].map((_, axis) => vectors.reduce((sum, it, i) => sum + it[axis] * weights[i], 0));

export function trianglesOf({ positions, uvs, indices }) {
  return Array.from({ length: indices.length / 3 }, (_, i) => {
    const cornersIn = (list, width) =>
      indices
        .slice(3 * i, 3 * i + 3)
        .map((it) => list.slice(width * it, width * (it + 1)).map(Math.fround));
    const points = cornersIn(positions, 3);
    const normal = unit(cross(minus(points[1], points[0]), minus(points[2], points[0])));
    return { points, normal, uvs: cornersIn(uvs, 2) };
  });
}

/** The weights of a flat triangle's corners at a point. None is negative within it. */
export function weightsAt([a, b, c], point) {
  const area = (p, q, r) => (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0]);
  return [area(point, b, c), area(a, point, c), area(a, b, point)].map((it) => it / area(a, b, c));
}

/** How far a point lies from a flat triangle. Within it, that is negative. */
export function distanceTo(corners, point) {
  const toEdges = corners.map((from, i) => {
    const [along, offset] = [minus(corners[(i + 1) % 3], from), minus(point, from)];
    const t = Math.min(Math.max(dot(offset, along) / dot(along, along), 0), 1);
    return Math.hypot(offset[0] - t * along[0], offset[1] - t * along[1]);
  });
  return Math.min(...toEdges) * (Math.min(...weightsAt(corners, point)) >= 0 ? -1 : 1);
}

/** Every hit of a ray whose direction has the length 1, nearest first. */
export function hitsOf(triangles, origin, direction) {
  const hits = triangles.flatMap(({ points, normal, uvs }, triangle) => {
    const distance = dot(minus(points[0], origin), normal) / dot(direction, normal);
    const position = weighted([origin, direction], [1, distance]);
    const areas = [1, 2, 0].map((i) =>
      dot(cross(minus(points[i], position), minus(points[(i + 1) % 3], position)), normal),
    );
    if (!(distance >= 0 && Math.min(...areas) >= 0)) return [];
    const uv = weighted(
      uvs,
      areas.map((it) => it / (areas[0] + areas[1] + areas[2])),
    );
    return [{ distance, position, normal, uv, triangle }];
  });
  return hits.sort((a, b) => a.distance - b.distance);
}

/** The texels of a square texture whose centres lie in a triangle, each with its point on the model. */
export function texelsOn(data, side, inset = 1e-3) {
  const texels = [];
  for (const { points, normal, uvs } of trianglesOf(data)) {
    // At a ball's poles, triangles have texels but no area in space.
    if (Math.hypot(...cross(minus(points[1], points[0]), minus(points[2], points[0]))) < 1e-9)
      continue;
    const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
      [Math.min, Math.max].map((pick) => Math.floor(side * pick(...uvs.map((uv) => uv[axis])))),
    );
    for (let y = top; y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const weights = weightsAt(uvs, [(x + 0.5) / side, (y + 0.5) / side]);
        const [column, row] = [x, y].map((it) => ((it % side) + side) % side);
        if (Math.min(...weights) > inset)
          texels.push({ x: column, y: row, point: weighted(points, weights), normal, points, uvs });
      }
    }
  }
  return texels;
}
