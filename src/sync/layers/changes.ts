// The ops that change a stack's structure. A peer's op may meet other layers than its sender saw, so each does what
// it still can: the result is the same on every peer, and paint that follows it has a layer to land on.

import { integer, oneOf, refuse, text } from '../../check/values.ts';
import { PROPERTY_CHECKS, type Settable } from '../../layers/check.ts';
import { type Layer, type LayerGroup, layerOf } from '../../layers/layer.ts';
import type { Change } from '../../layers/sharing.ts';
import { type LayerNode, newNode, nodesIn } from '../../layers/tree.ts';
import type { LoggedCall, Values } from '../format.ts';
import {
  KINDS,
  layersOf,
  type Outline,
  SETTABLE,
  type Structure,
  unlessRefused,
} from './outline.ts';

export const CHANGES: readonly string[] = [
  'add',
  'set',
  'move',
  'remove',
  'duplicate',
  'merge',
  'mask',
];

const ID = /^[\w.-]{1,64}$/;

function checkId(value: unknown): string {
  return ID.test(text('id', value)) ? (value as string) : refuse('id', value, "a layer's id");
}

export class StackChanges {
  readonly #structure: Structure;
  #removed: Outline['removed'] = new Map();
  /** None after a change, until it is asked for. */
  #outline: Outline | undefined;

  constructor(structure: Structure) {
    this.#structure = structure;
  }

  get outline(): Outline {
    this.#outline ??= { layers: layersOf(this.#structure), removed: this.#removed };
    return this.#outline;
  }

  /** Comes after a rewind, which has taken back the changes to the layers themselves. */
  set outline(outline: Outline) {
    this.#outline = outline;
    this.#removed = outline.removed;
  }

  restored(removed: Outline['removed']): void {
    this.#outline = undefined;
    this.#removed = removed;
  }

  /** The layer of that id, or with `orHeir` the one that it was merged into. None if it is not in the stack. */
  find(id: unknown, orHeir = false): LayerNode | undefined {
    const { state, registry } = this.#structure;
    let current = checkId(id);
    for (let left = this.#removed.size; orHeir && left > 0 && this.#removed.get(current); left--)
      current = this.#removed.get(current) as string;
    const node = registry.get(current);
    return node && state.holds(node) ? node : undefined;
  }

  /** Runs a change that gives any new layer this id, and notes the layers that it removes. */
  track(call: string, id: string, run: () => void): void {
    const { state, registry } = this.#structure;
    const before = call === 'remove' || call === 'merge' ? nodesIn(state.root) : [];
    registry.expect(id);
    this.#outline = undefined;
    run();
    const gone = before.filter((node) => !state.holds(node));
    if (gone.length === 0) return;
    const into = call === 'merge' ? id : '';
    this.#removed = new Map([
      ...this.#removed,
      ...gone.map((it) => [registry.idOf(it), into] as const),
    ]);
  }

  /** The fields of the op for a change that this peer has just made. */
  describe(change: Change, id: string): Values {
    const { registry } = this.#structure;
    const placeOf = (node: LayerNode): Values => ({
      parent: registry.idOf(node.parent as LayerNode) || undefined,
      index: node.parent?.children.indexOf(node),
    });
    const json = (node: LayerNode, keys: readonly Settable[]): string =>
      JSON.stringify(Object.fromEntries(keys.map((key) => [key, node[key]])));
    if (change.call === 'merge') return { id, layers: change.nodes.map((it) => registry.idOf(it)) };
    if (change.call === 'add') {
      const [node, usual] = [registry.get(id) as LayerNode, newNode(change.kind)];
      const properties = json(
        node,
        SETTABLE.filter((key) => node[key] !== usual[key]),
      );
      return { id, kind: change.kind, properties, ...placeOf(node) };
    }
    const { node } = change;
    const layer = registry.idOf(node);
    if (change.call === 'set') return { layer, properties: json(node, [change.key]) };
    if (change.call === 'mask') return { layer, value: node.mask?.table.blank };
    if (change.call === 'duplicate') return { layer, id };
    return change.call === 'move' ? { layer, ...placeOf(node) } : { layer };
  }

  run({ call, values }: LoggedCall): void {
    const makes = call === 'add' || call === 'duplicate' || call === 'merge';
    const id = makes ? checkId(values.id) : '';
    // A checkpoint may hold an entry that its sender has since undone and redone.
    if (makes && (this.find(id) || this.#removed.has(id))) return;
    this.track(call, id, () => {
      if (call === 'add') this.#add(values);
      else if (call === 'merge') this.#merge(values.layers);
      else this.#change(call, values);
    });
  }

  #layerOf(node: LayerNode): Layer {
    return layerOf(this.#structure.state, node);
  }

  #add(values: Values): void {
    const { stack } = this.#structure;
    const add = {
      paint: () => stack.add(),
      fill: () => stack.addFill({ colors: {} }),
      group: () => stack.addGroup(),
    }[oneOf('kind', values.kind, KINDS)];
    const node = unlessRefused(add) && this.find(values.id);
    if (!node) return;
    this.#set(node, values.properties);
    this.#move(node, values);
  }

  #change(call: string, values: Values): void {
    const { stack } = this.#structure;
    const node = this.find(values.layer, call === 'duplicate');
    const layer = node && this.#layerOf(node);
    if (call === 'duplicate') unlessRefused(() => (layer ? stack.duplicate(layer) : stack.add()));
    else if (!node || !layer) return;
    else if (call === 'set') this.#set(node, values.properties);
    else if (call === 'move') this.#move(node, values);
    else if (call === 'remove') stack.remove(layer);
    else if (values.value === undefined) layer.removeMask();
    else layer.addMask({ value: values.value as number });
  }

  #set(node: LayerNode, json: unknown): void {
    const { state } = this.#structure;
    for (const [key, value] of Object.entries(JSON.parse(text('properties', json)))) {
      const check = oneOf('property', key, PROPERTY_CHECKS);
      state.set(node, key as Settable, check(key, value, state.maps));
    }
  }

  /** If the group is gone, or the layer cannot go there, it stays where it is. */
  #move(node: LayerNode, values: Values): void {
    const { stack, state } = this.#structure;
    const group = values.parent === undefined ? state.root : this.find(values.parent);
    if (!group) return;
    const top = group.children.length - Number(group === node.parent);
    const index = Math.min(integer('index', values.index, 0), top);
    const parent = group === state.root ? stack : (this.#layerOf(group) as LayerGroup);
    unlessRefused(() => stack.move(this.#layerOf(node), { parent, index }));
  }

  /** Layers that have been moved apart are brought together under the top one. */
  #merge(ids: unknown): void {
    const { stack, state } = this.#structure;
    if (!Array.isArray(ids)) refuse('layers', ids, 'a list of ids');
    const nodes = [...new Set((ids as unknown[]).flatMap((id) => this.find(id, true) ?? []))];
    const top = nodes.at(-1);
    const parent = top?.parent as LayerNode;
    const siblings = nodes.filter((node) => node.parent === parent);
    for (const node of siblings.slice(0, -1)) {
      const others = parent.children.filter((it) => it !== node);
      state.place(node, parent, others.indexOf(top as LayerNode));
    }
    const merged = unlessRefused(() => stack.merge(siblings.map((it) => this.#layerOf(it))));
    if (!merged) unlessRefused(() => stack.add());
  }
}
