import { computed, type ReadonlySignal, signal } from '@preact/signals';
import type { Rect, Undoable } from 'texpatch';
import type { FileTags } from 'texpatch/image';
import type { Layer, LayerStack, LayerSurface, Output } from 'texpatch/layers';
import type { Depth } from '../common/colour.ts';
import type { Shell } from '../model/shell.ts';
import type { MapName } from './maps.ts';
import { describeLayers, layersIn, surfacesIn } from './outline.ts';
import type { LayerData } from './snapshot.ts';

/** A `LayerHistory`, or in a room a `SharedStack`. */
export interface StackHistory extends Undoable {
  readonly gpuBytes?: number;
  readonly hostBytes?: number;
  readonly originalBytes?: number;
  revert(surface: LayerSurface, rect?: Rect): unknown;
  settled(): Promise<void>;
  destroy(): void;
}

export interface MapInfo {
  readonly depth: Depth;
  readonly fileTags?: FileTags | undefined;
}

export interface MaterialParts {
  readonly name: string;
  readonly stack: LayerStack;
  readonly maps: ReadonlyMap<MapName, MapInfo>;
  /** The triangles that show it, if it belongs to a model. */
  readonly shell?: Shell | undefined;
}

/** The maps of one material, or one flat image, and their layers. */
export class Material {
  readonly name: string;
  readonly stack: LayerStack;
  readonly maps: MaterialParts['maps'];
  readonly shell: Shell | undefined;
  /** Its layers in the basis, and when its history began. */
  readonly basis: readonly LayerData[];
  start: readonly LayerData[];
  /** The layer that holds the opened texels. */
  readonly background: Layer | undefined;
  /** It has one by the time that its work is built. */
  history!: StackHistory;
  /** Goes up with every change to the layers' order or properties. */
  readonly structure = signal(0);
  /** Whether tools paint the mask of the current layer, if it has one. */
  readonly onMask = signal(false);
  /** The layer that tools paint. */
  readonly layer: ReadonlySignal<Layer | undefined>;
  readonly #chosen = signal<Layer | undefined>(undefined);

  constructor({ name, stack, maps, shell }: MaterialParts) {
    this.name = name;
    this.stack = stack;
    this.maps = maps;
    this.shell = shell;
    this.basis = this.start = describeLayers(stack.layers);
    [this.background] = stack.layers;
    this.layer = computed(() => {
      const [layers, chosen] = [this.layers, this.#chosen.value];
      if (chosen && layers.includes(chosen)) return chosen;
      return layers.findLast(({ kind }) => kind === 'paint') ?? layers.at(-1);
    });
    stack.watch(() => this.structure.value++);
  }

  /** All of them, bottom first. Reading it follows their changes. */
  get layers(): Layer[] {
    this.structure.value;
    return layersIn(this.stack);
  }

  /** Calls `listener` after every change to its layers or their texels. */
  onChange(listener: () => void): void {
    const watched = new WeakSet<LayerSurface>();
    const watchAll = (): void => {
      for (const [, surface] of surfacesIn(this.stack)) {
        if (!watched.has(surface)) surface.watch(listener);
        watched.add(surface);
      }
    };
    watchAll();
    this.stack.watch(() => {
      watchAll();
      listener();
    });
  }

  choose(layer: Layer, onMask = false): void {
    this.structure.value++;
    this.#chosen.value = layer;
    this.onMask.value = onMask;
  }

  output(map: MapName): Output {
    return this.stack.outputs[map];
  }

  depthOf(map: MapName): Depth {
    return this.maps.get(map)?.depth ?? '8-bit';
  }
}
