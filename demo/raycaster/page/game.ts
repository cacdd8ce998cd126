import type { Patcher, Source } from 'texpatch';
import { walls } from '../../art/index.ts';
import { byId, say } from '../../common/dom.ts';
import { Scene } from '../view/scene.ts';
import { formatPose, type Motion, move, type Pose, parsePose, START } from '../world/player.ts';
import type { NamedImage } from './files.ts';
import { onDemand } from './loop.ts';
import { drawMap } from './map.ts';
import { Meter } from './meter.ts';
import { Screen } from './screen.ts';

/** Browsers limit how often a page may change its address. */
const ADDRESS_DELAY_MS = 150;

/** What the player can do. Each action asks for a frame, and nothing else does. */
export class Game {
  readonly screen: Screen;
  /** Runs at the start of each frame. */
  beforeFrame = (): void => {};
  readonly #queue: GPUQueue;
  readonly #scene: Scene;
  readonly #view = byId<HTMLCanvasElement>('view');
  readonly #meter = new Meter();
  readonly #showOnMap = drawMap(byId('map'));
  readonly #request = onDemand(
    () => this.#draw(),
    () => this.#rest(),
  );
  #pose = START;
  #addressTimer = 0;

  constructor(patcher: Patcher, width: number) {
    this.#queue = patcher.device.queue;
    this.#scene = new Scene(patcher, walls());
    this.screen = new Screen(patcher, this.#view, width);
    addEventListener('hashchange', () => this.#followAddress());
    this.#followAddress();
  }

  move(motion: Motion): void {
    this.#place(move(this.#pose, motion));
  }

  spray(decal: Source, size: number): void {
    if (this.#scene.spray(this.#pose, decal, size)) {
      say('Sprayed. R restores the walls.');
      this.#redraw();
    } else {
      say('Aim at a wall to spray.');
    }
  }

  restore(): void {
    this.#scene.walls.restore();
    say('The walls are clean.');
    this.#redraw();
  }

  dress(images: readonly NamedImage[]): void {
    this.#scene.walls.dress(images.map(({ image }) => image));
    this.#redraw();
  }

  resize(width: number): void {
    this.screen.resize(width);
    this.#meter.clear();
    this.#redraw();
  }

  #followAddress(): void {
    const text = location.hash.slice(1).replaceAll('%20', ' ');
    const pose = parsePose(text);
    if (text && !pose) say('The address names no place to stand, so this is the start.', 'fault');
    this.#place(pose ?? START);
  }

  #place(pose: Pose): void {
    this.#pose = pose;
    this.#redraw();
  }

  #redraw(): void {
    clearTimeout(this.#addressTimer);
    this.#view.ariaBusy = 'true';
    this.#request();
  }

  async #draw(): Promise<void> {
    this.beforeFrame();
    const start = performance.now();
    const frame = this.#scene.view(this.#pose, this.screen.surface);
    const cast = performance.now();
    this.screen.show(frame);
    const sent = performance.now();
    this.#showOnMap(this.#pose);
    await this.#queue.onSubmittedWorkDone();
    const done = performance.now();
    const times = {
      cast: cast - start,
      paint: sent - cast,
      wait: done - sent,
      total: done - start,
    };
    this.#meter.add(times, frame.height.length);
  }

  /** Keeps the pose in the address, so that a reload or a link comes back to it. */
  #rest(): void {
    this.#addressTimer = window.setTimeout(() => {
      history.replaceState(null, '', `#${formatPose(this.#pose)}`);
      this.#view.ariaBusy = 'false';
    }, ADDRESS_DELAY_MS);
  }
}
