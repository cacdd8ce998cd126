// The gutter: the texels that lie in no triangle, but within the padding of one. It depends only on the UVs
// and the texture's size, so a tile's is found when a decal first lands there, and kept.

import { clamp } from '../common/numbers.ts';
import type { Rect, Size } from '../common/rect.ts';
import { SET_BITS, WAY_BITS } from '../common/wgsl.generated.ts';
import { TILE } from '../plan/tiles.ts';
import type { Layout } from './layout.ts';
import type { TexelTriangle } from './texel-triangle.ts';

const TEXELS = TILE * TILE;
const MAX_WAY = 2 ** (WAY_BITS - 1) - 1;
/** Squared distances that differ by less are the same. */
const TIE = 1e-7;
/** How many tiles with a gutter are kept for a layout: about 32 MiB. */
const MAX_KEPT = 2048;

export interface Gutter {
  /** The tile's block, as facets.wgsl describes it. */
  readonly block: Uint32Array;
  /** The names in it, by `keyOf`. */
  readonly names: ReadonlyMap<number, number>;
}

/** Stands for a triangle in one of its repeats, which lie from -2 up to a little past `MAX_WRAPS`. */
export const keyOf = (
  triangle: number,
  { width, height }: Size,
  column: number,
  row: number,
): number =>
  triangle +
  2 ** 23 * ((Math.floor(column / width) & 127) + 128 * (Math.floor(row / height) & 127));

/** A set of triangles, as its last and the set of those before. */
interface Tie {
  readonly key: number;
  readonly before: Tie | undefined;
}

const covered = new Uint8Array(TEXELS);
const distances = new Float64Array(TEXELS);
const ways = new Int32Array(TEXELS);

const packWay = (offset: number): number =>
  clamp(Math.round(8 * offset), -MAX_WAY, MAX_WAY) & (2 ** WAY_BITS - 1);

/** Gives a triangle those texels of a tile that are in none, and lie no nearer to any before it. */
function claim(
  shape: TexelTriangle,
  key: number,
  column: number,
  row: number,
  tile: Size,
  padding: number,
  ties: (Tie | undefined)[],
): void {
  const { x, y } = shape;
  const alone: Tie = { key, before: undefined };
  const joined = new Map<Tie, Tie>();
  const right = Math.min(shape.right + padding - column, tile.width);
  const bottom = Math.min(shape.bottom + padding - row, tile.height);
  for (let down = Math.max(Math.floor(shape.top - padding - row), 0); down < bottom; down++) {
    for (
      let across = Math.max(Math.floor(shape.left - padding - column), 0);
      across < right;
      across++
    ) {
      const texel = down * TILE + across;
      if (covered[texel]) continue;
      let least = Infinity,
        wayX = 0,
        wayY = 0;
      for (let from = 0; from < 3; from++) {
        const to = from === 2 ? 0 : from + 1;
        const dx = x[from] - (column + across + 0.5),
          dy = y[from] - (row + down + 0.5);
        const alongX = x[to] - x[from],
          alongY = y[to] - y[from];
        const t = clamp(-(dx * alongX + dy * alongY) / (alongX * alongX + alongY * alongY), 0, 1);
        const offsetX = dx + t * alongX,
          offsetY = dy + t * alongY;
        const squared = offsetX * offsetX + offsetY * offsetY;
        if (squared >= least) continue;
        least = squared;
        wayX = offsetX;
        wayY = offsetY;
      }
      if (least > distances[texel] + TIE) continue;
      const way = (packWay(wayX) | (packWay(wayY) << WAY_BITS)) << SET_BITS;
      const before = ties[texel];
      if (!before || least < distances[texel] - TIE) {
        ties[texel] = alone;
        distances[texel] = least;
        ways[texel] = way;
      } else if (way === ways[texel]) {
        // Triangles share their nearest point at a corner, and where islands overlap.
        if (!joined.has(before)) joined.set(before, { key, before });
        ties[texel] = joined.get(before);
      }
    }
  }
}

function blockOf(ties: readonly (Tie | undefined)[]): Gutter | undefined {
  const sets = new Map<Tie, number>();
  for (const tie of ties)
    if (tie && !sets.has(tie) && sets.size + 1 < 2 ** SET_BITS) sets.set(tie, sets.size + 1);
  if (sets.size === 0) return undefined;
  const names = new Map<number, number>();
  const members: number[] = [];
  // The set with the number 0 is empty.
  const first = TEXELS + sets.size + 2;
  const bounds = [first, first];
  for (const set of sets.keys()) {
    for (let tie: Tie | undefined = set; tie; tie = tie.before) {
      if (!names.has(tie.key)) names.set(tie.key, names.size + 1);
      members.push(names.get(tie.key) as number);
    }
    bounds.push(first + members.length);
  }
  const block = new Uint32Array(first + members.length);
  ties.forEach((tie, texel) => {
    if (tie) block[texel] = ways[texel] | (sets.get(tie) ?? 0);
  });
  block.set(bounds, TEXELS);
  block.set(members, first);
  return { block, names };
}

/** None if no texel of the tile is in the gutter. */
export function findGutter(
  layout: Layout,
  size: Size,
  padding: number,
  tile: Rect,
): Gutter | undefined {
  if (padding === 0 || layout.tiles) return undefined;
  covered.fill(255);
  for (let y = 0; y < tile.height; y++) covered.fill(0, y * TILE, y * TILE + tile.width);
  layout.cover(size, tile, covered, 0, TILE);
  if (!covered.includes(0)) return undefined;
  distances.fill(padding * padding);
  const ties = new Array<Tie | undefined>(TEXELS);
  layout.near(size, tile, padding, (shape, triangle, column, row) => {
    if (layout.isOnBorder(triangle))
      claim(shape, keyOf(triangle, size, column, row), column, row, tile, padding, ties);
  });
  return blockOf(ties);
}

interface Kept {
  /** By the texture's size and the padding, and then by the tile's number. */
  readonly tiles: Map<string, Map<number, Gutter | undefined>>;
  /** Where those with a gutter are, oldest first. */
  readonly large: [Map<number, unknown>, number][];
}

const kept = new WeakMap<Layout, Kept>();

/** Gives the function that looks up the gutter of the tile with its corner at `x, y`. */
export function guttersOf(
  layout: Layout,
  size: Size,
  padding: number,
): (x: number, y: number) => Gutter | undefined {
  const { width, height } = size;
  const own: Kept = kept.get(layout) ?? { tiles: new Map(), large: [] };
  const key = `${width} ${height} ${padding}`;
  const tiles = own.tiles.get(key) ?? new Map<number, Gutter | undefined>();
  kept.set(layout, own);
  own.tiles.set(key, tiles);
  return (x, y) => {
    const number = (y / TILE) * Math.ceil(width / TILE) + x / TILE;
    if (tiles.has(number)) return tiles.get(number);
    const tile = { x, y, width: Math.min(TILE, width - x), height: Math.min(TILE, height - y) };
    const gutter = findGutter(layout, size, padding, tile);
    tiles.set(number, gutter);
    if (gutter && own.large.push([tiles, number]) > MAX_KEPT) {
      const [[from, oldest]] = own.large.splice(0, 1);
      from.delete(oldest);
    }
    return gutter;
  };
}
