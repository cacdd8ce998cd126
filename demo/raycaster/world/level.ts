// The level: a grid of cells a wall high and wide. x runs east and y south.

import type { SpriteName } from '../../art/index.ts';

// Capitals are walls. A comma is open to the sky and a dot is roofed. = is a grate.
const MAP = [
  'FFFFFFFFFFFFFFFFFF',
  'F....FF...*.....bF',
  'F.*...=..........F',
  'Fb...FF.F....F.*.F',
  'FF.FFFF...*.....bF',
  'SS.SBBBB=BB.BBBTTT',
  'S...St,,,,,,,tT..T',
  'S*..=,,,,,,,,,..*T',
  'S...S,,,,,,,,,T..T',
  'S....,,,,,,t,,...T',
  'S...S,,,,,,,,,T.*T',
  'Sb.*St,,,,,,,tT..T',
  'SS.SSSSS.SS=SSTT.T',
  'PP.PPPP...*..bPP.P',
  'P................P',
  'Pbb.*.Pb......P*.P',
  'PPPPPPPPPPPPPPPPPP',
];

/** In the order of the wall textures. */
const WALLS = 'BSFPT';
const SPRITES: Record<string, SpriteName> = { b: 'barrel', '*': 'brazier', t: 'tree' };

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Cell extends Point {
  readonly index: number;
  /** Its texture, if it is a wall. */
  readonly wall: number | undefined;
  readonly sprite: SpriteName | undefined;
  /** The axis along which a grate crosses its middle. */
  readonly grate: 'x' | 'y' | undefined;
  readonly roofed: boolean;
}

export const WALL_KINDS = WALLS.length;
export const COLUMNS = MAP[0].length;
export const ROWS = MAP.length;

export const CELLS: readonly Cell[] = MAP.flatMap((row, y) =>
  [...row].map((sign, x) => {
    const axis = WALLS.includes(row[x - 1]) ? 'x' : 'y';
    return {
      x,
      y,
      index: y * COLUMNS + x,
      wall: WALLS.includes(sign) ? WALLS.indexOf(sign) : undefined,
      sprite: SPRITES[sign],
      grate: sign === '=' ? axis : undefined,
      roofed: !',t'.includes(sign),
    };
  }),
);

/** The cell under a point of the level. */
export const cellAt = (x: number, y: number): Cell =>
  CELLS[Math.floor(y) * COLUMNS + Math.floor(x)];

export const centreOf = ({ x, y }: Cell): Point => ({ x: x + 0.5, y: y + 0.5 });
