import type { Optional } from '../api/options.ts';
import type { Patcher } from '../api/patcher.ts';
import {
  callback,
  checkLimit,
  type Fields,
  fields,
  integer,
  keys,
  noMoreOptions,
  refuse,
} from '../check/values.ts';
import { MAX_LAYERS, MAX_NESTING } from '../common/limits.ts';
import { checkFillColour, checkShape, PROPERTY_CHECKS, type Settable } from './check.ts';
import { copyOfNode, mergedNode, takeOutput } from './copying.ts';
import {
  type FillLayer,
  type Layer,
  LayerBase,
  type LayerGroup,
  layerOf,
  type PaintLayer,
} from './layer.ts';
import type {
  FillLayerOptions,
  GroupOptions,
  LayerStackOptions,
  Output,
  PaintLayerOptions,
} from './options.ts';
import { StackState } from './stack-state.ts';
import {
  type Kind,
  type LayerNode,
  nestingOf,
  newNode,
  nodesIn,
  pathOf,
  surfacesOf,
} from './tree.ts';

export type Place = Optional<{
  /** A group, or the stack itself for its top level. */
  parent: LayerGroup | LayerStack;
  /** From 0 at the bottom. By default it goes on top. */
  index: number;
}>;

const PLACE_KEYS = keys('parent', 'index');
const LAYER_KEYS = ['name', 'visible', 'opacity', 'blend', 'blends', 'clipped', ...PLACE_KEYS];
const KEYS = {
  paint: keys(...LAYER_KEYS, 'alphaLocked'),
  fill: keys(...LAYER_KEYS, 'color', 'colors'),
  group: keys(...LAYER_KEYS, 'passThrough'),
};

/** Layers, and for each map a surface that shows them. Only changed tiles are composited again. */
export class LayerStack {
  readonly patcher: Patcher;
  /** The size of its masks, and of each map that names none. */
  readonly width: number;
  readonly height: number;
  /** By map. Each is current after every submit, and for any call that reads it. */
  readonly outputs: Readonly<Record<string, Output>>;
  /** That of the first map. */
  readonly output: Output;
  readonly #state: StackState;

  constructor(patcher: Patcher, options: LayerStackOptions, ...surplus: []) {
    noMoreOptions('new LayerStack', surplus);
    const shape = checkShape(patcher, options);
    this.#state = new StackState(patcher, shape);
    this.patcher = patcher;
    this.width = shape.width;
    this.height = shape.height;
    this.outputs = Object.freeze(Object.fromEntries(shape.outputs));
    this.output = shape.outputs[0][1];
    const given = this.#state.maps.filter(({ output }) => !shape.owned.includes(output));
    if (given.length === 0) return;
    const { surfaces } = this.#nodeOf('layer', this.add({ name: 'Background' }));
    for (const map of given) takeOutput(map, surfaces[map.name]);
  }

  /** @internal The state behind an argument that must be a live stack. */
  static stateOf(stack: unknown): StackState {
    return stack instanceof LayerStack
      ? stack.#state.check()
      : refuse('stack', stack, 'a LayerStack');
  }

  /** The top level, bottom first. */
  get layers(): readonly Layer[] {
    return this.#state.root.children.map((it) => layerOf(this.#state, it));
  }

  /** The GPU memory of the layers and their masks, without the outputs. */
  get gpuBytes(): number {
    return this.#state.gpuBytes;
  }

  /** Adds a layer to paint on. */
  add(options?: PaintLayerOptions & Place, ...surplus: []): PaintLayer {
    noMoreOptions('add', surplus);
    return this.#add('paint', options) as PaintLayer;
  }

  /** Adds a layer of one colour on each map, which takes no memory. */
  addFill(options: FillLayerOptions & Place, ...surplus: []): FillLayer {
    noMoreOptions('addFill', surplus);
    return this.#add('fill', options) as FillLayer;
  }

  addGroup(options?: GroupOptions & Place, ...surplus: []): LayerGroup {
    noMoreOptions('addGroup', surplus);
    return this.#add('group', options) as LayerGroup;
  }

  /** Gives a layer that index. By default it stays in its group. */
  move(layer: Layer, place: Place, ...surplus: []): void {
    noMoreOptions('move', surplus);
    const node = this.#nodeOf('layer', layer);
    const [parent, index] = this.#checkPlace(node, fields('place', place ?? null, PLACE_KEYS));
    if (parent.children[index] === node) return;
    this.#state.perform({ call: 'move', node }, () => this.#state.place(node, parent, index));
  }

  /** Takes a layer out, with all that is in it, and frees its tiles. Only an undo brings it back. */
  remove(layer: Layer): void {
    const node = this.#nodeOf('layer', layer);
    this.#state.perform({ call: 'remove', node }, () => this.#remove(node));
  }

