// The level as strips. Nothing here touches the DOM or the device: it only records on a patcher.

import type { Patcher, Source, StripFrame, TexelImage } from 'texpatch';
import { wallShade } from '../world/light.ts';
import { facing, type Pose } from '../world/player.ts';
import { cast } from '../world/rays.ts';
import { Backdrop } from './backdrop.ts';
import { Camera, EYE, type Size } from './camera.ts';
import { Cutouts } from './cutouts.ts';
import { Strips } from './strips.ts';
import { Walls } from './walls.ts';

export class Scene {
  readonly walls: Walls;
  readonly #backdrop: Backdrop;
  readonly #cutouts: Cutouts;
  readonly #strips = new Strips();

  constructor(patcher: Patcher, walls: readonly TexelImage[]) {
    this.walls = new Walls(patcher, walls);
    this.#backdrop = new Backdrop(patcher);
    this.#cutouts = new Cutouts(patcher);
  }

  /** The strips of a whole frame, each column's from back to front. The next call overwrites them. */
  view(pose: Pose, size: Size): StripFrame {
    const camera = new Camera(pose, size);
    const strips = this.#strips;
    strips.clear(size.height);
    this.#backdrop.turnTo(camera);
    this.#cutouts.turnTo(camera);
    for (strips.column = 0; strips.column < size.width; strips.column++) {
      const ray = camera.ray(strips.column);
      const hit = cast(ray);
      const { depth } = hit;
      this.#backdrop.add(strips, camera, ray);
      this.walls.add(strips, hit, camera.row(depth, 1), camera.row(depth, 0), wallShade(hit));
      this.#cutouts.add(strips, camera, ray, depth);
    }
    return strips.frame();
  }

  /** Sprays the wall under the crosshair. Returns false if the crosshair is above or below the wall. */
  spray(pose: Pose, decal: Source, size: number): boolean {
    const ahead = facing(pose);
    const hit = cast({ x: pose.x, y: pose.y, dx: ahead.x, dy: ahead.y });
    const z = EYE + pose.pitch * hit.depth;
    if (z < 0 || z > 1) return false;
    this.walls.spray(hit, 1 - z, decal, size);
    return true;
  }
}
