// The triangles in a projection's box, as occlusion.wgsl reads them.

import { clamp, pair } from '../common/numbers.ts';
import { DEPTH_BIAS, HALF_COARSE, PLANE_UNIT } from '../common/wgsl.generated.ts';
import type { Reached } from './projector.ts';

const COARSE = 2 * HALF_COARSE;
const OCCLUDER_WORDS = 15;
/** The largest term of an edge function. */
const EDGE_UNIT = 2 ** 14;
/** Triangles are grown by so many coarse steps, so that rounding opens no gap between two. */
const GROWTH = 3;
const MAX_CONSTANT = 2 ** 30;
/** A triangle that is narrower than this share of its length is a line, and its plane is mere rounding. */
const SLIVER = 1e-9;
/** The side of the smallest cell and of the largest, as binary logarithms. */
const FINEST = Math.log2(COARSE / 128);
const COARSEST = Math.log2(COARSE);
/** Cells are made larger until the lists have no more entries than this for each triangle. */
const ENTRIES = 8;

const constant = (value: number): number => clamp(Math.round(value), -MAX_CONSTANT, MAX_CONSTANT);

/** Whether all lie at one depth, as on a wall, so that none can hide another. */
function isFlat({ triangles, points }: Reached): boolean {
  for (let at = 2; at < 9 * triangles.length; at += 3)
    if (Math.abs(points[at] - points[2]) > DEPTH_BIAS / COARSE / 8) return false;
  return true;
}

const bound = (value: number): number => clamp(Math.floor(value) + HALF_COARSE, 0, COARSE - 1);

/** The corners of the triangle at hand, in coarse steps from the box's centre. */
const coarse = new Float64Array(9);

/** Writes the triangle whose corners start at `from`, unless the projector sees it edge on. */
function writeOccluder(points: Float64Array, from: number, words: Int32Array, at: number): boolean {
  for (let i = 0; i < 9; i++) coarse[i] = (points[from + i] - 0.5) * COARSE;
  const x = coarse[0],
    y = coarse[1],
    z = coarse[2];
  const sx = coarse[3] - x,
    sy = coarse[4] - y,
    sz = coarse[5] - z;
  const tx = coarse[6] - x,
    ty = coarse[7] - y,
    tz = coarse[8] - z;
  const nx = sy * tz - sz * ty,
    ny = sz * tx - sx * tz,
    nz = sx * ty - sy * tx;
  if (Math.abs(nz) <= SLIVER * (sx * sx + sy * sy + tx * tx + ty * ty)) return false;
  const winding = Math.sign(nz);
  const zoom = (winding * PLANE_UNIT) / Math.max(Math.abs(nx), Math.abs(ny), Math.abs(nz));
  if (!(zoom * winding > 0)) return false;

  words[at] = pair(
    bound(x + Math.min(0, sx, tx) - GROWTH),
    bound(y + Math.min(0, sy, ty) - GROWTH),
  );
  words[at + 1] = pair(
    bound(x + Math.max(0, sx, tx) + GROWTH),
    bound(y + Math.max(0, sy, ty) + GROWTH),
  );
  for (let corner = 0; corner < 9; corner += 3) {
    const next = corner === 6 ? 0 : corner + 3;
    const a = coarse[corner + 1] - coarse[next + 1],
      b = coarse[next] - coarse[corner];
    const scale = (winding * EDGE_UNIT) / Math.max(Math.abs(a), Math.abs(b));
    words[at + 2 + corner] = Math.round(a * scale);
    words[at + 3 + corner] = Math.round(b * scale);
    words[at + 4 + corner] = constant(
      GROWTH * EDGE_UNIT - (a * coarse[corner] + b * coarse[corner + 1]) * scale,
    );
  }
  words[at + 11] = Math.round(nx * zoom);
  words[at + 12] = Math.round(ny * zoom);
  words[at + 13] = Math.round(nz * zoom);
  words[at + 14] = constant(-(nx * x + ny * y + nz * z) * zoom);
  return true;
}

/** None if no triangle can hide another. */
export function gridOf(reached: Reached): Uint32Array | undefined {
  if (reached.triangles.length < 2 || isFlat(reached)) return undefined;
  const occluders = new Int32Array(reached.triangles.length * OCCLUDER_WORDS);
  let length = 0;
  for (let i = 0; i < reached.triangles.length; i++)
    if (writeOccluder(reached.points, 9 * i, occluders, length)) length += OCCLUDER_WORDS;
  const count = length / OCCLUDER_WORDS;

  const entriesAt = (shift: number): number => {
    let sum = 0;
    for (let at = 0; at < length; at += OCCLUDER_WORDS) {
      const least = occluders[at],
        most = occluders[at + 1];
      sum +=
        (((most & 0xffff) >> shift) - ((least & 0xffff) >> shift) + 1) *
        ((most >> (16 + shift)) - (least >> (16 + shift)) + 1);
    }
    return sum;
  };
  let shift = clamp(COARSEST - Math.floor(Math.log2(count) / 2), FINEST, COARSEST);
  while (entriesAt(shift) > ENTRIES * count) shift++;
  const side = COARSE >> shift;
  const eachCell = (visit: (cell: number, at: number) => void): void => {
    for (let at = 0; at < length; at += OCCLUDER_WORDS) {
      const least = occluders[at],
        most = occluders[at + 1];
      for (let y = least >> (16 + shift); y <= most >> (16 + shift); y++)
        for (let x = (least & 0xffff) >> shift; x <= (most & 0xffff) >> shift; x++)
          visit(1 + y * side + x, at);
    }
  };

  // A counting sort. Each cell's bound moves from its list's end to its start.
  const lists = 2 + side * side;
  const first = lists + entriesAt(shift);
  const grid = new Uint32Array(first + length);
  eachCell((cell) => grid[cell]++);
  grid[0] = lists;
  for (let cell = 1; cell < lists; cell++) grid[cell] += grid[cell - 1];
  eachCell((cell, at) => {
    grid[--grid[cell]] = first + at;
  });
  grid[0] = shift;
  grid.set(occluders.subarray(0, length), first);
  return grid;
}
