import { batch, signal } from '@preact/signals';
import type { ApplyOptions, Patcher, Rect, Source, Surface } from 'texpatch';
import type { FileTags } from 'texpatch/image';
import type { PagedSurface } from 'texpatch/paged';
import type { Depth } from '../common/colour.ts';
import type { HostImage } from '../common/host-image.ts';
import { Backup } from './backup.ts';
import type { EditTarget, UndoStatus } from './edit-target.ts';
import type { Basis, Snapshot } from './snapshot.ts';

export type AnySurface = Surface | PagedSurface;

/** The open document. It owns its patcher, so destroying it frees all its GPU memory. */
export class Work {
  readonly basis: Basis;
  readonly depth: Depth;
  readonly fileTags: FileTags | undefined;
  readonly surface: AnySurface;
  readonly patcher: Patcher;
  readonly editTarget: EditTarget;
  readonly backup: Backup;
  /** Whether it is the map of a model that shows it as opaque. */
  readonly ignoresAlpha: boolean;
  /** Goes up with every write. */
  readonly revision = signal(0);
  /** Goes up, from 1, with every write and every change of the preview. */
  readonly displayRevision = signal(1);
  /** Whether it holds changes that no exported file has. */
  readonly unexported = signal(false);
  readonly undoStatus = signal<UndoStatus>({ undoCount: 0, redoCount: 0 });
  #previewing = false;
  #destroyed = false;

  constructor(
    surface: AnySurface,
    { depth, fileTags }: Pick<HostImage, 'depth' | 'fileTags'>,
    editTarget: EditTarget,
    snapshot: Snapshot,
    ignoresAlpha: boolean,
  ) {
    this.basis = snapshot.basis;
    this.depth = depth;
    this.fileTags = fileTags;
    this.surface = surface;
    this.patcher = surface.patcher;
    this.editTarget = editTarget;
    this.ignoresAlpha = ignoresAlpha;
    this.backup = new Backup(surface, snapshot.tiles);
    this.unexported.value = snapshot.unexported;
    this.undoStatus.value = editTarget.undoStatus();
    surface.watch((rects) => this.#written(rects));
  }

  /** The document as of the last backup. It is still available after the device is lost. */
  get snapshot(): Snapshot {
    return { basis: this.basis, tiles: this.backup.tiles, unexported: this.unexported.peek() };
  }

  preview(source: Source, options: ApplyOptions): void {
    this.surface.preview(source, options);
    this.#previewing = true;
    this.displayRevision.value = this.displayRevision.peek() + 1;
  }

  clearPreview(): void {
    if (!this.#previewing || this.#destroyed) return;
    this.#previewing = false;
    this.surface.clearPreview();
    this.displayRevision.value = this.displayRevision.peek() + 1;
  }

  /** Makes `edit` one undo step, or nothing at all if it throws. */
  step(edit: (editTarget: EditTarget) => void): void {
    try {
      edit(this.editTarget);
    } catch (error) {
      this.editTarget.discard();
      throw error;
    }
    this.editTarget.commit();
  }

  /** Updates `undoStatus` now, and again once the GPU has confirmed the memory of the steps. */
  async refreshUndoStatus(): Promise<void> {
    this.patcher.submit();
    this.undoStatus.value = this.editTarget.undoStatus();
    try {
      await Promise.all([this.patcher.settled(), this.editTarget.settled()]);
      this.undoStatus.value = this.editTarget.undoStatus();
    } catch (error) {
      if (!this.#destroyed) throw error;
    }
  }

  destroy(): void {
    this.#destroyed = true;
    this.editTarget.destroy();
    this.patcher.destroy();
  }

  #written(rects: readonly Rect[]): void {
    this.backup.written(rects);
    batch(() => {
      this.unexported.value = true;
      this.revision.value++;
      this.displayRevision.value++;
    });
  }
}

/** There is none while the editor starts, and between losing a device and getting the next. */
export const work = signal<Work | undefined>(undefined);
