// Between the pixels of the 3D view and places.

import { type Signal, signal } from '@preact/signals';
import { type PerspectiveCamera, Raycaster, Vector2, Vector3 } from 'three/webgpu';
import type { Point, Size } from '../common/geometry.ts';
import type { Work } from '../document/work.ts';
import type { Cursor } from '../share/peer.ts';
import { texelLength } from '../tools/targets.ts';
import type { Place } from '../tools/tool.ts';
import type { Mapping } from '../view/mapping.ts';
import { hitOf } from './raycast.ts';
import type { Subject } from './scene.ts';
import { addScaled, cross, normalise, type Vec3 } from './vector.ts';

/** A path is followed in steps of this many pixels, but no more steps than this to an event. */
const STEP_PIXELS = 6;
const MAX_STEPS = 24;
/** A step crosses a gap if one half of it goes this many times as far as the other. */
const JUMP = 4;

const between = (a: Point, b: Point, part: number): Point => ({
  x: a.x + (b.x - a.x) * part,
  y: a.y + (b.y - a.y) * part,
});

export class ModelPicker implements Mapping {
  readonly view = 'model';
  /** Goes up whenever the camera moves. */
  readonly moves = signal(0);
  readonly #work: Work;
  readonly #subject: Subject;
  readonly #camera: PerspectiveCamera;
  readonly #size: Signal<Size>;
  readonly #raycaster = new Raycaster();

  constructor(work: Work, subject: Subject, camera: PerspectiveCamera, size: Signal<Size>) {
    this.#work = work;
    this.#subject = subject;
    this.#camera = camera;
    this.#size = size;
  }

  placeAt(pixel: Point): Place | undefined {
    const { width, height } = this.#size.peek();
    const [camera, raycaster] = [this.#camera, this.#raycaster];
    camera.updateMatrixWorld();
    raycaster.setFromCamera(
      new Vector2((2 * pixel.x) / width - 1, 1 - (2 * pixel.y) / height),
      camera,
    );
    if (this.#work.model) {
      const { origin, direction } = raycaster.ray;
      const up = new Vector3().setFromMatrixColumn(camera.matrixWorld, 1);
      return hitOf(
        this.#work,
        { origin: origin.toArray(), direction: direction.toArray() },
        up.toArray(),
      );
    }
    const { root, displays } = this.#subject;
    const texel = displays[0].texelAt(raycaster.intersectObject(root)[0]);
    return texel && { view: 'model', x: texel.x + 0.5, y: texel.y + 0.5 };
  }

  pixelOf({ hit }: Place, { x, y }: Point = { x: 0, y: 0 }): Point | undefined {
    if (!hit) return undefined;
    const unit = texelLength(this.#work, hit.material);
    const right = normalise(cross(hit.up, hit.normal));
    const down = cross(right, hit.normal);
    return this.#project(addScaled(addScaled(hit.position, right, x * unit), down, y * unit));
  }

  pixelOfPeer({ position }: Cursor): Point | undefined {
    return position && this.#project(position);
  }

  /**
   * The places along a line of pixels. One is detached where the line has just crossed a gap: an outline of the model,
   * or on a plain shape a seam.
   */
  trace(from: Point, to: Point): (Place & { detached: boolean })[] {
    const steps = Math.min(
      Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / STEP_PIXELS),
      MAX_STEPS,
    );
    const places = Array.from({ length: 2 * steps + 1 }, (_, i) =>
      this.placeAt(between(from, to, i / (2 * steps || 1))),
    );
    return places.flatMap((end, i) => {
      if (!end || i === 0 || i % 2 === 1) return [];
      const [start, middle] = [places[i - 2], places[i - 1]];
      if (!start || !middle) return { ...end, detached: true };
      const halves = [this.#texelsBetween(start, middle), this.#texelsBetween(middle, end)];
      // Texels are whole, so the shorter half may seem to cover none.
      return { ...end, detached: Math.max(...halves) > JUMP * (Math.min(...halves) + 1) };
    });
  }

  #texelsBetween(a: Place, b: Place): number {
    if (!a.hit || !b.hit) return Math.hypot(a.x - b.x, a.y - b.y);
    return (
      Math.hypot(...addScaled(a.hit.position, b.hit.position, -1)) /
      texelLength(this.#work, a.hit.material)
    );
  }

  #project(position: Vec3): Point | undefined {
    this.moves.value;
    this.#camera.updateMatrixWorld();
    const { width, height } = this.#size.value;
    const { x, y, z } = new Vector3(...position).project(this.#camera);
    return z < 1 ? { x: ((x + 1) * width) / 2, y: ((1 - y) * height) / 2 } : undefined;
  }
}
