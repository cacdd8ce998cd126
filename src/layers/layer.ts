// The public face of a layer. Its data is a node of tree.ts.

import type { Colour } from '../api/options.ts';
import { byte } from '../check/style.ts';
import { fields, keys, noMoreOptions, refuse } from '../check/values.ts';
import type { Blend } from '../common/blends.ts';
import { PatchError } from '../common/errors.ts';
import { checkFillColour, PROPERTY_CHECKS, type Settable } from './check.ts';
import type { MaskOptions } from './options.ts';
import type { StackState } from './stack-state.ts';
import { LayerSurface } from './surface.ts';
import type { TiledState } from './tiled.ts';
import type { LayerNode } from './tree.ts';

export type Layer = PaintLayer | FillLayer | LayerGroup;

const MASK_KEYS = keys('value');

const layers = new WeakMap<LayerNode, Layer>();
const surfaces = new WeakMap<TiledState, LayerSurface>();

/** @internal A layer is always the same object. */
export function layerOf(stack: StackState, node: LayerNode): Layer {
  const Kind = { paint: PaintLayer, fill: FillLayer, group: LayerGroup }[node.kind];
  const layer = layers.get(node) ?? new Kind(stack, node);
  layers.set(node, layer);
  return layer;
}

/** @internal */
export function surfaceOf(stack: StackState, state: TiledState): LayerSurface {
  const surface = surfaces.get(state) ?? new LayerSurface(stack, state);
  surfaces.set(state, surface);
  return surface;
}

/** What every kind of layer has. Setting a property is a change that a `LayerHistory` can undo. */
export abstract class LayerBase {
  /** @internal */
  protected readonly stack: StackState;
  /** @internal */
  protected readonly node: LayerNode;

  /** @internal */
  constructor(stack: StackState, node: LayerNode) {
    this.stack = stack;
    this.node = node;
  }

  /** @internal The node behind an argument that must be a layer which is in this stack. */
  static nodeOf(stack: StackState, name: string, layer: unknown): LayerNode {
    if (!(layer instanceof LayerBase)) return refuse(name, layer, 'a layer');
    const { node } = layer;
    if (layer.stack.check() !== stack)
      throw new PatchError(
        'wrong-owner',
        `The layer "${node.name}" belongs to another stack. To copy its texels, apply its surface to a new layer's.`,
      );
    if (stack.holds(node)) return node;
    const message = `The layer "${node.name}" was removed from its stack. Undo that first.`;
    throw new PatchError('wrong-state', message);
  }

  /** The group that holds it. None at the top level, or once it is removed. */
  get parent(): LayerGroup | undefined {
    const { parent } = this.node;
    return parent && parent !== this.stack.root
      ? (layerOf(this.stack, parent) as LayerGroup)
      : undefined;
  }

  get name(): string {
    return this.node.name;
  }

  set name(value: string) {
    this.set('name', value);
  }

  get visible(): boolean {
    return this.node.visible;
  }

  set visible(value: boolean) {
    this.set('visible', value);
  }

  get opacity(): number {
    return this.node.opacity;
  }

  set opacity(value: number) {
    this.set('opacity', value);
  }

  get blend(): Blend {
    return this.node.blend;
  }

  set blend(value: Blend) {
    this.set('blend', value);
  }

  /** By map, a blend in place of `blend`. */
  get blends(): Readonly<Record<string, Blend>> {
    return this.node.blends;
  }

  set blends(value: Readonly<Record<string, Blend>>) {
    this.set('blends', value);
  }

  /** Whether it shows only on the nearest layer below that is not clipped. */
  get clipped(): boolean {
    return this.node.clipped;
  }

  set clipped(value: boolean) {
    this.set('clipped', value);
  }

  get maskEnabled(): boolean {
    return this.node.maskEnabled;
  }

  set maskEnabled(value: boolean) {
    this.set('maskEnabled', value);
  }

  /** An `r8unorm` surface of the stack's size, which multiplies the opacity on every map. */
  get mask(): LayerSurface | undefined {
    return this.node.mask && surfaceOf(this.stack, this.node.mask);
  }

  /** Gives it a new mask, in place of any other. */
  addMask(options?: MaskOptions, ...surplus: []): LayerSurface {
    noMoreOptions('addMask', surplus);
    const { value = 255 } = fields('options', options, MASK_KEYS);
    const blank = byte('value', value);
    const node = LayerBase.nodeOf(this.stack, 'layer', this);
    this.stack.perform({ call: 'mask', node }, () => {
      this.removeMask();
      this.stack.set(node, 'mask', this.stack.newMask(node, blank));
    });
    return this.mask as LayerSurface;
  }

  removeMask(): void {
    const node = LayerBase.nodeOf(this.stack, 'layer', this);
    this.stack.perform({ call: 'mask', node }, () => {
      node.mask?.free(node.mask.painted);
      this.stack.set(node, 'mask', undefined);
    });
  }

  /** @internal */
  protected set(key: Settable, value: unknown): void {
    const node = LayerBase.nodeOf(this.stack, 'layer', this);
    const checked = PROPERTY_CHECKS[key](key, value, this.stack.maps);
    this.stack.perform({ call: 'set', node, key }, () => this.stack.set(node, key, checked));
  }
}

export class PaintLayer extends LayerBase {
  readonly kind = 'paint';
  declare readonly layers?: undefined;

  /** By map. */
  get surfaces(): Readonly<Record<string, LayerSurface>> {
    const entries = Object.entries(this.node.surfaces);
    return Object.fromEntries(entries.map(([map, state]) => [map, surfaceOf(this.stack, state)]));
  }

  /** That of the first map. */
  get surface(): LayerSurface {
    return surfaceOf(this.stack, this.node.surfaces[this.stack.maps[0].name]);
  }

  /** Whether painting keeps its alpha. */
  get alphaLocked(): boolean {
    return this.node.alphaLocked;
  }

  set alphaLocked(value: boolean) {
    this.set('alphaLocked', value);
  }
}

export class FillLayer extends LayerBase {
  readonly kind = 'fill';
  declare readonly surface?: undefined;
  declare readonly layers?: undefined;

  /** By map. A map without one is left alone. */
  get colors(): Readonly<Record<string, Colour>> {
    return this.node.colors;
  }

  set colors(value: Readonly<Record<string, Colour>>) {
    this.set('colors', value);
  }

  /** That of the first map. */
  get color(): Colour | undefined {
    return this.node.colors[this.stack.maps[0].name];
  }

  set color(value: Colour | undefined) {
    const [map] = this.stack.maps;
    const colour = value === undefined ? value : checkFillColour('color', value, map);
    this.set('colors', { ...this.node.colors, [map.name]: colour });
  }
}

export class LayerGroup extends LayerBase {
  readonly kind = 'group';
  declare readonly surface?: undefined;

  /** Bottom first. */
  get layers(): readonly Layer[] {
    return this.node.children.map((it) => layerOf(this.stack, it));
  }

  /** Whether its layers blend with what lies below it. Its own blend is then not used. */
  get passThrough(): boolean {
    return this.node.passThrough;
  }

  set passThrough(value: boolean) {
    this.set('passThrough', value);
  }
}
