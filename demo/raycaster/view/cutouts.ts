// Sprites and grates. Both are upright panels with holes: a sprite's turns to face the camera.

import type { Patcher, Source } from 'texpatch';
import { grate, SPRITE_WIDTH, sprites } from '../../art/index.ts';
import { CELLS, centreOf, type Point } from '../world/level.ts';
import { shadeAt } from '../world/light.ts';
import type { Ray } from '../world/rays.ts';
import type { Camera } from './camera.ts';
import type { Strips } from './strips.ts';

interface Panel {
  readonly source: Source;
  readonly centre: Point;
  /** From its left edge to its right. */
  readonly span: Point;
  /** A fire is not shaded. */
  readonly glows: boolean;
}

interface Crossing {
  readonly panel: Panel;
  readonly depth: number;
  readonly u: number;
}

const GRATE_SPANS = { x: { x: 1, y: 0 }, y: { x: 0, y: 1 } };

export class Cutouts {
  readonly #sources: Record<string, Source> = {};
  #panels: Panel[] = [];

  constructor(patcher: Patcher) {
    for (const [label, image] of Object.entries({ ...sprites(), grate: grate() })) {
      this.#sources[label] = patcher.createSource(image, { label });
    }
  }

  /** Starts a frame. */
  turnTo(camera: Camera): void {
    const across = { x: -camera.ahead.y * SPRITE_WIDTH, y: camera.ahead.x * SPRITE_WIDTH };
    this.#panels = CELLS.filter((cell) => cell.sprite || cell.grate)
      .map((cell) => ({
        source: this.#sources[cell.sprite ?? 'grate'],
        centre: centreOf(cell),
        span: cell.grate ? GRATE_SPANS[cell.grate] : across,
        glows: cell.sprite === 'brazier',
      }))
      .filter(({ centre }) => camera.depthOf(centre.x, centre.y) > -0.5);
  }

  /** Adds the panels that a ray crosses before its wall, the nearest last. */
  add(strips: Strips, camera: Camera, ray: Ray, wallDepth: number): void {
    const crossings: Crossing[] = [];
    for (const panel of this.#panels) {
      const { centre, span } = panel;
      const x = centre.x - ray.x;
      const y = centre.y - ray.y;
      const cross = ray.dx * span.y - ray.dy * span.x;
      const u = 0.5 + (x * ray.dy - y * ray.dx) / cross;
      const depth = (x * span.y - y * span.x) / cross;
      if (u >= 0 && u < 1 && depth > 0 && depth < wallDepth) crossings.push({ panel, depth, u });
    }
    if (crossings.length > 1) crossings.sort((a, b) => b.depth - a.depth);
    for (const { panel, depth, u } of crossings) {
      const shade = panel.glows ? 1 : shadeAt(panel.centre.x, panel.centre.y, depth);
      strips.add(panel.source, u, camera.row(depth, 1), camera.row(depth, 0), shade);
    }
  }
}
