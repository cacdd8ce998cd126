// From pixels of the 3D view to texels.

import type { Display } from 'texpatch/three';
import { type Camera, type Object3D, Raycaster, Vector2 } from 'three/webgpu';
import type { Point, Size } from '../common/geometry.ts';

/** A path is followed in steps of this many pixels, but no more steps than this to an event. */
const STEP_PIXELS = 6;
const MAX_STEPS = 24;
/** A step crosses a UV seam if one half of it covers this many times more texels than the other. */
const JUMP = 4;

const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

const between = (a: Point, b: Point, part: number): Point => ({
  x: a.x + (b.x - a.x) * part,
  y: a.y + (b.y - a.y) * part,
});

export class TexelPicker {
  readonly #camera: Camera;
  readonly #root: Object3D;
  readonly #display: Display;
  readonly #raycaster = new Raycaster();

  constructor(camera: Camera, root: Object3D, display: Display) {
    this.#camera = camera;
    this.#root = root;
    this.#display = display;
  }

  /** The centre of the texel that a pixel shows, if it shows the texture. */
  texelAt(pixel: Point, view: Size): Point | undefined {
    const ndc = new Vector2((2 * pixel.x) / view.width - 1, 1 - (2 * pixel.y) / view.height);
    this.#camera.updateMatrixWorld();
    this.#raycaster.setFromCamera(ndc, this.#camera);
    const texel = this.#display.texelAt(this.#raycaster.intersectObject(this.#root)[0]);
    return texel && { x: texel.x + 0.5, y: texel.y + 0.5 };
  }

  /** The texels along a line of pixels. One is detached where the line has just crossed a seam. */
  trace(from: Point, to: Point, view: Size): (Point & { detached: boolean })[] {
    const steps = Math.min(Math.ceil(distance(from, to) / STEP_PIXELS), MAX_STEPS);
    const texels = Array.from({ length: 2 * steps + 1 }, (_, i) =>
      this.texelAt(between(from, to, i / (2 * steps || 1)), view),
    );
    return texels.flatMap((end, i) => {
      if (!end || i === 0 || i % 2 === 1) return [];
      const [start, middle] = [texels[i - 2], texels[i - 1]];
      if (!start || !middle) return { ...end, detached: true };
      const halves = [distance(start, middle), distance(middle, end)];
      // Texels are whole, so the shorter half may seem to cover none.
      return { ...end, detached: Math.max(...halves) > JUMP * (Math.min(...halves) + 1) };
    });
  }
}
