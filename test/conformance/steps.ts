// The model of a History for the random programs. It decides from each call's geometry, traced by the
// reference, whether a step is open and which tiles it holds. It never asks the History under test.

import * as reference from 'texpatch/reference';

const TILE = 64;

export class StepModel {
  #surface;
  #texels;
  /** A step is { tiles, inexact }. An inexact one may hold more tiles than those. */
  #open;
  #done = [];
  #undone = [];

  constructor(surface) {
    this.#surface = surface;
    this.#texels = new reference.History(surface);
  }

  get isOpen() {
    return this.#open !== undefined;
  }

  get counts() {
    return { undoCount: this.#done.length + Number(this.isOpen), redoCount: this.#undone.length };
  }

  /** The tiles in which `draw(mask)` covers a texel of a blank image of the surface's size. */
  tilesUnder(draw) {
    const { width, height } = this.#surface;
    const mask = reference.createImage({ width, height, format: 'r8unorm' });
    draw(mask);
    const tiles = new Set();
    for (let i = 0; i < mask.data.length; i++) {
      if (mask.data[i])
        tiles.add(Math.floor(i / width / TILE) * width + Math.floor((i % width) / TILE));
    }
    return tiles;
  }

  write(tiles, inexact = false) {
    if (tiles.size === 0 && !this.isOpen) return;
    this.#open = {
      tiles: new Set([...(this.#open?.tiles ?? []), ...tiles]),
      inexact: inexact || this.#open?.inexact,
    };
    this.#undone = [];
  }

  commit() {
    if (!this.isOpen) return false;
    this.#done.push(this.#open);
    this.#open = undefined;
    this.#texels.commit();
    return true;
  }

  undo() {
    this.commit();
    return this.#move(this.#done, this.#undone) && this.#texels.undo();
  }

  redo() {
    return this.#move(this.#undone, this.#done) && this.#texels.redo();
  }

  /** Whether only an inexact step could hold a tile of `rect`, so that a revert may go either way. */
  isAmbiguous(rect) {
    return !this.#holds(rect) && this.#steps.some(({ inexact }) => inexact);
  }

  revert(rect) {
    this.commit();
    if (!this.#holds(rect)) return false;
    this.#texels.revert(rect);
    // It writes only tiles that the steps below it hold.
    this.#done.push({ tiles: new Set() });
    this.#undone = [];
    return true;
  }

  get #steps() {
    return this.isOpen ? [...this.#done, this.#open] : this.#done;
  }

  #holds(rect) {
    const asked = [...this.tilesUnder((mask) => reference.fill(mask, [255], rect))];
    return this.#steps.some(({ tiles }) => asked.some((tile) => tiles.has(tile)));
  }

  #move(from, to) {
    if (from.length === 0) return false;
    to.push(from.pop());
    return true;
  }
}
