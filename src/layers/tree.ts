// A stack's layers as plain data, and what follows from their order.

import type { Blend } from '../common/blends.ts';
import type { TiledState } from './tiled.ts';

export type Kind = 'paint' | 'fill' | 'group';

/** What a history can change in a layer, besides its place and its texels. */
export interface Properties {
  name: string;
  visible: boolean;
  opacity: number;
  blend: Blend;
  blends: Readonly<Record<string, Blend>>;
  clipped: boolean;
  maskEnabled: boolean;
  alphaLocked: boolean;
  passThrough: boolean;
  /** Of a fill layer, by map. Each has four channels. */
  colors: Readonly<Record<string, readonly number[]>>;
  mask: TiledState | undefined;
}

export interface LayerNode extends Properties {
  readonly kind: Kind;
  /** None for the stack's own root, and for a layer that was removed. */
  parent: LayerNode | undefined;
  /** Bottom first. */
  readonly children: LayerNode[];
  /** Of a paint layer, by map. */
  readonly surfaces: Readonly<Record<string, TiledState>>;
}

/** Frozen, like every value of these properties, so that a change to one key cannot go unseen. */
const NONE = Object.freeze({});
const NAMES = { paint: 'Layer', fill: 'Fill', group: 'Group' };

export const newNode = (kind: Kind, surfaces: LayerNode['surfaces'] = {}): LayerNode => ({
  kind,
  name: NAMES[kind],
  visible: true,
  opacity: 1,
  blend: 'over',
  blends: NONE,
  clipped: false,
  maskEnabled: true,
  alphaLocked: false,
  passThrough: false,
  colors: NONE,
  mask: undefined,
  parent: undefined,
  children: [],
  surfaces,
});

/** A layer, and all that are in it. */
export const nodesIn = (node: LayerNode): LayerNode[] => [node, ...node.children.flatMap(nodesIn)];

/** A layer's own surfaces, with its mask. */
export const surfacesOf = ({ surfaces, mask }: LayerNode): TiledState[] => [
  ...Object.values(surfaces),
  ...(mask ? [mask] : []),
];

/** A layer, and the groups that it is in, from the inside out. */
export const pathOf = (node: LayerNode): LayerNode[] =>
  node.parent ? [node, ...pathOf(node.parent)] : [node];

/** How many levels of groups a layer has, with itself. */
export const nestingOf = ({ kind, children }: LayerNode): number =>
  kind === 'group' ? 1 + Math.max(0, ...children.map(nestingOf)) : 0;

export const blendOn = (
  { blend, blends }: Pick<Properties, 'blend' | 'blends'>,
  map: string,
): Blend => (Object.hasOwn(blends, map) ? blends[map] : blend);

/** Whether a blend changes what lies below a clear texel. */
export const coversAll = (blend: Blend): boolean => blend === 'replace' || blend === 'threshold';

/** Sorts neighbours into runs: a base, and then the layers that are clipped to it. The lowest is always a base. */
export function clipRuns<Layer extends { clipped: boolean }>(layers: readonly Layer[]): Layer[][] {
  const runs: Layer[][] = [];
  for (const layer of layers) {
    if (layer.clipped && runs.length > 0) runs[runs.length - 1].push(layer);
    else runs.push([layer]);
  }
  return runs;
}
