import type { Rect } from '../common/rect.ts';
import { crop, type Image } from './image.ts';
import { restore, save } from './save.ts';

/** By surface, its texels at the start of its history. */
export const originals = new WeakMap<Image, Image>();

/** Undo by whole copies. It cannot see writes, so every `commit` is a step, and none is ever open. */
export class History {
  readonly #surface: Image;
  /** The surface at the start and after each step. */
  readonly #states: Image[];
  undoCount = 0;

  constructor(surface: Image) {
    this.#surface = surface;
    this.#states = [crop(surface)];
    originals.set(surface, this.#states[0]);
  }

  commit(): void {
    this.#states.splice(++this.undoCount, Infinity, crop(this.#surface));
  }

  undo(): boolean {
    return this.#goTo(this.undoCount - 1);
  }

  redo(): boolean {
    return this.#goTo(this.undoCount + 1);
  }

  revert(rect?: Rect): void {
    restore(this.#surface, save(this.#states[0], rect));
    this.commit();
  }

  #goTo(step: number): boolean {
    if (step < 0 || step >= this.#states.length) return false;
    this.undoCount = step;
    this.#surface.data.set(this.#states[step].data);
    return true;
  }
}
