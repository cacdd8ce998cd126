// Pads a whole texture: each texel near an island takes the island's nearest.

import { checkLimit } from '../check/values.ts';
import { pair } from '../common/numbers.ts';
import { type Size, whole } from '../common/rect.ts';
import { record } from '../edit/stages.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import { placeOf } from '../paint/stroke-tiles.ts';
import { TileSet } from '../plan/tiles.ts';
import { Words } from '../plan/words.ts';
import { islandsOf } from './islands.ts';
import type { Layout } from './layout.ts';
import { Moves } from './moves.ts';
import { checkPadding } from './project.ts';

type Visit = (x: number, y: number, fromX: number, fromY: number) => void;

/**
 * Visits each clear texel that has a set one within `reach`, with the nearest. It is the distance transform of
 * Felzenszwalb and Huttenlocher, a row at a time: each column offers its nearest texel, whose distance is a
 * parabola along the row, and the lowest parabola wins.
 */
function eachNearest(set: Uint8Array, { width, height }: Size, reach: number, visit: Visit): void {
  // For each column: the last row with a set texel, the next such, and the nearer of the two.
  const above = new Float64Array(width).fill(-Infinity);
  const below = new Int32Array(width).fill(-1);
  const rows = new Int32Array(width);
  // The columns whose parabolas are lowest somewhere, and from where each is.
  const columns = new Int32Array(width);
  const starts = new Float64Array(width);
  for (let y = 0; y < height; y++) {
    const lift = (x: number): number => (rows[x] - y) ** 2 + x * x;
    let last = -1;
    for (let x = 0; x < width; x++) {
      if (set[y * width + x]) above[x] = y;
      while (below[x] < y || (below[x] < height && !set[below[x] * width + x])) below[x]++;
      const row = below[x] < height && below[x] - y < y - above[x] ? below[x] : above[x];
      if (Math.abs(row - y) > reach) continue;
      rows[x] = row;
      let start = -Infinity;
      for (; last >= 0; last--) {
        start = (lift(x) - lift(columns[last])) / (2 * (x - columns[last]));
        if (start > starts[last]) break;
      }
      columns[++last] = x;
      starts[last] = start;
    }
    for (let x = 0, lowest = 0; last >= 0 && x < width; x++) {
      while (lowest < last && starts[lowest + 1] < x) lowest++;
      const column = columns[lowest];
      const squared = (column - x) ** 2 + (rows[column] - y) ** 2;
      if (squared > 0 && squared <= reach * reach) visit(x, y, column, rows[column]);
    }
  }
}

/** Refuses to pad a surface, or returns the function that does. */
export function planPad(target: SurfaceState, layout: Layout, option: unknown): () => void {
  checkLimit(
    "The surface's longer side",
    Math.max(target.width, target.height),
    target.recorder.maxSide,
    'Only what fits one texture can be padded.',
  );
  const padding = checkPadding(option, 16);
  return () => padSurface(target, layout, padding);
}

function padSurface(target: SurfaceState, layout: Layout, padding: number): void {
  const [table] = target.levels;
  const tiles = new TileSet(target);
  // Each texel to write, and then the one that it takes.
  const texels = new Words();
  eachNearest(islandsOf(layout, target, 0), target, padding, (x, y, fromX, fromY) => {
    tiles.mark(x, y, 1, 1);
    texels.push(pair(x, y));
    texels.push(pair(fromX, fromY));
  });
  if (texels.length === 0) return;
  record({
    kind: 'kernel',
    target,
    reads: [{ from: target, rect: whole(target) }],
    boxes: tiles.rects(),
    draw(schedule, [{ region }]) {
      table.holding(tiles);
      const moves = new Moves(region.subresource);
      for (let i = 0; i < texels.length; i += 2) {
        const [x, y] = [texels.data[i] & 0xffff, texels.data[i] >>> 16];
        const to = placeOf(target, { x, y, width: 1, height: 1 });
        moves.add(to.subresource, pair(to.x, to.y), texels.data[i + 1] + pair(region.x, region.y));
      }
      moves.schedule(schedule);
    },
  });
}
