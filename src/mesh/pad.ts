// Pads a whole texture: each texel near an island takes the island's nearest.

import * as bind from '../common/bindings.generated.ts';
import type { StorageFormat } from '../common/formats.ts';
import { pair, roundUp } from '../common/numbers.ts';
import { type Size, whole } from '../common/rect.ts';
import { MOVE_ORIGIN, MOVE_TO, MOVE_WORDS, PAD_GROUP, pad } from '../common/wgsl.generated.ts';
import { record } from '../edit/stages.ts';
import type { SurfaceState } from '../edit/surface-state.ts';
import type { Commands } from '../encode/commands.ts';
import type { Variant } from '../gpu/pipelines.ts';
import type { Region } from '../memory/handles.ts';
import type { KernelOp } from '../plan/ops.ts';
import type { Page } from '../plan/page-table.ts';
import { TileSet } from '../plan/tiles.ts';
import { Words } from '../plan/words.ts';
import { islandsOf } from './islands.ts';
import type { Layout } from './layout.ts';

/** The texels of one dispatch. */
const MAX_MOVES = 2 ** 21;

export const padKernel = (format: StorageFormat): Variant => ({ kernel: pad, format });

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

/** `moves` has pairs of texels of the surface, each as a pair: where to, and where from. */
function padOp(page: Page, copy: Region, moves: Uint32Array): KernelOp {
  const count = moves.length / 2;
  const words = new Uint32Array(roundUp(count, PAD_GROUP) * MOVE_WORDS);
  // The last move is repeated, to fill its workgroup.
  for (let i = 0; i < words.length / MOVE_WORDS; i++) {
    const own = 2 * Math.min(i, count - 1);
    words[i * MOVE_WORDS + MOVE_TO] = moves[own] - pair(page.x, page.y);
    words[i * MOVE_WORDS + MOVE_ORIGIN] = moves[own + 1] + pair(copy.x, copy.y);
  }
  const encode = (commands: Commands): void =>
    commands.dispatch(
      padKernel(page.subresource.format),
      {
        [bind.moves]: commands.frame.upload(words),
        [bind.surface]: page.subresource,
        [bind.saved]: copy.subresource,
      },
      Math.ceil(count / PAD_GROUP),
    );
  return { kind: 'kernel', reads: [copy.subresource], writes: [page.subresource], encode };
}

export function padSurface(target: SurfaceState, layout: Layout, padding: number): void {
  const [table] = target.levels;
  const tiles = new TileSet(target);
  const moves = new Words();
  eachNearest(islandsOf(layout, target, 0), target, padding, (x, y, fromX, fromY) => {
    tiles.mark(x, y, 1, 1);
    moves.push(pair(x, y));
    moves.push(pair(fromX, fromY));
  });
  if (moves.length === 0) return;
  record({
    kind: 'kernel',
    target,
    reads: [{ from: target, rect: whole(target) }],
    boxes: tiles.rects(),
    draw(schedule, [copy]) {
      table.holding(tiles);
      const pages = new Map<Page, Words>();
      for (let i = 0; i < moves.length; i += 2) {
        const page = table.at(moves.data[i] & 0xffff, moves.data[i] >>> 16) as Page;
        const own = pages.get(page) ?? new Words();
        pages.set(page, own);
        own.push(moves.data[i]);
        own.push(moves.data[i + 1]);
      }
      for (const [page, own] of pages) {
        for (let first = 0; first < own.length; first += 2 * MAX_MOVES)
          schedule.add(padOp(page, copy.region, own.view().subarray(first, first + 2 * MAX_MOVES)));
      }
    },
  });
}
