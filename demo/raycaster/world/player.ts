// Where the player stands and looks, and how that changes.

import { COLUMNS, cellAt, centreOf, type Point, ROWS } from './level.ts';

export interface Pose extends Point {
  /** Degrees clockwise from north. */
  readonly heading: number;
  /** How far the line of sight rises in a cell's distance. */
  readonly pitch: number;
}

/** Distances are in cells, `turn` in degrees, and `tilt` adds to the pitch. */
export interface Motion {
  readonly forward?: number;
  readonly right?: number;
  readonly turn?: number;
  readonly tilt?: number;
}

export const START: Pose = { x: 8.2, y: 9.4, heading: 27, pitch: 0 };

export const MAX_PITCH = 0.5;
const BODY_RADIUS = 0.25;
const SPRITE_RADIUS = 0.2;
const MAX_STEP = 0.05;

/** Whether the player fits at a point. */
function fits(x: number, y: number): boolean {
  if (!(x > 1 && x < COLUMNS - 1 && y > 1 && y < ROWS - 1)) return false;
  const corners = [-BODY_RADIUS, BODY_RADIUS].flatMap((dx) =>
    [-BODY_RADIUS, BODY_RADIUS].map((dy) => cellAt(x + dx, y + dy)),
  );
  return corners.every((cell) => {
    if (cell.wall !== undefined || cell.grate) return false;
    const centre = centreOf(cell);
    return !cell.sprite || Math.hypot(centre.x - x, centre.y - y) >= BODY_RADIUS + SPRITE_RADIUS;
  });
}

/** The unit vector of a pose's heading. */
export function facing({ heading }: Pose): Point {
  const angle = (heading * Math.PI) / 180;
  return { x: Math.sin(angle), y: -Math.cos(angle) };
}

/** Poses keep four decimals, so that their text is short and exact. */
const tidy = (value: number): number => Math.round(value * 1e4) / 1e4;

/** Walks in short steps, an axis at a time, and so slides along walls and never passes one. */
export function move(pose: Pose, { forward = 0, right = 0, turn = 0, tilt = 0 }: Motion): Pose {
  const ahead = facing(pose);
  const steps = Math.ceil(Math.hypot(forward, right) / MAX_STEP);
  let { x, y } = pose;
  for (let step = 0; step < steps; step++) {
    const nextX = tidy(x + (forward * ahead.x - right * ahead.y) / steps);
    const nextY = tidy(y + (forward * ahead.y + right * ahead.x) / steps);
    if (fits(nextX, y)) x = nextX;
    if (fits(x, nextY)) y = nextY;
  }
  const heading = tidy((((pose.heading + turn) % 360) + 360) % 360);
  const pitch = tidy(Math.min(Math.max(pose.pitch + tilt, -MAX_PITCH), MAX_PITCH));
  return { x, y, heading, pitch };
}

export const formatPose = ({ x, y, heading, pitch }: Pose): string => `${[x, y, heading, pitch]}`;

/** Reads `x,y,heading,pitch`, of which the last two may be left out. The player must fit there. */
export function parsePose(text: string): Pose | undefined {
  const numbers = text.split(',').map(Number);
  const [x, y, heading = 0, pitch = 0] = numbers;
  if (!numbers.every(Number.isFinite) || !fits(x, y)) return undefined;
  return move({ x, y, heading, pitch }, {});
}
