import { batch, computed, type ReadonlySignal, type Signal, signal } from '@preact/signals';
import type { Patcher } from 'texpatch';
import type { LayerSurface, Output } from 'texpatch/layers';
import type { Depth } from '../common/colour.ts';
import type { ModelData } from '../gltf/index.ts';
import { type Bounds, boundsOf } from '../model/vector.ts';
import { shownMap } from '../view/settings.ts';
import { Backup } from './backup.ts';
import type { MapName } from './maps.ts';
import type { Material } from './material.ts';
import type { Basis, Snapshot } from './snapshot.ts';
import { Steps, type UndoStatus } from './steps.ts';

/** The open document. It owns its patcher, so destroying it frees all its GPU memory. */
export class Work {
  readonly basis: Basis;
  readonly patcher: Patcher;
  readonly materials: readonly Material[];
  readonly model: (ModelData & Bounds) | undefined;
  readonly steps: Steps;
  readonly backup: Backup;
  /** The material that the flat view and the layers' panel show. */
  readonly material: Signal<Material>;
  /** The map of it that the flat view shows. */
  readonly map: ReadonlySignal<MapName>;
  /** Goes up with every change. */
  readonly revision = signal(0);
  /** Goes up, from 1, with every change, and with every change of the preview. */
  readonly displayRevision = signal(1);
  /** Whether it holds changes that no exported file has. */
  readonly unexported = signal(false);
  readonly undoStatus = signal<UndoStatus>({ undoCount: 0, redoCount: 0 });
  #previewed: readonly LayerSurface[] = [];
  #destroyed = false;

  constructor(materials: readonly Material[], model: ModelData | undefined, snapshot: Snapshot) {
    const geometries = model && [...model.sets, ...model.others];
    this.basis = snapshot.basis;
    this.patcher = materials[0].stack.patcher;
    this.materials = materials;
    this.model = geometries && { ...model, ...boundsOf(geometries.map((it) => it.positions)) };
    this.steps = new Steps(materials.map(({ history }) => history));
    this.backup = new Backup(materials, { layers: snapshot.layers, tiles: snapshot.tiles });
    this.material = signal(materials[0]);
    this.map = computed(() => (model && shownMap.value !== 'material' ? shownMap.value : 'color'));
    this.unexported.value = snapshot.unexported;
    this.undoStatus.value = this.steps.status;
    for (const material of materials) material.onChange(() => this.#changed());
  }

  get isDestroyed(): boolean {
    return this.#destroyed;
  }

  /** What the flat view shows. Reading it follows the choice of material and map. */
  get surface(): Output {
    return this.material.value.output(this.map.value);
  }

  get depth(): Depth {
    return this.material.value.depthOf(this.map.value);
  }

  /** The document as of the last backup. It is still available after the device is lost. */
  get snapshot(): Snapshot {
    return { basis: this.basis, ...this.backup.contents, unexported: this.unexported.peek() };
  }

  /** Replaces the preview with that which `show` puts on these surfaces. */
  preview(surfaces: readonly LayerSurface[], show?: () => void): void {
    if (this.#destroyed || surfaces.length + this.#previewed.length === 0) return;
    for (const surface of this.#previewed) if (!surfaces.includes(surface)) surface.clearPreview();
    this.#previewed = surfaces;
    this.displayRevision.value = this.displayRevision.peek() + 1;
    show?.();
  }

  /** Makes `edit` one undo step, or nothing at all if it throws. */
  step(edit: () => void): void {
    try {
      edit();
    } catch (error) {
      this.steps.discard();
      throw error;
    }
    this.steps.commit();
  }

  /** Updates `undoStatus` now, and again once the GPU has confirmed the memory of the steps. */
  async refreshUndoStatus(): Promise<void> {
    this.patcher.submit();
    this.undoStatus.value = this.steps.status;
    try {
      await Promise.all([this.patcher.settled(), this.steps.settled()]);
      this.undoStatus.value = this.steps.status;
    } catch (error) {
      if (!this.#destroyed) throw error;
    }
  }

  destroy(): void {
    this.#destroyed = true;
    for (const { history } of this.materials) history.destroy();
    this.patcher.destroy();
  }

  #changed(): void {
    batch(() => {
      this.unexported.value = true;
      this.revision.value++;
      this.displayRevision.value++;
    });
  }
}

/** There is none while the editor starts, and between losing a device and getting the next. */
export const work = signal<Work | undefined>(undefined);
