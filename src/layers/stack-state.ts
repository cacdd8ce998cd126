// The data behind a stack. Every change to its structure goes through here, so that it can be undone.

import { type Patcher, runtimeOf } from '../api/patcher.ts';
import { PatchError } from '../common/errors.ts';
import { FORMATS, type StorageFormat } from '../common/formats.ts';
import type { Size } from '../common/rect.ts';
import { destroySurface } from '../edit/stages.ts';
import { alphaLocked } from '../paint/alpha-lock.ts';
import type { Runtime } from '../runtime/runtime.ts';
import { markFootprint, markTiles } from './footprint.ts';
import type { LayerJournal } from './journal.ts';
import { StackMap } from './map.ts';
import type { Output } from './options.ts';
import type { Change, StackSharing } from './sharing.ts';
import { SlotPool } from './slots.ts';
import { TiledState, type Tiling } from './tiled.ts';
import {
  clipRuns,
  type Kind,
  type LayerNode,
  newNode,
  nodesIn,
  type Properties,
  pathOf,
  surfacesOf,
} from './tree.ts';

/** A change that, called again, takes itself back. */
export type Swap = () => void;

/** Whose tiles a change can alter: none, the layer's own, or also those of neighbours that it gives another base. */
type Reach = 'none' | 'own' | 'neighbours';

const REACH: Partial<Record<keyof Properties, Reach>> = {
  name: 'none',
  alphaLocked: 'none',
  clipped: 'neighbours',
};

export interface Shape extends Size {
  readonly label: string;
  readonly outputs: readonly (readonly [map: string, output: Output])[];
  /** The outputs that the stack made, and that end with it. */
  readonly owned: readonly Output[];
}

const updates = new WeakMap<Runtime, Set<() => void>>();

/** What each of a patcher's stacks does before a submit. */
function updatesOf(runtime: Runtime): Set<() => void> {
  const all = updates.get(runtime) ?? new Set();
  updates.set(runtime, all);
  runtime.update ??= () => {
    for (const update of all) update();
  };
  return all;
}

export class StackState {
  readonly patcher: Patcher;
  readonly runtime: Runtime;
  readonly shape: Shape;
  readonly root: LayerNode = newNode('group');
  readonly maps: readonly StackMap[];
  /** Those of the layers that are in the stack. */
  readonly surfaces = new Set<TiledState>();
  journal: LayerJournal | undefined;
  sharing: StackSharing | undefined;
  /** They hear of every change to the layers' order and properties. */
  readonly watchers = new Set<() => void>();
  destroyed = false;
  /** It grows with every change to the layers or their texels. */
  revision = 0;
  readonly #pools = new Map<StorageFormat, SlotPool>();

  constructor(patcher: Patcher, shape: Shape) {
    this.patcher = patcher;
    this.runtime = runtimeOf(patcher);
    this.shape = shape;
    this.maps = shape.outputs.map(([name, output]) => new StackMap(name, output, this.root));
    updatesOf(this.runtime).add(this.#beforeSubmit);
    for (const map of this.maps) {
      map.state.update = () => this.#update(map);
      map.state.onDestroy.add(this.destroy);
    }
  }

  get gpuBytes(): number {
    return [...this.#pools.values()].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  check(): this {
    this.runtime.lifetime.check();
    if (!this.destroyed) return this;
    const message = `The layer stack "${this.shape.label}" was destroyed, or one of its outputs was. Make a new one.`;
    throw new PatchError('destroyed', message);
  }

  holds(node: LayerNode): boolean {
    return pathOf(node).at(-1) === this.root;
  }

  /** The log that hears of the caller's changes, if the stack is shared. */
  get log(): StackSharing | undefined {
    return this.sharing?.unlocked ? undefined : this.sharing;
  }

  /** Runs a call whose arguments are checked. */
  perform<Result>(change: Change, run: () => Result): Result {
    if (!this.log) return run();
    let result: Result | undefined;
    this.log.change(change, () => {
      result = run();
    });
    return result as Result;
  }

  /** A layer with nothing on it, which is not yet in the stack. */
  newLayer(kind: Kind, label = 'Layer'): LayerNode {
    const make = (): LayerNode => {
      const surfaces: Record<string, TiledState> = Object.create(null);
      const node = newNode(kind, surfaces);
      for (const map of kind === 'paint' ? this.maps : []) {
        const { width, height, format } = map;
        const tiling = { width, height, format, label, blank: 0 };
        surfaces[map.name] = this.#newSurface(node, tiling, [map]);
      }
      return node;
    };
    return this.sharing?.node(kind, make) ?? make();
  }

  newMask(node: LayerNode, blank: number): TiledState {
    const { width, height } = this.shape;
    const tiling = { width, height, format: FORMATS.r8unorm, label: `${node.name} (mask)`, blank };
    const make = (): TiledState => this.#newSurface(node, tiling, this.maps);
    return this.sharing?.mask(node, blank, make) ?? make();
  }

  set<Key extends keyof Properties>(node: LayerNode, key: Key, value: Properties[Key]): void {
    let other = value;
    const own: Properties = node;
    if (own[key] === other) return;
    this.#change(node, REACH[key] ?? 'own', () => {
      [own[key], other] = [other, own[key]];
    });
  }

