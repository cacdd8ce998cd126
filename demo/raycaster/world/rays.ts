// Rays through the level's grid.

import { type Cell, cellAt, type Point } from './level.ts';

/** The points x + depth · dx, y + depth · dy. */
export interface Ray extends Point {
  readonly dx: number;
  readonly dy: number;
}

export interface Hit extends Point {
  readonly depth: number;
  /** A number of its own for each side of each cell. */
  readonly face: number;
  readonly wall: number;
  /** From 0 at the face's left edge to 1 at its right, for someone who looks at it. */
  readonly u: number;
  /** Points out of the wall. */
  readonly normal: Point;
}

/** Steps along a ray through a grid of `perCell` × `perCell` squares to a cell. */
export class Walk {
  column: number;
  row: number;
  /** The cell that this square lies in. */
  cell: Cell;
  /** The depth at which the ray entered this square, and whether through a side that faces east or west. */
  entry = 0;
  crossedColumn = false;
  /** The depth that it takes to cross a column, and a row. */
  readonly spanX: number;
  readonly spanY: number;
  /** The depth at which the ray leaves this column, and this row. */
  exitX: number;
  exitY: number;
  readonly #ray: Ray;
  readonly #perCell: number;

  constructor(ray: Ray, perCell = 1) {
    const x = ray.x * perCell;
    const y = ray.y * perCell;
    this.#ray = ray;
    this.#perCell = perCell;
    this.column = Math.floor(x);
    this.row = Math.floor(y);
    this.cell = cellAt(ray.x, ray.y);
    // Kept finite, so that a ray along an axis needs no case of its own.
    this.spanX = 1 / Math.max(Math.abs(ray.dx) * perCell, 1e-9);
    this.spanY = 1 / Math.max(Math.abs(ray.dy) * perCell, 1e-9);
    this.exitX = (ray.dx < 0 ? x - this.column : this.column + 1 - x) * this.spanX;
    this.exitY = (ray.dy < 0 ? y - this.row : this.row + 1 - y) * this.spanY;
  }

  /** The depth at which the ray enters this square, less a margin given as a part of its side. */
  near(margin: number): number {
    const rest = 1 - margin;
    return Math.max(this.exitX - rest * this.spanX, this.exitY - rest * this.spanY, 0);
  }

  /** Likewise where it leaves. A ray that crosses only the margin leaves before it enters. */
  far(margin: number): number {
    return Math.min(this.exitX - margin * this.spanX, this.exitY - margin * this.spanY);
  }

  step(): void {
    this.crossedColumn = this.exitX < this.exitY;
    this.entry = Math.min(this.exitX, this.exitY);
    if (this.crossedColumn) {
      this.column += this.#ray.dx < 0 ? -1 : 1;
      this.exitX += this.spanX;
    } else {
      this.row += this.#ray.dy < 0 ? -1 : 1;
      this.exitY += this.spanY;
    }
    this.cell = cellAt(this.column / this.#perCell, this.row / this.#perCell);
  }
}

/** Of the north, east, south and west faces. */
const NORMALS: readonly Point[] = [
  { x: 0, y: -1 },
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
];

/** The first wall on a ray. The level is closed, so there is one. Rays pass through grates. */
export function cast(ray: Ray): Hit {
  const walk = new Walk(ray);
  while (walk.cell.wall === undefined) walk.step();
  const { cell, entry: depth, crossedColumn } = walk;
  const side = crossedColumn ? (ray.dx < 0 ? 1 : 3) : ray.dy < 0 ? 2 : 0;
  const normal = NORMALS[side];
  const x = ray.x + depth * ray.dx;
  const y = ray.y + depth * ray.dy;
  const right = (x - cell.x - 0.5) * normal.y - (y - cell.y - 0.5) * normal.x;
  const u = Math.min(Math.max(0.5 + right, 0), 1 - 1e-9);
  return { x, y, depth, face: 4 * cell.index + side, wall: cell.wall as number, u, normal };
}

/** The face that continues a hit's wall to its right (1) or left (−1), unless a corner is there. */
export function beside({ x, y, u, normal }: Hit, side: number): Hit | undefined {
  const right = 0.5 - u + side;
  const front = { x: x + normal.x / 2 + right * normal.y, y: y + normal.y / 2 - right * normal.x };
  if (cellAt(front.x, front.y).wall !== undefined) return undefined;
  const next = cast({ ...front, dx: -normal.x, dy: -normal.y });
  return next.depth < 1 ? next : undefined;
}
