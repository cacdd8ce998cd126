import { intersect, isEmpty, type Rect } from '../common/rect.ts';
import type { Patches } from '../plan/place.ts';
import { Cutting } from './cutting.ts';
import type { Picture } from './picture.ts';
import type { Overlay, Sheet, Watcher } from './sheet.ts';

function releaseAll(cuttings: readonly Cutting[]): void {
  for (const cutting of cuttings) cutting.release();
}

/** A patch that lies on top of a sheet between submits, with a copy of what it covers. */
export class Preview implements Overlay, Watcher {
  readonly #sheet: Sheet;
  #shown: { readonly picture: Picture; readonly patches: Patches } | undefined;
  #covered: Cutting[] = [];

  constructor(sheet: Sheet) {
    this.#sheet = sheet;
  }

  get rects(): Rect[] {
    return this.#covered.map(({ rect }) => rect);
  }

  show(picture: Picture, patches: Patches): void {
    this.#sheet.rehearse(patches);
    this.#sheet.use();
    this.#shown?.picture.release();
    this.#shown = { picture: picture.retain(), patches };
    this.#sheet.overlay = this;
    this.#sheet.dependents.add(this);
  }

  close(): void {
    if (!this.#shown) return;
    this.#sheet.use();
    this.#sheet.dependents.delete(this);
    this.#shown.picture.release();
    this.#shown = undefined;
  }

  lay(): void {
    if (!this.#shown || this.#shown.picture.lost) return;
    const sheet = this.#sheet;
    const { patches } = this.#shown;
    const covered: Cutting[] = [];
    patches((box) => {
      const rect = intersect(box, sheet.levels[0].rect);
      if (!isEmpty(rect)) covered.push(new Cutting(sheet, rect));
    });
    this.#cover(covered);
    sheet.writeUnseen(sheet.engine.schedule, patches);
  }

  lift(overwritten: readonly Rect[]): void {
    if (this.#covered.length === 0) return;
    for (const cutting of this.#covered) {
      this.#sheet.writeUnseen(this.#sheet.engine.early, cutting.patches(overwritten));
    }
    this.#cover([]);
  }

  /** The old copies stay until it is sure that the texture no longer needs them. */
  #cover(covered: Cutting[]): void {
    const old = this.#covered;
    this.#covered = covered;
    this.#sheet.engine.ledger.note({
      keep: () => releaseAll(old),
      undo: () => {
        releaseAll(covered);
        this.#covered = old;
        this.#sheet.use();
      },
    });
  }
}
