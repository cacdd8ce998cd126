// Which texels a mesh's triangles have, and which lie in the gutter round them.

import type { Size } from '../common/rect.ts';
import { modulo } from './image.ts';
import { areaOf, type Vec } from './mesh-box.ts';

/** Fixed-point values are rounded at the corner of each tile, and stepped from there. */
const TILE = 64;
/** A triangle that spans more repeats of the texture counts as covering all of it. */
const MAX_REPEATS = 64;
/** Squared distances that differ by less are the same. */
const TIE = 1e-7;

export const clamp = (value: number, low: number, high: number): number =>
  Math.min(Math.max(value, low), high);

/** A texel, and where it lies in one repeat of the texture. */
export interface Spot {
  readonly x: number;
  readonly y: number;
  readonly column: number;
  readonly row: number;
  /** Its offset from its tile's corner. */
  readonly inTile: Vec;
}

/** A triangle's corners in texels, snapped to 256ths. Whole repeats are taken off. */
export function cornersOn({ width, height }: Size, uvs: readonly Vec[]): Vec[] {
  const repeats = [0, 1].map((axis) => Math.floor(Math.min(...uvs.map((uv) => uv[axis]))));
  return uvs.map((uv) =>
    [width, height].map((side, axis) => Math.round((uv[axis] - repeats[axis]) * side * 256) / 256),
  );
}

/** The least x and y of some points, and then the greatest. */
export const boundsOf = (points: readonly Vec[]): Vec =>
  [Math.min, Math.max].flatMap((pick) =>
    [0, 1].map((axis) => pick(...points.map((point) => point[axis]))),
  );

/** The texels within `margin` of some bounds, row by row. */
export function* spotsNear(size: Size, bounds: Vec, margin: number): Generator<Spot> {
  const [left, top, right, bottom] = bounds;
  for (let row = Math.floor(top - margin); row < bottom + margin; row++) {
    for (let column = Math.floor(left - margin); column < right + margin; column++) {
      const [x, y] = [modulo(column, size.width), modulo(row, size.height)];
      yield { x, y, column, row, inTile: [x % TILE, y % TILE] };
    }
  }
}

/** Whether a texel's centre lies in a triangle. One on an edge does if that is a top edge or a left one. */
export function isInside(corners: readonly Vec[], { column, row, inTile }: Spot): boolean {
  const clockwise = areaOf(corners) > 0;
  return corners.every((corner, i) => {
    const next = corners[(i + 1) % 3];
    const [from, to] = clockwise ? [corner, next] : [next, corner];
    const [a, b] = [256 * (from[1] - to[1]), 256 * (to[0] - from[0])];
    const topLeft = a > 0 || (a === 0 && b > 0);
    const [x, y] = topLeft ? from : to;
    const atCorner = a * (column - inTile[0] + 0.5 - x) + b * (row - inTile[1] + 0.5 - y);
    // An edge of more than 32,768 texels gives up its low bits.
    let scale = 1;
    while (Math.max(Math.abs(a), Math.abs(b)) * scale > 2 ** 23) scale /= 2;
    const steps = Math.trunc(a * scale) * inTile[0] + Math.trunc(b * scale) * inTile[1];
    return Math.floor((atCorner - (topLeft ? 0 : 1 / 256)) * scale) + steps >= 0;
  });
}

/** The way from a texel's centre to the nearest point of a triangle's edges, and its squared length. */
function wayTo(corners: readonly Vec[], { column, row }: Spot): { way: Vec; squared: number } {
  let nearest = { way: [0, 0], squared: Infinity };
  corners.forEach((from, i) => {
    const to = corners[(i + 1) % 3];
    const [dx, dy] = [from[0] - (column + 0.5), from[1] - (row + 0.5)];
    const [alongX, alongY] = [to[0] - from[0], to[1] - from[1]];
    const t = clamp(-(dx * alongX + dy * alongY) / (alongX * alongX + alongY * alongY), 0, 1);
    const way = [dx + t * alongX, dy + t * alongY];
    const squared = way[0] * way[0] + way[1] * way[1];
    if (squared < nearest.squared) nearest = { way, squared };
  });
  return nearest;
}

/** A texel in no triangle, but within the padding of one. */
interface GutterTexel {
  readonly squared: number;
  /** To the nearest point of a triangle, in eighths of a texel. */
  readonly eighths: Vec;
  /** The triangles that have that point, each with the texel's place in its own repeat. */
  readonly owners: { readonly triangle: number; readonly spot: Spot }[];
}

const repeatsTooOften = (uvs: readonly Vec[]): boolean => {
  const [left, top, right, bottom] = boundsOf(uvs);
  return areaOf(uvs) !== 0 && Math.max(right - left, bottom - top) > MAX_REPEATS;
};

/** How triangles lie on a texture of one size. */
export class Islands {
  /** For each texel: 255 if it lies in a triangle, and otherwise 0. */
  readonly covered: Uint8Array<ArrayBuffer>;
  /** By the texel's index. */
  readonly gutter = new Map<number, GutterTexel>();
  readonly #width: number;

  /** `triangles` has the UVs of each, by its number. */
  constructor(size: Size, triangles: ReadonlyMap<number, readonly Vec[]>, padding: number) {
    this.#width = size.width;
    this.covered = new Uint8Array(size.width * size.height);
    if ([...triangles.values()].some(repeatsTooOften)) {
      this.covered.fill(255);
      return;
    }
    const shapes = [...triangles]
      .map(([triangle, uvs]) => ({ triangle, corners: cornersOn(size, uvs) }))
      .filter(({ corners }) => areaOf(corners) !== 0);
    for (const { corners } of shapes) {
      for (const spot of spotsNear(size, boundsOf(corners), 0))
        if (isInside(corners, spot)) this.covered[this.#indexOf(spot)] = 255;
    }
    for (const { triangle, corners } of padding > 0 ? shapes : []) {
      for (const spot of spotsNear(size, boundsOf(corners), padding))
        if (!this.covered[this.#indexOf(spot)]) this.#offer(triangle, corners, spot, padding);
    }
  }

  /** The way to a triangle's nearest point in eighths of a texel, if a texel of the gutter continues that triangle. */
  wayFrom(spot: Spot, triangle: number): Vec | undefined {
    const texel = this.gutter.get(this.#indexOf(spot));
    const continues = texel?.owners.some(
      (it) =>
        it.triangle === triangle && it.spot.column === spot.column && it.spot.row === spot.row,
    );
    return continues ? texel?.eighths : undefined;
  }

  #indexOf({ x, y }: Spot): number {
    return y * this.#width + x;
  }

  /** A triangle takes a texel if it is the nearest so far, and shares it if it has the same nearest point. */
  #offer(triangle: number, corners: readonly Vec[], spot: Spot, padding: number): void {
    const { way, squared } = wayTo(corners, spot);
    const eighths = way.map((it) => clamp(Math.round(8 * it), -511, 511));
    const known = this.gutter.get(this.#indexOf(spot));
    if (squared > (known?.squared ?? padding * padding) + TIE) return;
    if (!known || squared < known.squared - TIE)
      this.gutter.set(this.#indexOf(spot), { squared, eighths, owners: [{ triangle, spot }] });
    else if (eighths.every((it, i) => it === known.eighths[i]))
      known.owners.push({ triangle, spot });
  }
}
