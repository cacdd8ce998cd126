// The names by which all peers know a stack's layers and surfaces.

import type { StackState } from '../../layers/stack-state.ts';
import type { TiledState } from '../../layers/tiled.ts';
import { type Kind, type LayerNode, newNode, nodesIn } from '../../layers/tree.ts';

/** A surface of a layer: `map` is a map's name, or the blank value of a mask. */
export interface Address {
  readonly layer: string;
  readonly map: string | number;
}

export class Registry {
  /** Also the layers that a rewind has taken out, since the replay may bring them back. */
  readonly #nodes = new Map<string, LayerNode>();
  readonly #ids = new WeakMap<LayerNode, string>();
  readonly #masks = new WeakMap<LayerNode, Map<number, TiledState>>();
  #onSurface: ((surface: TiledState, address: Address) => void) | undefined;
  /** The id of the call that is making layers, and how many it has made. */
  #making = { id: '', count: 0 };

  /** The layers that a stack starts with are numbered, and its top level has the empty id. */
  constructor({ root }: StackState) {
    nodesIn(root).forEach((node, i) => {
      this.#add(node, i ? String(i) : '');
      const { mask } = node;
      if (mask) this.mask(node, mask.table.blank, () => mask);
    });
  }

  /** Calls `visit` with each surface that there is, and with each new one from now on. */
  forEachSurface(visit: (surface: TiledState, address: Address) => void): void {
    this.#onSurface = visit;
    for (const layer of this.#nodes.keys())
      for (const [map, surface] of this.#mapsOf(layer)) visit(surface, { layer, map });
  }

  idOf(node: LayerNode): string {
    return this.#ids.get(node) as string;
  }

  get(id: string): LayerNode | undefined {
    return this.#nodes.get(id);
  }

  /** The next layer gets this id, and those within it get ids that follow from it. */
  expect(id: string): void {
    this.#making = { id, count: 0 };
  }

  node(kind: Kind, make: () => LayerNode): LayerNode {
    const count = this.#making.count++;
    const id = count ? `${this.#making.id}.${count}` : this.#making.id;
    const known = this.#nodes.get(id);
    // Its tiles were freed when it was taken back.
    if (known?.kind === kind) return Object.assign(known, newNode(kind, known.surfaces));
    return this.#add(make(), id);
  }

  mask(node: LayerNode, blank: number, make: () => TiledState): TiledState {
    const masks = this.#masks.get(node) ?? new Map<number, TiledState>();
    const known = masks.get(blank);
    if (known) return known;
    const mask = make();
    this.#masks.set(node, masks.set(blank, mask));
    this.#onSurface?.(mask, { layer: this.idOf(node), map: blank });
    return mask;
  }

  /** Returns the surfaces that it had. */
  forget(layer: string): TiledState[] {
    const surfaces = this.#nodes.has(layer) ? this.#mapsOf(layer).map(([, it]) => it) : [];
    this.#nodes.delete(layer);
    return surfaces;
  }

  /** A layer's surfaces by name, with the masks that it had earlier, which are blank. */
  surfacesOf(layer: string): [string, TiledState][] {
    return this.#mapsOf(layer).map(([map, surface]) => [JSON.stringify([layer, map]), surface]);
  }

  #mapsOf(layer: string): [Address['map'], TiledState][] {
    const node = this.#nodes.get(layer) as LayerNode;
    return [...Object.entries(node.surfaces), ...(this.#masks.get(node) ?? [])];
  }

  #add(node: LayerNode, layer: string): LayerNode {
    this.#nodes.set(layer, node);
    this.#ids.set(node, layer);
    for (const [map, surface] of Object.entries(node.surfaces))
      this.#onSurface?.(surface, { layer, map });
    return node;
  }
}