  /** Adds a copy just above it. */
  duplicate<Own extends Layer>(layer: Own): Own {
    const node = this.#nodeOf('layer', layer);
    this.#checkRoom(nodesIn(node).length);
    const duplicate = (): Layer => this.#insertAbove(node, copyOfNode(this.#state, node));
    return this.#state.perform({ call: 'duplicate', node }, duplicate) as Own;
  }

  /** Puts one paint layer in place of some neighbours, or of one layer or group. */
  merge(layers: readonly Layer[], ...surplus: []): PaintLayer {
    noMoreOptions('merge', surplus);
    if (!Array.isArray(layers) || layers.length === 0)
      refuse('layers', layers, 'an array of one or more layers');
    const given = new Set(layers.map((it, i) => this.#nodeOf(`layers[${i}]`, it)));
    const { children } = [...given][0].parent as LayerNode;
    const first = children.findIndex((it) => given.has(it));
    const nodes = children.slice(first, first + given.size);
    if (nodes.length < given.size || !nodes.every((it) => given.has(it)))
      refuse('layers', layers, 'neighbours in one group', 'Move them together first.');
    const clipped = first > 0 && nodes[0].clipped;
    if (clipped && !nodes.every((it) => it.clipped))
      refuse(
        'layers',
        layers,
        `the base of "${nodes[0].name}" too`,
        'It is clipped, and others are not.',
      );
    return this.#state.perform({ call: 'merge', nodes }, () => {
      const merged = this.#insertAbove(
        nodes[nodes.length - 1],
        mergedNode(this.#state, nodes, clipped),
      );
      for (const node of nodes) this.#remove(node);
      return merged as PaintLayer;
    });
  }

  /**
   * Calls `listener`, in a microtask, after calls, undo or peers have changed the layers' order or properties.
   * Returns a function that stops it.
   */
  watch(listener: () => void, ...surplus: []): () => void {
    noMoreOptions('watch', surplus);
    callback('listener', listener);
    const { watchers } = this.#state.check();
    let due = false;
    const report = (): void => {
      due = false;
      if (watchers.has(watcher)) listener();
    };
    const watcher = (): void => {
      if (!due) queueMicrotask(report);
      due = true;
    };
    watchers.add(watcher);
    return () => void watchers.delete(watcher);
  }

  /** Frees the layers, and the outputs that the stack made. One that was given keeps the picture. */
  destroy(): void {
    this.#state.destroy();
  }

  #nodeOf(name: string, layer: unknown): LayerNode {
    return LayerBase.nodeOf(this.#state.check(), name, layer);
  }

  #add(kind: Kind, options: unknown): Layer {
    const state = this.#state.check();
    const { parent, index, color, ...given } = fields('options', options, KEYS[kind]);
    const properties: Partial<LayerNode> = Object.fromEntries(
      Object.entries(given)
        .filter(([, value]) => value !== undefined)
        .map(([key, value]) => [key, PROPERTY_CHECKS[key as Settable](key, value, state.maps)]),
    );
    const [map] = state.maps;
    if (color !== undefined || (kind === 'fill' && !properties.colors))
      properties.colors = Object.freeze({
        ...properties.colors,
        [map.name]: checkFillColour('color', color, map),
      });
    this.#checkRoom(1);
    const place = this.#checkPlace(newNode(kind), { parent, index });
    return state.perform({ call: 'add', kind }, () => {
      const node = state.newLayer(kind, properties.name);
      state.place(Object.assign(node, properties), ...place);
      return layerOf(state, node);
    });
  }

  #checkRoom(count: number): void {
    const total = nodesIn(this.#state.root).length - 1 + count;
    checkLimit('The number of layers', total, MAX_LAYERS, 'Merge some.');
  }

  #checkPlace(node: LayerNode, { parent, index }: Fields<'parent' | 'index'>): [LayerNode, number] {
    const { root } = this.#state;
    if (parent === null) refuse('parent', parent, 'a group, or the stack for its top level');
    const usual = parent === this ? root : (node.parent ?? root);
    const group = parent === undefined || parent === this ? usual : this.#nodeOf('parent', parent);
    const path = pathOf(group);
    if (group.kind !== 'group' || path.includes(node))
      refuse('parent', parent, 'the stack, or a group that is not within the layer');
    const nesting = path.length - 1 + nestingOf(node);
    checkLimit('The depth of groups in groups', nesting, MAX_NESTING, 'Nest fewer.');
    const top = group.children.length - Number(group === node.parent);
    return [group, index === undefined ? top : integer('index', index, 0, top)];
  }

  #insertAbove(below: LayerNode, node: LayerNode): Layer {
    const parent = below.parent as LayerNode;
    this.#state.place(node, parent, parent.children.indexOf(below) + 1);
    return layerOf(this.#state, node);
  }

  /** A history takes the tiles as they are freed, so a removed layer counts against its budget. */
  #remove(node: LayerNode): void {
    for (const surface of nodesIn(node).flatMap(surfacesOf)) surface.free(surface.painted);
    this.#state.place(node, undefined);
  }
}

/** @internal */
export const stackStateOf = LayerStack.stateOf;
