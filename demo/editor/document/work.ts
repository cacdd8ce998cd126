import { batch, signal } from '@preact/signals';
import type { ApplyOptions, Patchable, Patcher, Rect, Surface } from 'texpatch';
import type { PagedSurface } from 'texpatch/paged';
import type { Depth } from '../common/colour.ts';
import { Backup } from './backup.ts';
import type { Ledger, Tally } from './ledger.ts';
import type { Basis, Snapshot } from './snapshot.ts';

export type Sheet = Surface | PagedSurface;

/** The texture that is being edited. It has a patcher to itself, and all that it made ends with it. */
export class Work {
  readonly basis: Basis;
  readonly depth: Depth;
  readonly surface: Sheet;
  readonly patcher: Patcher;
  readonly ledger: Ledger;
  readonly backup: Backup;
  /** Goes up with every write. */
  readonly revision = signal(0);
  /** Goes up, from 1, with every write and every change of the preview. */
  readonly look = signal(1);
  /** Whether it holds changes that no exported file has. */
  readonly unexported = signal(false);
  readonly tally = signal<Tally>({ undoCount: 0, redoCount: 0 });
  #previewing = false;
  #destroyed = false;

  constructor(surface: Sheet, depth: Depth, ledger: Ledger, snapshot: Snapshot) {
    this.basis = snapshot.basis;
    this.depth = depth;
    this.surface = surface;
    this.patcher = surface.patcher;
    this.ledger = ledger;
    this.backup = new Backup(surface, snapshot.tiles);
    this.unexported.value = snapshot.unexported;
    this.tally.value = ledger.tally();
    surface.watch((rects) => this.#written(rects));
  }

  /** The work as its backup has it. That needs no GPU. */
  get snapshot(): Snapshot {
    return { basis: this.basis, tiles: this.backup.tiles, unexported: this.unexported.peek() };
  }

  preview(source: Patchable, options: ApplyOptions): void {
    this.surface.preview(source, options);
    this.#previewing = true;
    this.look.value = this.look.peek() + 1;
  }

  clearPreview(): void {
    if (!this.#previewing || this.#destroyed) return;
    this.#previewing = false;
    this.surface.clearPreview();
    this.look.value = this.look.peek() + 1;
  }

  /** Makes `edit` one undo step, or nothing at all if it throws. */
  step(edit: (ledger: Ledger) => void): void {
    try {
      edit(this.ledger);
    } catch (error) {
      this.ledger.discard();
      throw error;
    }
    this.ledger.commit();
  }

  /** Brings `tally` up to date: now, and again once the GPU has found room for the steps. */
  async recount(): Promise<void> {
    this.patcher.submit();
    this.tally.value = this.ledger.tally();
    try {
      await Promise.all([this.patcher.settled(), this.ledger.settled()]);
      this.tally.value = this.ledger.tally();
    } catch (error) {
      if (!this.#destroyed) throw error;
    }
  }

  destroy(): void {
    this.#destroyed = true;
    this.ledger.destroy();
    this.patcher.destroy();
  }

  #written(rects: readonly Rect[]): void {
    this.backup.written(rects);
    batch(() => {
      this.unexported.value = true;
      this.revision.value++;
      this.look.value++;
    });
  }
}

/** There is none while the editor starts, and between losing a device and getting the next. */
export const work = signal<Work | undefined>(undefined);