  /** Puts a layer at an index of a group, counted without it. With no group it leaves the stack. */
  place(node: LayerNode, parent: LayerNode | undefined, index = 0): void {
    let other = { parent, index };
    this.#change(node, 'neighbours', () => {
      const to = other;
      other = { parent: node.parent, index: node.parent?.children.indexOf(node) ?? 0 };
      node.parent?.children.splice(other.index, 1);
      node.parent = to.parent;
      to.parent?.children.splice(to.index, 0, node);
    });
  }

  /** Makes a change, which is taken back if the submit that shows it runs out of memory. */
  run(swap: Swap): void {
    swap();
    this.runtime.log.whenCancelled(swap);
  }

  /** Comes before work that reads the layers. One that is touched has its preview erased ahead of all the recorded work. */
  hidePreviews(): void {
    for (const surface of this.#previewed()) surface.touch();
  }

  readonly destroy = (): void => {
    if (this.destroyed) return;
    this.destroyed = true;
    updatesOf(this.runtime).delete(this.#beforeSubmit);
    // Dabs that are waiting need their layers' slots.
    this.runtime.schedule.flush();
    this.sharing?.close();
    this.journal?.close();
    this.watchers.clear();
    for (const map of this.maps) {
      if (!this.shape.owned.includes(map.output) && !map.state.refused) this.#update(map);
      map.state.onDestroy.delete(this.destroy);
      map.release();
    }
    for (const surface of this.surfaces) destroySurface(surface);
    for (const pool of this.#pools.values()) pool.destroy();
    for (const output of this.shape.owned) output.destroy();
  };

  #newSurface(owner: LayerNode, tiling: Tiling, maps: readonly StackMap[]): TiledState {
    const { storage } = tiling.format;
    const pool = this.#pools.get(storage) ?? new SlotPool(this.runtime, storage, this.shape.label);
    this.#pools.set(storage, pool);
    const surface = new TiledState(this.runtime, pool, tiling);
    surface.listeners.add(({ list }) => {
      this.revision++;
      if (!pathOf(owner).every(({ visible }) => visible)) return;
      for (const map of maps) markTiles(map.dirty, map, surface.table, list);
    });
    this.journal?.watch(surface);
    return surface;
  }

  #mark(node: LayerNode, reach: Reach): void {
    const hidden = pathOf(node).some(({ visible }) => !visible);
    if (reach === 'none' || !this.holds(node) || (reach === 'own' && hidden)) return;
    const runs = reach === 'neighbours' ? clipRuns(node.parent?.children ?? []) : [];
    const changed = [node, ...runs.filter((run) => run.length > 1 || run[0].clipped).flat()];
    for (const map of this.maps) for (const it of changed) markFootprint(map.dirty, map, it);
  }

  #change(node: LayerNode, reach: Reach, change: () => void): void {
    const swap = (): void => {
      if (this.destroyed) return;
      this.revision++;
      const before = nodesIn(node).flatMap(surfacesOf);
      this.#mark(node, reach);
      change();
      this.#mark(node, reach);
      this.#enlist(node, before);
      // A submit is then due, even if only a name has changed.
      this.maps[0].state.touch();
      for (const watcher of this.watchers) watcher();
    };
    this.run(swap);
    this.journal?.note(swap);
  }

  /** Brings `surfaces` and their locks up to date with a changed layer, which had the surfaces `before`. */
  #enlist(node: LayerNode, before: readonly TiledState[]): void {
    const now = new Set(this.holds(node) ? nodesIn(node).flatMap(surfacesOf) : []);
    for (const surface of [...before, ...now]) {
      if (now.has(surface) === this.surfaces.has(surface)) continue;
      this.surfaces[now.has(surface) ? 'add' : 'delete'](surface);
      surface.setRemoved(!now.has(surface));
    }
    for (const surface of Object.values(node.surfaces))
      alphaLocked[node.alphaLocked ? 'add' : 'delete'](surface);
  }

  #previewed(): TiledState[] {
    return [...this.surfaces].filter(({ preview, covered }) => preview || covered.length > 0);
  }

  #update(map: StackMap): void {
    if (map.dirty.list.length === 0) return;
    this.hidePreviews();
    map.update();
  }

  readonly #beforeSubmit = (): void => {
    const { touched } = this.runtime;
    for (const map of this.maps) this.#update(map);
    const previewed = this.#previewed();
    const outputs = this.maps.map(({ state }) => state);
    const due = [...previewed, ...outputs].some((it) => touched.has(it));
    if (!due || (previewed.length === 0 && !this.maps.some((it) => it.previewing))) return;
    for (const surface of previewed) surface.touch();
    const nodes = nodesIn(this.root);
    for (const map of this.maps) {
      map.preview(
        nodes.flatMap(({ surfaces, mask }) => [surfaces[map.name] ?? [], mask ?? []].flat()),
      );
      // Surfaces are finished in this order, and an output's preview reads those of the layers.
      touched.delete(map.state);
      touched.add(map.state);
    }
  };
}
