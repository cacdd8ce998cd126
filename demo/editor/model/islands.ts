// Finds the islands of a UV layout, and their outlines.

import type { Region } from '../tools/selection.ts';

/** Of more triangles only the islands' outlines are shown, as their edges would merge. */
const MOST_WIRED = 20_000;
/** Corners that are nearer than one over this count as one. */
const GRID = 2 ** 20;

export interface Layout {
  readonly islands: readonly Region[];
  /** The edges to show, in SVG's syntax. */
  readonly wires: string;
}

/** For each vertex, the first that has the same UV. */
function weld(uvs: Float32Array): Uint32Array {
  const firsts = new Map<number, number>();
  return new Uint32Array(uvs.length / 2).map((_, i) => {
    const key = Math.round(uvs[2 * i] * GRID) * 64 * GRID + Math.round(uvs[2 * i + 1] * GRID);
    if (!firsts.has(key)) firsts.set(key, i);
    return firsts.get(key) as number;
  });
}

export function findLayout(uvs: Float32Array, indices: Uint32Array): Layout {
  const [welded, count] = [weld(uvs), uvs.length / 2];
  const parents = welded.map((_, i) => i);
  const rootOf = (vertex: number): number => {
    let at = vertex;
    while (parents[at] !== at) at = parents[at] = parents[parents[at]];
    return at;
  };
  // Every triangle is turned the same way, so an edge is on an outline if none runs against it.
  const edges = new Set<number>();
  for (let i = 0; i < indices.length; i += 3) {
    const [a, b, c] = [welded[indices[i]], welded[indices[i + 1]], welded[indices[i + 2]]];
    const side = (to: number, axis: number): number => uvs[2 * to + axis] - uvs[2 * a + axis];
    const area = side(b, 0) * side(c, 1) - side(b, 1) * side(c, 0);
    if (area === 0) continue;
    const [second, third] = area > 0 ? [b, c] : [c, b];
    edges
      .add(a * count + second)
      .add(second * count + third)
      .add(third * count + a);
    parents[rootOf(b)] = rootOf(a);
    parents[rootOf(c)] = rootOf(a);
  }
  const onward = new Map<number, number[]>();
  const inner: number[][] = [];
  for (const edge of edges) {
    const [from, to] = [Math.floor(edge / count), edge % count];
    if (!edges.has(to * count + from)) onward.set(from, [...(onward.get(from) ?? []), to]);
    else if (from < to && indices.length <= 3 * MOST_WIRED) inner.push([from, to]);
  }
  const loops: number[][] = [];
  for (const [first, ends] of onward) {
    while (ends.length > 0) {
      const loop = [];
      for (let at: number | undefined = first; at !== undefined; at = onward.get(at)?.pop())
        loop.push(at);
      loops.push(loop);
    }
  }

  const innerOf = Map.groupBy(inner, ([from]) => rootOf(from));
  const wires: string[] = [];
  const islands = [...Map.groupBy(loops, ([first]) => rootOf(first))].map(([root, own]): Region => {
    const [[x, right], [y, bottom]] = [0, 1].map((axis) => {
      const values = own.flat().map((it) => uvs[2 * it + axis]);
      return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
    });
    // UVs repeat, so an island that lies beyond 0 to 1 is shown where its texels are.
    const [left, top] = [Math.floor((x + right) / 2), Math.floor((y + bottom) / 2)];
    const lineOf = (line: number[]): string =>
      `M${line.map((it) => `${(uvs[2 * it] - left).toFixed(6)},${(uvs[2 * it + 1] - top).toFixed(6)}`).join('L')}`;
    const path = own.map((loop) => `${lineOf(loop)}Z`).join('');
    wires.push(path, (innerOf.get(root) ?? []).map(lineOf).join(''));
    return {
      kind: 'island',
      path,
      bounds: { x: x - left, y: y - top, width: right - x, height: bottom - y },
    };
  });
  return { islands, wires: wires.join('') };
}
