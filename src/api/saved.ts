import { outOfMemory, PatchError } from '../common/errors.ts';
import type { Rect } from '../common/rect.ts';
import { Cutting } from '../record/cutting.ts';
import type { Sheet, Watcher } from '../record/sheet.ts';
import { INNER } from './inner.ts';

/** A rectangle of a surface as it was at `surface.save`. It ends with its surface. */
export class Saved {
  /** What was saved, after clipping. */
  readonly rect: Rect;
  #cutting: Cutting | undefined;
  readonly #watcher: Watcher = { close: () => this.destroy() };

  /** @internal */
  constructor(sheet: Sheet, rect: Rect) {
    this.rect = Object.freeze({ ...rect });
    this.#cutting = new Cutting(sheet, rect);
    sheet.dependents.add(this.#watcher);
  }

  /** Frees the copy. Restores that are already recorded still run. */
  destroy(): void {
    this.#cutting?.sheet.dependents.delete(this.#watcher);
    this.#cutting?.release();
    this.#cutting = undefined;
  }

  /** @internal */
  get [INNER](): Cutting {
    if (this.#cutting?.lost) throw outOfMemory('the rectangle was not saved');
    if (this.#cutting) return this.#cutting;
    throw new PatchError('destroyed', 'The saved rectangle was destroyed. Save it again.');
  }
}
