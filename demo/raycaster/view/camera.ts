import type { Point } from '../world/level.ts';
import { facing, type Pose } from '../world/player.ts';
import type { Ray } from '../world/rays.ts';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** In wall heights above the floor. */
export const EYE = 0.5;

/** In frame widths: 76° from edge to edge. */
const FOCAL_LENGTH = 0.64;

/** Nothing nearer is on the screen, so depths are held to this before they divide. */
const NEAREST = 0.01;

/** Projects the level onto a frame. Looking up or down moves the horizon, so strips stay upright. */
export class Camera {
  readonly pose: Pose;
  readonly ahead: Point;
  readonly horizon: number;
  readonly #centre: number;
  readonly #focalLength: number;

  constructor(pose: Pose, { width, height }: Size) {
    this.pose = pose;
    this.ahead = facing(pose);
    this.#centre = width / 2;
    this.#focalLength = width * FOCAL_LENGTH;
    this.horizon = Math.round(height / 2 + pose.pitch * this.#focalLength);
  }

  /** The ray through a column. Its depths are measured straight ahead, which keeps walls straight. */
  ray(column: number): Ray {
    const { ahead, pose } = this;
    const right = (column + 0.5 - this.#centre) / this.#focalLength;
    return { x: pose.x, y: pose.y, dx: ahead.x - right * ahead.y, dy: ahead.y + right * ahead.x };
  }

  depthOf(x: number, y: number): number {
    return (x - this.pose.x) * this.ahead.x + (y - this.pose.y) * this.ahead.y;
  }

  /** The row of a point at some depth, `z` wall heights above the floor. */
  row(depth: number, z: number): number {
    return this.horizon + Math.round(((EYE - z) * this.#focalLength) / Math.max(depth, NEAREST));
  }
}
