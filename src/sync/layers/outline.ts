// A stack's structure as plain data: the state that a replay marks, and that a checkpoint holds.

import { oneOf, text } from '../../check/values.ts';
import { PROPERTY_CHECKS, type Settable } from '../../layers/check.ts';
import { type LayerGroup, layerOf } from '../../layers/layer.ts';
import type { LayerStack } from '../../layers/stack.ts';
import type { StackState } from '../../layers/stack-state.ts';
import { type Kind, type LayerNode, nodesIn } from '../../layers/tree.ts';
import type { Values } from '../format.ts';
import type { Registry } from './registry.ts';

export const KINDS: Readonly<Record<Kind, Kind>> = { paint: 'paint', fill: 'fill', group: 'group' };
export const SETTABLE = Object.keys(PROPERTY_CHECKS) as Settable[];

export interface Outline {
  /** By id: the layer's kind, place, mask and properties. */
  readonly layers: Readonly<Record<string, Values>>;
  /** By id, for each layer that has left: the layer that it was merged into, or nothing. */
  readonly removed: ReadonlyMap<string, string>;
}

/** The parts of a shared stack that its structure involves. */
export interface Structure {
  readonly stack: LayerStack;
  readonly state: StackState;
  readonly registry: Registry;
}

export function layersOf({ state, registry }: Structure): Outline['layers'] {
  const entries = nodesIn(state.root).flatMap((parent) =>
    parent.children.map((node, index) => [
      registry.idOf(node),
      {
        kind: node.kind,
        place: [registry.idOf(parent), index],
        mask: node.mask?.table.blank ?? null,
        ...Object.fromEntries(SETTABLE.map((key) => [key, node[key]])),
      },
    ]),
  );
  return Object.fromEntries(entries);
}

/** A value for each property of each layer, under the key `PROPERTY ID`. */
export function flatten({ layers, removed }: Outline): Values {
  return Object.fromEntries([
    ...Object.entries(layers).flatMap(([id, values]) =>
      Object.entries(values).map(([key, value]) => [`${key} ${id}`, value]),
    ),
    ...[...removed].map(([id, into]) => [`removed ${id}`, into]),
  ]);
}

/** A layer that one checkpoint has removed stays so, whatever another did to it. */
export function unflatten(values: Values): Outline {
  const layers: Record<string, Record<string, unknown>> = Object.create(null);
  const removed = new Map<string, string>();
  for (const [name, value] of Object.entries(values)) {
    const [key, id] = name.split(' ');
    if (key === 'removed') removed.set(id, text(name, value));
    else layers[id] = { ...layers[id], [key]: value };
  }
  for (const id of removed.keys()) delete layers[id];
  return { layers, removed };
}

/** Tries a call that other peers' changes may have made impossible. Returns whether it ran. */
export function unlessRefused(call: () => unknown): boolean {
  try {
    call();
    return true;
  } catch (error) {
    if (['invalid-argument', 'limit'].includes((error as { code: string }).code)) return false;
    throw error;
  }
}

/** Gives a stack these layers. One whose group is gone, or would hold itself, goes to the top level. */
export function restoreLayers(
  { stack, state, registry }: Structure,
  layers: Outline['layers'],
): void {
  const { root } = state;
  const wanted = new Map<LayerNode, [parent: string, index: number]>();
  for (const [id, values] of Object.entries(layers)) {
    const known = registry.get(id);
    registry.expect(id);
    const kind = oneOf('kind', values.kind, KINDS);
    const node = known && state.holds(known) ? known : state.newLayer(kind, String(values.name));
    state.place(node, root, 0);
    for (const key of SETTABLE)
      state.set(node, key, PROPERTY_CHECKS[key](key, values[key], state.maps));
    if (values.mask === null) layerOf(state, node).removeMask();
    else if (values.mask !== node.mask?.table.blank)
      layerOf(state, node).addMask({ value: values.mask as number });
    wanted.set(node, values.place as [string, number]);
  }
  for (const node of nodesIn(root).filter((it) => it !== root && !wanted.has(it)))
    if (state.holds(node)) stack.remove(layerOf(state, node));
  const inOrder = [...wanted].sort(
    ([a, [, i]], [b, [, j]]) => i - j || (registry.idOf(a) < registry.idOf(b) ? -1 : 1),
  );
  for (const [node, [id]] of inOrder) {
    const group = registry.get(id);
    const layer = layerOf(state, node);
    const parent = group && wanted.has(group) && (layerOf(state, group) as LayerGroup);
    if (!parent || !unlessRefused(() => stack.move(layer, { parent })))
      stack.move(layer, { parent: stack });
  }
}
